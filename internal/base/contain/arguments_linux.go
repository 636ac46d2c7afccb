package contain

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"
)

// HideArguments overwrites texts in this process's command line, which every process can read in /proc.
// Strings that were cut from os.Args change with it, so clone those first.
func HideArguments(texts ...string) error {
	line, err := os.ReadFile("/proc/self/cmdline")
	hidden := line
	for _, text := range texts {
		if text != "" {
			hidden = bytes.ReplaceAll(hidden, []byte(text), bytes.Repeat([]byte("*"), len(text)))
		}
	}
	if err != nil || bytes.Equal(hidden, line) {
		return err
	}
	stat, err := os.ReadFile("/proc/self/stat")
	const startField = 45 // Counted from 0, after the name.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if err != nil || len(fields) <= startField {
		return errors.Join(errors.New("the kernel does not say where the command line is"), err)
	}
	start, _ := strconv.ParseInt(fields[startField], 10, 64) // Nothing can be written at 0.
	memory, err := os.OpenFile("/proc/self/mem", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = memory.WriteAt(hidden, start)
	return errors.Join(err, memory.Close())
}
