// Package assisttest is a chat completions endpoint on a loopback port, for tests.
package assisttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"sync"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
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
	// IsBounded says that the schema has keywords which some endpoints refuse.
	IsBounded bool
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

// read holds a request to the API's reference for POST /chat/completions. Any field
// other than these is refused, since compatible endpoints differ in which they take.
func read(r *http.Request) (Call, error) {
	var body struct {
		Model    string
		Stream   bool
		Messages []struct{ Role, Content string }
		Format   struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema strictSchema
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	raw, err := io.ReadAll(r.Body)
	if err != nil {
		return Call{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&body)
	switch format := body.Format.Schema; {
	case err != nil:
		return Call{}, err
	case r.Method != http.MethodPost || r.URL.String() != "/v1/chat/completions" || r.Header.Get("Content-Type") != "application/json":
		return Call{}, fmt.Errorf("%s %s, as %s", r.Method, r.URL, r.Header.Get("Content-Type"))
	case body.Model != Name || len(body.Messages) != 2 || body.Messages[0].Role != "system" || body.Messages[1].Role != "user":
		return Call{}, errors.New("it needs the model's name, a system message and a user's")
	case body.Stream:
		return Call{}, errors.New("the answer must come whole")
	case !json.Valid([]byte(body.Messages[1].Content)):
		return Call{}, errors.New("the user's message is not one JSON value")
	case body.Format.Type != "json_schema" || !format.Strict || !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(format.Name):
		return Call{}, errors.New("the format must be a strict json_schema, named in up to 64 letters, digits, underscores and dashes")
	case format.Schema.Type != "object":
		return Call{}, errors.New("the schema's root must be an object")
	}
	call := Call{r.Header, body.Messages[0].Content, body.Messages[1].Content, bytes.Contains(raw, []byte(`"maxItems"`))}
	return call, body.Format.Schema.Schema.check(1)
}

// strictSchema has only keywords that strict mode takes.
type strictSchema struct {
	Type                                            string
	Properties                                      map[string]strictSchema
	Required, Enum                                  []string
	AdditionalProperties                            *bool
	Items                                           *strictSchema
	AnyOf                                           []strictSchema
	Pattern                                         string
	MinItems, MaxItems, MaxLength, Minimum, Maximum int
}

// check wants each object closed, with all its properties required, and no deeper than the API allows.
func (s strictSchema) check(depth int) error {
	const deepest = 10
	switch s.Type {
	case "string", "number", "integer", "boolean":
		_, err := regexp.Compile(s.Pattern)
		return err
	case "":
		if s.AnyOf != nil {
			return errors.Join(lists.Map(s.AnyOf, func(option strictSchema) error { return option.check(depth) })...)
		}
	case "array":
		if s.Items == nil {
			return errors.New("an array needs items")
		}
		return s.Items.check(depth + 1)
	case "object":
		names := slices.Sorted(maps.Keys(s.Properties))
		if s.AdditionalProperties == nil || *s.AdditionalProperties ||
			!slices.Equal(names, slices.Sorted(slices.Values(s.Required))) || depth > deepest {
			return fmt.Errorf("the object of %v is open, too deep, or has an optional property", names)
		}
		return errors.Join(lists.Map(names, func(name string) error { return s.Properties[name].check(depth + 1) })...)
	}
	return fmt.Errorf("%q is no type", s.Type)
}
