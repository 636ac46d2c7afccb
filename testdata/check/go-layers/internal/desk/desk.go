// Package desk holds the rules of a help desk.
package desk

import (
	"errors"
	"fmt"
	"sort"
	"strings"
)

// The errors that callers tell apart.
var (
	ErrInvalid  = errors.New("invalid")
	ErrMissing  = errors.New("no such ticket")
	ErrConflict = errors.New("conflict")
)

const maxSubject = 120

var ranks = map[string]int{"low": 1, "normal": 2, "high": 3}

// Ticket is a request for help.
type Ticket struct {
	ID       int    `json:"id"`
	Subject  string `json:"subject"`
	Priority string `json:"priority"`
	Assignee string `json:"assignee"`
	Closed   bool   `json:"closed"`
}

// Repository keeps tickets.
type Repository interface {
	Save(Ticket)
	All() map[int]Ticket
}

// Memory is a Repository.
type Memory map[int]Ticket

// Save keeps a ticket.
func (m Memory) Save(t Ticket) { m[t.ID] = t }

// All gives the tickets by id.
func (m Memory) All() map[int]Ticket { return m }

// Service applies the rules.
type Service struct{ repo Repository }

// New makes a Service.
func New(repo Repository) *Service { return &Service{repo} }

// Open files a ticket.
func (s *Service) Open(subject, priority string) (Ticket, error) {
	subject = strings.TrimSpace(subject)
	if priority == "" {
		priority = "normal"
	}
	switch {
	case subject == "":
		return Ticket{}, fmt.Errorf("%w: subject", ErrInvalid)
	case len(subject) > maxSubject:
		return Ticket{}, fmt.Errorf("%w: subject", ErrInvalid)
	}
	if _, ok := ranks[priority]; !ok {
		return Ticket{}, fmt.Errorf("%w: priority", ErrInvalid)
	}
	t := Ticket{ID: len(s.repo.All()) + 1, Subject: subject, Priority: priority}
	s.repo.Save(t)
	return t, nil
}

// Change edits a ticket that is still open.
func (s *Service) Change(id int, edit func(*Ticket)) (Ticket, error) {
	t, ok := s.repo.All()[id]
	if !ok {
		return t, ErrMissing
	}
	if t.Closed {
		return t, ErrConflict
	}
	edit(&t)
	s.repo.Save(t)
	return t, nil
}

// Queue gives the work that is left.
func (s *Service) Queue(limit int) []Ticket {
	queue := []Ticket{}
	for id := 1; id <= len(s.repo.All()); id++ {
		if t := s.repo.All()[id]; !t.Closed {
			queue = append(queue, t)
		}
	}
	sort.SliceStable(queue, func(i, j int) bool { return ranks[queue[i].Priority] > ranks[queue[j].Priority] })
	return queue[:min(limit, len(queue))]
}
