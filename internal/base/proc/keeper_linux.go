package proc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/specreferee/referee/internal/base/lists"
)

// A keeper is this program, started again as the parent of one command. Linux hands it every
// orphan below that command, so it knows them all, and none of another command's.
//
// It shares a socket with Referee. There it writes the command's id and the error of its start, and
// later its exit code. When Referee closes the socket or dies, the keeper kills what is left.
const (
	keeperName = "referee-keeper"
	ownProgram = "/proc/self/exe"
	// keptPrefix hides the command's variables, such as GODEBUG and LD_PRELOAD, from the keeper itself.
	keptPrefix = "KEPT_"
	// firstFile is the descriptor after the three standard streams.
	firstFile = 3
)

// Test programs start commands too, so this cannot wait for main.
func init() {
	if len(os.Args) > 3 && os.Args[0] == keeperName {
		socket, _ := strconv.Atoi(os.Args[1]) // startKept wrote it.
		keep(socket, os.Args[2], os.Args[3:])
		syscall.Exit(0) // os.Exit would linger under the race detector.
	}
}

func startKept(child *exec.Cmd) (*leader, error) {
	if _, err := os.Stat(ownProgram); err != nil || child.Err != nil {
		return startPlain(child)
	}
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(pair[0], true) // Without it, a read only holds a thread.
	ours, theirs := os.NewFile(uintptr(pair[0]), keeperName), os.NewFile(uintptr(pair[1]), keeperName)
	program := child.Path
	child.Path, child.Args = ownProgram, append([]string{keeperName, strconv.Itoa(firstFile + len(child.ExtraFiles)), program}, child.Args...)
	child.ExtraFiles = append(slices.Clone(child.ExtraFiles), theirs)
	child.Env = lists.Prefixed(keptPrefix, child.Env)
	err = child.Start()
	theirs.Close()
	if err != nil {
		ours.Close()
		if cause := errors.Unwrap(err); cause != nil {
			err = cause
		}
		return nil, &os.PathError{Op: "fork/exec", Path: program, Err: err}
	}
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		_ = child.Wait() // The command's own exit code comes through the socket.
	}()
	dismiss := func() {
		ours.Close()
		select {
		case <-gone:
		case <-time.After(patience): // A process of another user cannot be killed.
		}
	}
	var pid, failure int
	if _, err = fmt.Fscanln(ours, &pid, &failure); err == nil && failure != 0 {
		err = syscall.Errno(failure)
	}
	if err != nil {
		dismiss()
		return nil, &os.PathError{Op: "fork/exec", Path: program, Err: err}
	}
	process, _ := os.FindProcess(pid) // It never fails on Linux.
	wait := func() int {
		code := -1 // It stays so if the keeper was killed.
		_, _ = fmt.Fscanln(ours, &code)
		return code
	}
	end := func() {
		dismiss()
		_ = process.Release() // It only closes a descriptor.
	}
	return &leader{process: process, wait: wait, endDetached: end}, nil
}

// keep runs a command with the descriptors below the socket's, and returns when nothing of it is left.
func keep(socket int, program string, args []string) {
	syscall.CloseOnExec(socket)
	referee := os.NewFile(uintptr(socket), "referee")
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // Where it fails, the command runs all the same.
	// These are caught, since the command would inherit their being ignored.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	attributes := &syscall.ProcAttr{Sys: &syscall.SysProcAttr{Setpgid: true}}
	attributes.Env = lists.Map(os.Environ(), func(entry string) string { return strings.TrimPrefix(entry, keptPrefix) })
	for descriptor := range socket {
		attributes.Files = append(attributes.Files, uintptr(descriptor))
	}
	pid, err := syscall.ForkExec(program, args, attributes)
	failure, _ := errors.AsType[syscall.Errno](err) // It fails in no other way.
	fmt.Fprintln(referee, pid, int(failure))
	for descriptor := range socket {
		syscall.Close(descriptor)
	}
	go func() {
		_, _ = io.Copy(io.Discard, referee) // It ends with the socket.
		for {
			killChildren()
			time.Sleep(10 * time.Millisecond)
		}
	}()
	for {
		var status syscall.WaitStatus
		ended, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if ended == pid {
			fmt.Fprintln(referee, status.ExitStatus())
		}
	}
}

// killChildren kills one generation. Its orphans are the next.
func killChildren() {
	own := strconv.Itoa(os.Getpid())
	processes, _ := filepath.Glob("/proc/[0-9]*") // The pattern is sound.
	for _, process := range processes {
		stat, _ := os.ReadFile(process + "/stat")
		// After the name, which may hold anything, come the state and the parent.
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 1 && fields[1] == own {
			pid, _ := strconv.Atoi(filepath.Base(process)) // Its name is its id.
			_ = syscall.Kill(pid, syscall.SIGKILL)         // It may have ended meanwhile.
		}
	}
}
