package main

import (
	"encoding/json"
	"net/http"
	"sync"
)

// Note is a title with some text.
type Note struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

type server struct {
	mutex sync.Mutex
	notes []Note
}

func newHandler() http.Handler {
	s, mux := &server{notes: []Note{}}, http.NewServeMux()
	mux.HandleFunc("POST /notes", s.createNote)
	mux.HandleFunc("GET /notes", s.listNotes)
	mux.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
	return mux
}

func (s *server) createNote(w http.ResponseWriter, r *http.Request) {
	var note Note
	if err := json.NewDecoder(r.Body).Decode(&note); err != nil {
		http.Error(w, "the body is no note", http.StatusBadRequest)
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if status := s.refusal(note); status != 0 {
		http.Error(w, http.StatusText(status), status)
		return
	}
	s.notes = append(s.notes, note)
	answer(w, http.StatusCreated, note)
}

func (s *server) listNotes(w http.ResponseWriter, _ *http.Request) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	answer(w, http.StatusOK, s.notes)
}

func answer(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
