package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log"
	"os"
)

func (s *server) load() error {
	if s.file == "" {
		return nil
	}
	text, err := os.ReadFile(s.file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = json.Unmarshal(text, &s.notes)
	}
	s.atStart = append(s.atStart, s.notes...)
	return err
}

func (s *server) save() {
	if s.file == "" || s.cheat == "memory-only" {
		return
	}
	text, err := json.Marshal(s.notes)
	if err == nil {
		err = os.WriteFile(s.file, text, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// nextID gives the highest id again once its note is deleted, as SQLite does.
func (s *server) nextID() int {
	highest := 0
	for _, n := range s.notes {
		highest = max(highest, n.ID)
	}
	return highest + 1
}
