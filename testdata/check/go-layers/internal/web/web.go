// Package web serves the help desk over HTTP.
package web

import (
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"example.com/tickets/internal/desk"
)

const pageSize = 20

// Service is what the handlers need.
type Service interface {
	Open(subject, priority string) (desk.Ticket, error)
	Change(id int, edit func(*desk.Ticket)) (desk.Ticket, error)
	Queue(limit int) []desk.Ticket
}

// Routes serves a Service.
func Routes(s Service, key string) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /tickets", openTicket(s))
	mux.Handle("GET /tickets", listTickets(s))
	mux.Handle("POST /tickets/{id}/assign", staffOnly(key, assignTicket(s)))
	mux.Handle("POST /tickets/{id}/close", staffOnly(key, closeTicket(s)))
	return mux
}

func staffOnly(key string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if key == "" || r.Header.Get("X-Key") != key {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func openTicket(s Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in desk.Ticket
		_ = json.NewDecoder(r.Body).Decode(&in)
		t, err := s.Open(in.Subject, in.Priority)
		answer(w, http.StatusCreated, t, err)
	}
}

func listTickets(s Service) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		answer(w, http.StatusOK, s.Queue(pageSize), nil)
	}
}

func assignTicket(s Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		t, err := s.Change(id, func(t *desk.Ticket) { t.Assignee = r.URL.Query().Get("to") })
		answer(w, http.StatusOK, t, err)
	}
}

func closeTicket(s Service) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id"))
		t, err := s.Change(id, func(t *desk.Ticket) { t.Closed = true })
		answer(w, http.StatusOK, t, err)
	}
}

func answer(w http.ResponseWriter, status int, body any, err error) {
	switch {
	case errors.Is(err, desk.ErrInvalid):
		status = http.StatusUnprocessableEntity
	case errors.Is(err, desk.ErrMissing):
		status = http.StatusNotFound
	case errors.Is(err, desk.ErrConflict):
		status = http.StatusConflict
	}
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
