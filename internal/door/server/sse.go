package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

const (
	eventStreamType  = "text/event-stream"
	defaultKeepAlive = 15 * time.Second
)

func acceptsEventStream(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.Join(r.Header.Values("Accept"), ","), ",") {
		mediaType, parameters, _ := mime.ParseMediaType(offer) // One that cannot be read is no offer.
		if quality, isRated := parameters["q"]; mediaType == eventStreamType && (!isRated || strings.Trim(quality, "0.") != "") {
			return true
		}
	}
	return false
}

// resumeAfter puts a Last-Event-ID in a watch's address. EventSource comes back
// with the address that it began with, so the header is the later word.
func resumeAfter(lastEventID string, address *url.URL) error {
	last, err := strconv.ParseUint(lastEventID, 10, 31)
	if err != nil {
		return refusal.Invalid("Last-Event-ID must be the number of an event")
	}
	query := address.Query()
	query.Del("afterSequence")
	query.Set("after_sequence", strconv.FormatUint(last, 10))
	address.RawQuery = query.Encode()
	return nil
}

// sseWriter rewrites the gateway's stream of JSON lines as server-sent events.
// Other answers, and an error before anything was sent, pass as they are.
type sseWriter struct {
	http.ResponseWriter
	isWatch   bool
	keepAlive time.Duration
	// ignored takes the gateway's headers once it has begun a stream, and is nil until then.
	ignored http.Header
	// next is the event whose line the gateway is about to write.
	next  *pb.Event
	done  chan struct{}
	pulse sync.WaitGroup

	mutex            sync.Mutex
	isOpen, isFailed bool
}

// announce is the gateway's hook: it gives nil as a stream begins, and then each message before its line.
func announce(_ context.Context, w http.ResponseWriter, message proto.Message) error {
	if sse, ok := w.(*sseWriter); ok {
		if sse.next, _ = message.(*pb.Event); message == nil {
			sse.begin()
		}
	}
	return nil
}

func (s *sseWriter) begin() {
	s.Header().Del("Transfer-Encoding")
	isAccepted := s.isWatch && s.Header().Get(RunIDHeader) != ""
	s.ignored, s.done = http.Header{}, make(chan struct{})
	if isAccepted {
		_ = s.send(": open\n\n") // If the caller has left, the gateway finds that out.
	}
	s.pulse.Go(func() {
		for {
			select {
			case <-s.done:
				return
			case <-time.After(s.keepAlive):
				_ = s.send(": keep-alive\n\n")
			}
		}
	})
}

// end answers a stream that had nothing to send with 204, which tells EventSource not to come back.
func (s *sseWriter) end() {
	if s.ignored == nil {
		return
	}
	close(s.done)
	s.pulse.Wait()
	if !s.isOpen && !s.isFailed {
		s.ResponseWriter.WriteHeader(http.StatusNoContent)
	}
}

func (s *sseWriter) send(format string, args ...any) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isFailed {
		return nil
	}
	if header := s.ResponseWriter.Header(); !s.isOpen {
		s.isOpen = true
		header.Set("Content-Type", eventStreamType)
		header.Set("Cache-Control", "no-store")
		header.Set("X-Accel-Buffering", "no") // nginx would hold the events back.
	}
	if _, err := fmt.Fprintf(s.ResponseWriter, format, args...); err != nil {
		return err
	}
	return http.NewResponseController(s.ResponseWriter).Flush()
}

func (s *sseWriter) Header() http.Header {
	if s.ignored != nil {
		return s.ignored
	}
	return s.ResponseWriter.Header()
}

func (s *sseWriter) WriteHeader(httpStatus int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.isOpen {
		s.isFailed = true
		s.ResponseWriter.Header().Set("Content-Type", "application/json")
		s.ResponseWriter.WriteHeader(httpStatus)
	}
}

// Write takes a whole line of the gateway's, or the newline after it.
func (s *sseWriter) Write(line []byte) (int, error) {
	if s.ignored == nil || s.isFailed {
		return s.ResponseWriter.Write(line)
	}
	if len(bytes.TrimSpace(line)) == 0 {
		return len(line), nil
	}
	var chunk struct{ Result, Error json.RawMessage }
	if err := json.Unmarshal(line, &chunk); err != nil {
		return 0, err
	}
	switch {
	case chunk.Error != nil:
		return len(line), s.send("event: error\ndata: %s\n\n", chunk.Error)
	case s.next.GetSequence() == 0:
		return len(line), s.send("event: %s\ndata: %s\n\n", kindOf(s.next), chunk.Result)
	}
	return len(line), s.send("id: %d\nevent: %s\ndata: %s\n\n", s.next.GetSequence(), kindOf(s.next), chunk.Result)
}

// Flush lets the gateway stream. Each event was flushed as it was sent.
func (s *sseWriter) Flush() {}

func kindOf(event *pb.Event) string {
	message := event.ProtoReflect()
	if field := message.WhichOneof(message.Descriptor().Oneofs().ByName("kind")); field != nil {
		return string(field.Name())
	}
	return "unknown" // A later release wrote it.
}
