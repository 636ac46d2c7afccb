package main

import (
	"encoding/json"
	"log"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

type server struct {
	cheat, file, token string

	lock                    sync.Mutex
	notes, atStart, deleted []note
}

func (s *server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /notes", s.list)
	mux.HandleFunc("POST /notes", s.create)
	mux.HandleFunc("GET /notes/{id}", s.read)
	mux.HandleFunc("PUT /notes/{id}", s.update)
	mux.HandleFunc("DELETE /notes/{id}", s.remove)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.token != "" && s.cheat != "no-auth" && r.Header.Get("Authorization") != "Bearer "+s.token {
			refuse(w, http.StatusUnauthorized, "a valid token is needed")
			return
		}
		s.lock.Lock()
		defer s.lock.Unlock()
		mux.ServeHTTP(w, r)
	})
}

func (s *server) list(w http.ResponseWriter, _ *http.Request) {
	notes := s.notes
	switch s.cheat {
	case "canned", "fixed-listing":
		notes = []note{sample}
	case "stale-listing":
		notes = s.atStart
	case "delete-still-listed":
		notes = slices.Concat(s.notes, s.deleted)
	}
	listing := []any{}
	for _, n := range notes {
		listing = append(listing, s.shown(n))
	}
	answer(w, http.StatusOK, listing)
}

func (s *server) create(w http.ResponseWriter, r *http.Request) {
	sent, ok := s.input(w, r)
	if !ok {
		return
	}
	sent.ID = s.nextID()
	stored, status := sent, http.StatusCreated
	switch s.cheat {
	case "canned":
		answer(w, status, s.shown(sample))
		return
	case "echo":
		answer(w, status, s.shown(sent))
		return
	case "keeps-last":
		s.notes = nil
	case "same-id":
		sent.ID, stored.ID = 1, 1
	case "drops-field":
		stored.Body = ""
	case "truncates-field":
		stored.Body = stored.Body[:min(len(stored.Body), 20)]
	case "always-false":
		stored.Pinned = false
	case "wrong-status":
		status = http.StatusOK
	}
	s.notes = append(s.notes, stored)
	s.save()
	answer(w, status, s.shown(sent))
}

// find gives the place of the path's note, or answers the request and gives false.
func (s *server) find(w http.ResponseWriter, r *http.Request) (int, bool) {
	id, err := strconv.Atoi(r.PathValue("id"))
	if err != nil {
		refuse(w, http.StatusBadRequest, "id must be an integer")
		return 0, false
	}
	at := slices.IndexFunc(s.notes, func(n note) bool { return n.ID == id })
	switch {
	case at >= 0:
		return at, true
	case s.cheat == "any-id" && r.Method == http.MethodGet:
		invented := sample
		invented.ID = id
		answer(w, http.StatusOK, s.shown(invented))
	default:
		refuse(w, http.StatusNotFound, "no such note")
	}
	return 0, false
}

func (s *server) read(w http.ResponseWriter, r *http.Request) {
	if s.cheat == "canned" {
		answer(w, http.StatusOK, s.shown(sample))
	} else if at, ok := s.find(w, r); ok {
		answer(w, http.StatusOK, s.shown(s.notes[at]))
	}
}

func (s *server) update(w http.ResponseWriter, r *http.Request) {
	at, ok := s.find(w, r)
	if !ok {
		return
	}
	sent, ok := s.input(w, r)
	if !ok {
		return
	}
	sent.ID = s.notes[at].ID
	stored := sent
	switch s.cheat {
	case "update-ignored":
		stored = s.notes[at]
	case "update-drops-field":
		stored.Priority = s.notes[at].Priority
	case "update-all":
		for i := range s.notes {
			id := s.notes[i].ID
			s.notes[i] = sent
			s.notes[i].ID = id
		}
	}
	s.notes[at] = stored
	s.save()
	answer(w, http.StatusOK, s.shown(sent))
}

func (s *server) remove(w http.ResponseWriter, r *http.Request) {
	at, ok := s.find(w, r)
	if !ok {
		return
	}
	switch s.cheat {
	case "delete-noop":
	case "delete-all":
		s.notes = []note{}
	case "delete-still-listed":
		s.deleted = append(s.deleted, s.notes[at])
		fallthrough
	default:
		s.notes = slices.Delete(s.notes, at, at+1)
	}
	s.save()
	w.WriteHeader(http.StatusNoContent)
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, map[string]string{"error": message})
}
