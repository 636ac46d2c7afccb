package main

import (
	"net/http"
	"slices"
)

const (
	held      = "held"
	confirmed = "confirmed"
	checkedIn = "checked_in"
	cancelled = "cancelled"
)

func (b *booking) become(status string, from ...string) reply {
	if !slices.Contains(from, b.Status) {
		return refuse(http.StatusConflict, "a "+b.Status+" booking cannot become "+status)
	}
	b.Status = status
	return reply{http.StatusOK, b}
}

func (s *server) confirm(_ *call, b *booking) reply {
	switch s.fault {
	case "confirm-not-stored":
		unsaved := *b
		return unsaved.become(confirmed, held)
	case "confirms-cancelled":
		return b.become(confirmed, held, cancelled)
	}
	return b.become(confirmed, held)
}

func checkIn(_ *call, b *booking) reply { return b.become(checkedIn, confirmed) }

func cancel(_ *call, b *booking) reply { return b.become(cancelled, held, confirmed) }
