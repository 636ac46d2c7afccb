// Package assisttest is a chat completions endpoint on a loopback port, for tests.
package assisttest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/specreferee/referee/internal/engine/assist"
)

// The model's name, and its key, which looks like no credential so that only knowing it masks it.
const (
	Name = "test-model"
	Key  = "opensesame"
)

// Call is a request that the endpoint took.
type Call struct {
	Header             http.Header
	Instructions, Data string
}

// Server fails its test for a request that the API would not take.
type Server struct {
	assist.Settings
	mutex sync.Mutex
	calls []Call
}

// Start gives the replies in turn, and the last from then on.
func Start(tb testing.TB, replies ...http.HandlerFunc) *Server {
	tb.Helper()
	s := &Server{}
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		call, err := read(r)
		if err != nil {
			tb.Errorf("the API would refuse this request: %v", err)
		}
		s.mutex.Lock()
		reply := replies[min(len(s.calls), len(replies)-1)]
		s.calls = append(s.calls, call)
		s.mutex.Unlock()
		reply(w, r)
	}))
	tb.Cleanup(listening.Close)
	s.Settings = assist.Settings{URL: listening.URL + "/v1", Name: Name, Key: Key}
	return s
}

// Calls gives the requests so far.
func (s *Server) Calls() []Call {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.calls)
}

// Raw replies with a status, a JSON body and pairs of header names and values.
func Raw(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body) // A client may hang up on it.
	}
}

// Completion replies with a message that has one field, content or refusal.
func Completion(field, text, finishReason string) http.HandlerFunc {
	quoted, _ := json.Marshal(text) // Any string can be written.
	return Raw(http.StatusOK,
		`{"id": "c1", "object": "chat.completion", "created": 1, "model": "another-name", "choices": [{"index": 0, "finish_reason": "`+
			finishReason+`", "message": {"role": "assistant", "`+field+`": `+string(quoted)+`}}]}`)
}

// Says replies with a whole answer.
func Says(content string) http.HandlerFunc { return Completion("content", content, "stop") }

// Limited replies that the caller must wait some seconds.
func Limited(seconds string) http.HandlerFunc {
	return Raw(http.StatusTooManyRequests,
		`{"error": {"message": "Slow down.", "type": "requests", "code": "rate_limit_exceeded"}}`, "Retry-After", seconds)
}

// Silent replies only once the caller has given up.
func Silent(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
