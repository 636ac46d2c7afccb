package server_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/server"
)

func forEvents(request *http.Request) *http.Request {
	request.Header.Set("Accept", "text/event-stream")
	return request
}

// sentEvents reads server-sent events, and checks that each one's id and name fit its data.
func sentEvents(t *testing.T, body []byte) (events []*pb.Event) {
	t.Helper()
	for frame := range strings.SplitSeq(strings.TrimSuffix(string(body), "\n\n"), "\n\n") {
		if strings.HasPrefix(frame, ":") {
			continue
		}
		head, data, _ := strings.Cut(frame, "\ndata: ")
		event := &pb.Event{}
		err := protojson.Unmarshal([]byte(data), event)
		kind := strings.ToLower(strings.TrimPrefix(fmt.Sprintf("%T", event.GetKind()), "*refereev1.Event_"))
		if want := strings.TrimPrefix(fmt.Sprintf("id: %d\nevent: %s", event.GetSequence(), kind), "id: 0\n"); err != nil ||
			head != want || strings.Contains(data, "\n") {
			t.Fatalf("%q: %v", frame, err)
		}
		events = append(events, event)
	}
	return events
}

func TestStreamsAreServerSentEventsForThoseWhoAsk(t *testing.T) {
	r := serve(t)
	for _, c := range []struct{ route, accept, want string }{
		{"generateStream", "text/event-stream", "text/event-stream"},
		{"generateStream", "application/json;q=0.5, Text/Event-Stream;q=0.9", "text/event-stream"},
		{"generateStream", "text/event-stream;q=0, */*", "application/json"},
		{"generate", "text/event-stream", "application/json"},
	} {
		request := r.restRequest(t, "/v1/contracts:"+c.route, strings.NewReader(protojson.Format(exampleRequest(t))))
		request.Header.Set("Accept", c.accept)
		header, answer := begin(t.Context(), t, request)
		if body, _ := io.ReadAll(answer); header.Get("Content-Type") != c.want {
			t.Errorf("%v: %v", c, header)
		} else if c.want == "text/event-stream" {
			auditStream(t, sentEvents(t, body))
		}
	}
}

func TestLastEventIDResumesAWatch(t *testing.T) {
	r := serve(t)
	_, body := send(t, forEvents(r.streamRequest(t, detached(exampleRequest(t), true))))
	id := sentEvents(t, body)[0].GetDetached().GetId()
	last := len(r.watch(t, id))
	for _, c := range []struct {
		id, query, header string
		status, events    int
	}{
		{id, "", "", http.StatusOK, last},
		{id, "?afterSequence=1", "", http.StatusOK, last - 1},
		{id, "?afterSequence=1", "2", http.StatusOK, last - 2},
		{id, "?after_sequence=1", fmt.Sprint(last), http.StatusNoContent, 0},
		{id, "", fmt.Sprint(last + 1), http.StatusBadRequest, 0},
		{id, "", "latest", http.StatusBadRequest, 0},
		{"absent", "", "", http.StatusNotFound, 0},
	} {
		request := forEvents(r.getRequest(t, "/v1/runs/"+c.id+":watch"+c.query))
		request.Header.Set("Last-Event-ID", c.header)
		if got, body := send(t, request); got != c.status || c.events > 0 && len(sentEvents(t, body)) != c.events {
			t.Errorf("%v: %d %.300s", c, got, body)
		}
	}
}

func TestAQuietStreamIsKeptAlive(t *testing.T) {
	r := serveAs(t, server.Config{KeepAlive: time.Millisecond})
	header, body := begin(t.Context(), t, forEvents(r.streamRequest(t, exampleRun(t, "queued"))))
	if line, err := bufio.NewReader(body).ReadString('\n'); line != ": keep-alive\n" ||
		header.Get(server.RunIDHeader) != r.runs(t)[0].GetId() {
		t.Errorf("%q, %v, %v", line, err, header)
	}
}
