package server_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// streamCall gives a request's streaming method, and its route.
func streamCall(request proto.Message) (method, route string) {
	switch request := request.(type) {
	case *pb.GenerateContractsRequest:
		return pb.ContractService_GenerateContractsStream_FullMethodName, "/v1/contracts:generateStream"
	case *pb.RunGateRequest:
		return pb.GateService_RunGate_FullMethodName, "/v1/gate:run"
	case *pb.BuildTraceRequest:
		return pb.TraceService_BuildTrace_FullMethodName, "/v1/trace:build"
	case *pb.WatchRunRequest:
		return pb.RunService_WatchRun_FullMethodName, "/v1/runs/" + request.GetId() + ":watch"
	}
	return pb.BehaviorService_ValidateBehavior_FullMethodName, "/v1/behavior:validate"
}

func (r *running) open(ctx context.Context, request proto.Message) (grpc.ServerStreamingClient[pb.Event], error) {
	method, _ := streamCall(request)
	stream, err := r.conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, method)
	if err != nil {
		return nil, err
	}
	_, _ = stream.SendMsg(request), stream.CloseSend() // Receiving gives the cause.
	return &grpc.GenericClientStream[any, pb.Event]{ClientStream: stream}, nil
}

// streamRequest is the REST form of a streaming call.
func (r *running) streamRequest(t *testing.T, message proto.Message) *http.Request {
	t.Helper()
	_, route := streamCall(message)
	if _, isWatch := message.(*pb.WatchRunRequest); isWatch {
		return r.getRequest(t, route)
	}
	return r.restRequest(t, route, strings.NewReader(protojson.Format(message)))
}

func (r *running) getRequest(t *testing.T, route string) *http.Request {
	t.Helper()
	request := r.restRequest(t, route, nil)
	request.Method = http.MethodGet
	return request
}

func as(secret string, request *http.Request) *http.Request {
	request.Header.Set("Authorization", "Bearer "+secret)
	return request
}

// wantRefusal makes a streaming call over gRPC, over REST and for server-sent events.
func (r *running) wantRefusal(t *testing.T, secret string, message proto.Message, code codes.Code, httpStatus int, reason string) {
	t.Helper()
	events, err := receiveAll(r.open(withToken(t.Context(), secret), message))
	if len(events) > 0 || status.Code(err) != code || !strings.HasPrefix(reasonOf(err), reason) {
		t.Errorf("gRPC: want %s for %v, got %v and %v", reason, message, events, err)
	}
	for _, accept := range []string{"*/*", "text/event-stream"} {
		request := as(secret, r.streamRequest(t, message))
		request.Header.Set("Accept", accept)
		if got, body := send(t, request); got != httpStatus || !bytes.HasPrefix(body, []byte("{")) || !bytes.Contains(body, []byte(reason)) {
			t.Errorf("REST, %s: want %s for %v, got %d %s", accept, reason, message, got, body)
		}
	}
}

func (r *running) detach(t *testing.T, secret string, request proto.Message) string {
	t.Helper()
	events, err := receiveAll(r.open(withToken(t.Context(), secret), detached(request, true)))
	if err != nil || len(events) != 1 || events[0].GetDetached().GetId() == "" {
		t.Fatal(events, err)
	}
	return events[0].GetDetached().GetId()
}

func detached(request proto.Message, is bool) proto.Message {
	switch request := proto.Clone(request).(type) {
	case *pb.GenerateContractsRequest:
		request.Detach = is
		return request
	case *pb.RunGateRequest:
		request.Detach = is
		return request
	case *pb.BuildTraceRequest:
		request.Detach = is
		return request
	case *pb.ValidateBehaviorRequest:
		request.Detach = is
		return request
	}
	return request
}

func (r *running) runs(t *testing.T) []*pb.Run {
	t.Helper()
	page, err := pb.NewRunServiceClient(r.conn).ListRuns(withToken(t.Context(), token), &pb.ListRunsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	return page.GetRuns()
}

func (r *running) watch(t *testing.T, id string) []*pb.Event {
	t.Helper()
	events, err := receiveAll(r.open(withToken(t.Context(), token), &pb.WatchRunRequest{Id: id}))
	if err != nil {
		t.Fatal(err)
	}
	return events
}

// begin sends a request, and leaves its body unread until the test ends.
func begin(ctx context.Context, t *testing.T, request *http.Request) (http.Header, io.Reader) {
	t.Helper()
	response, err := http.DefaultClient.Do(request.WithContext(ctx))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		t.Fatal(response.Status)
	}
	return response.Header, response.Body
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for range 3000 {
		if holds() {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("it never happened that", what)
}

// heldTarget answers /held only after release, and says when it is asked.
func heldTarget(t *testing.T) (url string, asked <-chan struct{}, release func()) {
	t.Helper()
	arrivals, released := make(chan struct{}, 16), make(chan struct{})
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/held" {
			arrivals <- struct{}{}
			select {
			case <-released:
			case <-r.Context().Done():
			}
		}
	}))
	t.Cleanup(target.Close)
	return target.URL, arrivals, sync.OnceFunc(func() { close(released) })
}

func heldRequest(url string) *pb.ValidateBehaviorRequest {
	request := behaviorRequest(url, "It answers.", "GET /held", "expect status 200")
	request.StepTimeoutSeconds = 120
	return request
}
