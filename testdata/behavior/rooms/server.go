package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
)

type server struct {
	fault, variant string

	lock     sync.Mutex
	members  []*member
	sessions map[string]*member
	rooms    []room
	bookings []*booking
}

// A call is a request with the member who made it.
type call struct {
	*http.Request
	replyHeader http.Header
	member      *member
}

// A reply's body is sent as JSON, unless it is nil or bytes.
type reply struct {
	status int
	body   any
}

type handler func(*call) reply

func newServer(fault, variant string) *server {
	s := &server{fault: fault, variant: variant, sessions: map[string]*member{}, rooms: seededRooms()}
	s.seedBookings()
	return s
}

func (s *server) handler() http.Handler {
	readRoom := s.signedIn(s.readRoom)
	if s.fault == "guard-missing" {
		readRoom = s.readRoom
	}
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"POST /auth/register":          s.register,
		"POST /auth/login":             s.login,
		"POST /auth/logout":            s.signedIn(s.logout),
		"GET /me":                      s.signedIn(s.readProfile),
		"PATCH /me":                    s.signedIn(s.updateProfile),
		"GET /rooms":                   s.signedIn(s.listRooms),
		"GET /rooms/{id}":              readRoom,
		"GET /bookings":                s.signedIn(s.listBookings),
		"POST /bookings":               s.signedIn(s.createBooking),
		"GET /bookings/{id}":           s.organizerOnly(readBooking, s.fault == "reads-others"),
		"PATCH /bookings/{id}":         s.organizerOnly(s.updateBooking, false),
		"DELETE /bookings/{id}":        s.organizerOnly(deleteBooking, s.fault == "deletes-others"),
		"POST /bookings/{id}/confirm":  s.organizerOnly(s.confirm, false),
		"POST /bookings/{id}/check-in": s.organizerOnly(checkIn, false),
		"POST /bookings/{id}/cancel":   s.organizerOnly(cancel, s.fault == "cancels-others"),
		"PUT /bookings/{id}/agenda":    s.organizerOnly(s.uploadAgenda, false),
		"GET /bookings/{id}/agenda":    s.organizerOnly(downloadAgenda, false),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.lock.Lock()
			defer s.lock.Unlock()
			handle(&call{Request: r, replyHeader: w.Header()}).send(w)
		})
	}
	return mux
}

func (r reply) send(w http.ResponseWriter) {
	switch body := r.body.(type) {
	case nil:
		w.WriteHeader(r.status)
	case []byte:
		w.Header().Set("Content-Type", "application/octet-stream")
		w.WriteHeader(r.status)
		_, _ = w.Write(body)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(r.status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

func refuse(status int, message string) reply {
	return reply{status, map[string]string{"error": message}}
}

func (s *server) invalid(err error) reply {
	if s.variant == "bad-request" {
		return refuse(http.StatusBadRequest, err.Error())
	}
	return refuse(http.StatusUnprocessableEntity, err.Error())
}

func newID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
