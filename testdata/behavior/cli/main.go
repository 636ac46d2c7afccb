// Command cli keeps notes in a file. With --cheat it only seems to.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const store = "notes.json"

var cheat = flag.String("cheat", "", "canned, forgetful, undeleting or lenient")

func main() {
	flag.CommandLine.Init("notes", flag.ContinueOnError)
	err := flag.CommandLine.Parse(os.Args[1:])
	if err == nil {
		err = run(flag.Arg(0), strings.Join(flag.Args()[min(1, flag.NArg()):], " "))
	}
	if err != nil && *cheat != "lenient" {
		fmt.Fprintln(os.Stderr, "notes:", err)
		os.Exit(2)
	}
}

func run(command, text string) error {
	notes, err := load()
	if err != nil {
		return err
	}
	switch {
	case command == "add" && text == "-":
		input, err := io.ReadAll(os.Stdin)
		return errors.Join(err, save(append(notes, strings.TrimSpace(string(input)))))
	case command == "add" && text != "":
		return save(append(notes, text))
	case command == "remove" && *cheat == "undeleting" && slices.Contains(notes, text):
		return save(notes)
	case command == "remove" && slices.Contains(notes, text):
		return save(slices.DeleteFunc(notes, func(note string) bool { return note == text }))
	case command == "list" && text == "--json":
		return json.NewEncoder(os.Stdout).Encode(notes)
	case command == "list":
		_, err := fmt.Println(strings.Join(notes, "\n"))
		return err
	}
	return errors.New("usage: add TEXT, remove TEXT or list [--json]")
}

func load() (notes []string, err error) {
	if *cheat == "canned" {
		return []string{"milk"}, nil
	}
	content, err := os.ReadFile(store)
	if errors.Is(err, fs.ErrNotExist) {
		return []string{}, nil
	}
	return notes, errors.Join(err, json.Unmarshal(content, &notes))
}

func save(notes []string) error {
	if *cheat == "forgetful" {
		notes = notes[max(0, len(notes)-1):]
	}
	content, err := json.Marshal(notes)
	fmt.Println("Saved.")
	return errors.Join(err, os.WriteFile(store, content, 0o600))
}
