package server_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"testing"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// auditStream checks the promises of a stream, and gives its report.
func auditStream(t *testing.T, events []*pb.Event) *pb.Report {
	t.Helper()
	results := map[string]*pb.CheckResult{}
	for i, event := range events {
		if int(event.GetSequence()) != i+1 || (event.GetStarted() != nil) != (i == 0) || (event.GetFinished() != nil) != (i == len(events)-1) {
			t.Fatalf("event %d of %d is %v", i+1, len(events), event)
		}
		if event.GetCheck() != nil {
			results[event.GetCheck().GetId()] = event.GetCheck()
		}
	}
	planned, report := events[0].GetStarted().GetChecks(), events[len(events)-1].GetFinished().GetReport()
	if len(results) != len(planned) {
		t.Fatalf("%d results for %d planned checks", len(results), len(planned))
	}
	for i, announced := range planned {
		want := proto.CloneOf(report.GetChecks()[i])
		want.Attachments = nil // Only the report has them.
		result := results[announced.GetId()]
		if report.GetEngine() == pb.Engine_ENGINE_BEHAVIOR { // Only the report quotes the target.
			result = &pb.CheckResult{Id: result.GetId(), Status: result.GetStatus()}
			want = &pb.CheckResult{Id: want.GetId(), Status: want.GetStatus()}
		}
		if !proto.Equal(result, want) {
			t.Errorf("result %v differs from the plan or the report", result)
		}
	}
	return report
}

func receiveAll(stream interface{ Recv() (*pb.Event, error) }, err error) ([]*pb.Event, error) {
	var events []*pb.Event
	for err == nil {
		var event *pb.Event
		if event, err = stream.Recv(); err == nil {
			events = append(events, event)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return events, err
}

func eventLines(t *testing.T, body []byte) []*pb.Event {
	t.Helper()
	var events []*pb.Event
	for line := range bytes.Lines(body) {
		var wrapper struct{ Result json.RawMessage }
		event := &pb.Event{}
		if err := errors.Join(json.Unmarshal(line, &wrapper), protojson.Unmarshal(wrapper.Result, event)); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		events = append(events, event)
	}
	return events
}

func TestGenerationIsTheSameInEveryForm(t *testing.T) {
	r, request := serve(t), exampleRequest(t)
	client, ctx := pb.NewContractServiceClient(r.conn), withToken(t.Context(), token)
	unary, err := client.GenerateContracts(ctx, request)
	events, streamErr := receiveAll(client.GenerateContractsStream(ctx, request))
	_, body := r.post(t, "/v1/contracts:generate", request)
	_, lines := r.post(t, "/v1/contracts:generateStream", request)
	rest := &pb.GenerateContractsResponse{}
	if err = errors.Join(err, streamErr, protojson.Unmarshal(body, rest)); err != nil || len(unary.GetReport().GetFiles()) != 4 {
		t.Fatal(unary, err)
	}
	for form, report := range map[string]*pb.Report{
		"gRPC stream": auditStream(t, events), "REST": rest.GetReport(), "REST stream": auditStream(t, eventLines(t, lines)),
	} {
		if !proto.Equal(report, unary.GetReport()) {
			t.Errorf("the %s report differs: %v", form, report)
		}
	}
}

func TestStopLetsACallUnderWayFinish(t *testing.T) {
	r := serve(t)
	encoded, err := protojson.Marshal(exampleRequest(t))
	if err != nil {
		t.Fatal(err)
	}
	body, upload := io.Pipe()
	request := r.restRequest(t, "/v1/contracts:generate", body)
	request.Header.Set("Expect", "100-continue")
	// The server asks for the body once the call is under way. It gets it only after the port has closed.
	trace := &httptrace.ClientTrace{Got100Continue: func() {
		r.stop()
		awaitClosedPort(t, r.address)
		go func() {
			_, err := upload.Write(encoded)
			upload.CloseWithError(err)
		}()
	}}
	if got, answer := send(t, request.WithContext(httptrace.WithClientTrace(t.Context(), trace))); got != http.StatusOK {
		t.Errorf("%d %s", got, answer)
	}
	<-r.stopped
}

func awaitClosedPort(t *testing.T, address string) {
	t.Helper()
	for range 1000 {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err != nil {
			return
		}
		conn.Close()
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the port stayed open")
}
