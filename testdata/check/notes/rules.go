package main

import "net/http"

// refusal gives the status with which a new note is refused, or 0.
func (s *server) refusal(note Note) int {
	if note.Title == "" {
		return http.StatusBadRequest
	}
	return 0
}
