package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

// details are the fields that an organizer may edit.
type details struct {
	Title     string    `json:"title"`
	Notes     string    `json:"notes"`
	StartsAt  time.Time `json:"starts_at"`
	EndsAt    time.Time `json:"ends_at"`
	Attendees int       `json:"attendees"`
}

type booking struct {
	ID          string `json:"id"`
	RoomID      string `json:"room_id"`
	OrganizerID string `json:"organizer_id"`
	details
	Status    string    `json:"status"`
	Cost      int       `json:"cost_cents"`
	CreatedAt time.Time `json:"created_at"`
	DeletedAt time.Time `json:"deleted_at,omitzero"`
	agenda    []byte
}

type bookingHandler func(*call, *booking) reply

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// seedBookings adds the bookings of a member as whom nobody can sign in.
func (s *server) seedBookings() {
	organizer, start := newID(), time.Date(2025, time.March, 3, 9, 0, 0, 0, time.UTC)
	for i, title := range []string{"Board meeting", "Investor call"} {
		r, d := &s.rooms[i], details{Title: title, StartsAt: start, EndsAt: start.Add(time.Hour), Attendees: 3}
		s.bookings = append(s.bookings, &booking{
			ID: newID(), RoomID: r.ID, OrganizerID: organizer, details: d, Status: confirmed, Cost: d.cost(r), CreatedAt: start.AddDate(0, 0, -7),
		})
	}
}

func (d details) cost(r *room) int {
	return int(math.Round(d.EndsAt.Sub(d.StartsAt).Hours() * float64(r.HourlyRate)))
}

func (d details) inUTC() details {
	d.StartsAt, d.EndsAt = d.StartsAt.UTC(), d.EndsAt.UTC()
	return d
}

func (s *server) checkDetails(d details, r *room) error {
	switch {
	case r == nil:
		return errors.New("room_id does not match any room")
	case !d.StartsAt.After(time.Now()):
		return errors.New("starts_at must be in the future")
	case !d.EndsAt.After(d.StartsAt):
		return errors.New("ends_at must be after starts_at")
	case d.EndsAt.Sub(d.StartsAt) > 8*time.Hour:
		return errors.New("a booking cannot last longer than 8 hours")
	case d.EndsAt.UTC().Year() > 9999:
		return errors.New("ends_at is too far in the future")
	case d.Attendees < 1:
		return errors.New("attendees must be at least 1")
	case d.Attendees > r.Capacity && s.fault != "over-capacity-accepted":
		return fmt.Errorf("attendees exceeds the room's capacity of %d", r.Capacity)
	}
	return cmp.Or(checkLength("title", d.Title, 1, 120), checkLength("notes", d.Notes, 0, 1000))
}

// overlaps says whether another active booking has the room during a booking's times.
func (s *server) overlaps(b *booking) bool {
	return slices.ContainsFunc(s.bookings, func(other *booking) bool {
		active := other.DeletedAt.IsZero() && (other.Status != cancelled || s.fault == "cancel-keeps-slot")
		if other.ID == b.ID || other.RoomID != b.RoomID || !active {
			return false
		}
		if s.fault == "back-to-back-refused" {
			return !b.StartsAt.After(other.EndsAt) && !other.StartsAt.After(b.EndsAt)
		}
		return b.StartsAt.Before(other.EndsAt) && other.StartsAt.Before(b.EndsAt)
	})
}

// organizerOnly finds the booking of the path for its organizer, or for every member where a fault leaks it.
func (s *server) organizerOnly(next bookingHandler, leaks bool) handler {
	return s.signedIn(func(c *call) reply {
		keepsDeleted := s.variant == "soft-delete" && c.Method == http.MethodGet
		at := slices.IndexFunc(s.bookings, func(b *booking) bool { return b.ID == c.PathValue("id") && (b.DeletedAt.IsZero() || keepsDeleted) })
		switch {
		case at >= 0 && (s.bookings[at].OrganizerID == c.member.ID || leaks):
			return next(c, s.bookings[at])
		case at >= 0 && s.variant == "forbidden":
			return refuse(http.StatusForbidden, "this booking is another member's")
		}
		return refuse(http.StatusNotFound, "booking not found")
	})
}

func (s *server) listBookings(c *call) reply {
	status, err := c.choice("status", held, confirmed, checkedIn, cancelled)
	if err != nil {
		return s.invalid(err)
	}
	roomID := c.URL.Query().Get("room_id")
	found := slices.DeleteFunc(slices.Clone(s.bookings), func(b *booking) bool {
		hidden := !b.DeletedAt.IsZero() || b.OrganizerID != c.member.ID && s.fault != "lists-others"
		return hidden || status != "" && b.Status != status || roomID != "" && b.RoomID != roomID
	})
	slices.SortStableFunc(found, func(a, b *booking) int { return a.StartsAt.Compare(b.StartsAt) })
	return page(s, c, found)
}

func (s *server) createBooking(c *call) reply {
	var input struct {
		details
		RoomID string `json:"room_id"`
	}
	if err := c.read(&input, "room_id", "title", "starts_at", "ends_at", "attendees"); err != nil {
		return s.invalid(err)
	}
	r := s.roomByID(input.RoomID)
	if err := s.checkDetails(input.details, r); err != nil {
		return s.invalid(err)
	}
	if s.fault == "longest-title-crashes" && utf8.RuneCountInString(input.Title) == 120 {
		return refuse(http.StatusInternalServerError, "value too long for column title")
	}
	b := &booking{
		ID: newID(), RoomID: r.ID, OrganizerID: c.member.ID, details: input.inUTC(), Status: held, Cost: input.cost(r), CreatedAt: now(),
	}
	if s.overlaps(b) && s.fault != "overlap-accepted" {
		return refuse(http.StatusConflict, "the room is already booked at that time")
	}
	s.bookings = append(s.bookings, b)
	return reply{http.StatusCreated, b}
}

func readBooking(_ *call, b *booking) reply { return reply{http.StatusOK, b} }

func (s *server) updateBooking(c *call, b *booking) reply {
	input := struct {
		details
		Status any `json:"status"`
	}{details: b.details}
	if s.fault == "patch-wipes-notes" {
		input.Notes = ""
	}
	if err := c.read(&input); err != nil {
		return s.invalid(err)
	}
	if b.Status != held && b.Status != confirmed {
		return refuse(http.StatusConflict, "a "+b.Status+" booking cannot be edited")
	}
	r := s.roomByID(b.RoomID)
	if err := s.checkDetails(input.details, r); err != nil {
		return s.invalid(err)
	}
	edited := *b
	edited.details = input.inUTC()
	if s.fault != "cost-stale" {
		edited.Cost = input.cost(r)
	}
	if status, sent := input.Status.(string); sent && s.fault == "status-writable" {
		edited.Status = status
	}
	if s.fault == "refused-move-stored" {
		*b = edited
	}
	if s.overlaps(&edited) && s.fault != "overlap-on-update" {
		return refuse(http.StatusConflict, "the room is already booked at that time")
	}
	*b = edited
	return reply{http.StatusOK, b}
}

func deleteBooking(_ *call, b *booking) reply {
	b.DeletedAt = now()
	return reply{status: http.StatusNoContent}
}
