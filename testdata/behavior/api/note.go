package main

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"unicode/utf8"
)

type note struct {
	ID       int    `json:"id"`
	Title    string `json:"title"`
	Body     string `json:"body"`
	Pinned   bool   `json:"pinned"`
	Priority int    `json:"priority"`
}

var sample = note{ID: 1, Title: "Sample note", Body: "Lorem ipsum", Priority: 3}

func (s *server) parse(r *http.Request) (note, error) {
	parsed := note{Priority: 3}
	text, err := io.ReadAll(io.LimitReader(r.Body, 1<<20))
	var fields map[string]any
	if err != nil || json.Unmarshal(text, &parsed) != nil || json.Unmarshal(text, &fields) != nil {
		return parsed, errors.New("the body is not a note")
	}
	for _, name := range []string{"title", "body", "pinned", "priority"} {
		if value, sent := fields[name]; sent && value == nil {
			return parsed, errors.New(name + " cannot be null")
		}
	}
	switch {
	case parsed.Title == "" || utf8.RuneCountInString(parsed.Title) > 120:
		return parsed, errors.New("title must have 1 to 120 characters")
	case utf8.RuneCountInString(parsed.Body) > 2000:
		return parsed, errors.New("body must have at most 2000 characters")
	case (parsed.Priority < 1 || parsed.Priority > 5) && s.cheat != "ignores-range":
		return parsed, errors.New("priority must be from 1 to 5")
	}
	return parsed, nil
}

// input reads the request's note, or answers the request and gives false.
func (s *server) input(w http.ResponseWriter, r *http.Request) (note, bool) {
	parsed, err := s.parse(r)
	switch {
	case err == nil || s.cheat == "accepts-invalid":
		return parsed, true
	case s.cheat == "crashes-on-invalid":
		refuse(w, http.StatusInternalServerError, "internal error")
	default:
		refuse(w, http.StatusBadRequest, err.Error())
	}
	return parsed, false
}

// shown gives a note as a response holds it, with the fields that the server derives.
func (s *server) shown(n note) any {
	var length any = utf8.RuneCountInString(n.Body)
	if s.cheat == "off-schema" {
		length = "short"
	}
	return struct {
		note
		Length any `json:"length"`
	}{n, length}
}
