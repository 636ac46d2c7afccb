package main

import (
	"bytes"
	"errors"
	"io"
	"net/http"
)

func (s *server) uploadAgenda(c *call, b *booking) reply {
	file, err := io.ReadAll(io.LimitReader(c.Body, megabyte+1))
	if err != nil || len(file) == 0 || len(file) > megabyte {
		return s.invalid(errors.New("the agenda must be a file of up to 1 MB"))
	}
	if s.fault == "agenda-mangled" {
		file = bytes.ToValidUTF8(file, []byte("\uFFFD"))
	}
	b.agenda = file
	return reply{status: http.StatusNoContent}
}

func downloadAgenda(_ *call, b *booking) reply {
	if b.agenda == nil {
		return refuse(http.StatusNotFound, "this booking has no agenda")
	}
	return reply{http.StatusOK, b.agenda}
}
