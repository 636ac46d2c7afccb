package faults_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
)

type eventStream = grpc.ServerStreamingClient[pb.Event]

// servers is all that share a database.
type servers []*server

// retry takes the servers in turn for as long as a call is told that another try may work.
func (all servers) retry(ctx context.Context, first int, call func(*grpc.ClientConn) error) error {
	for turn := first; ; turn++ {
		if err := call(all[turn%len(all)].conn); status.Code(err) != codes.Unavailable || !pause(ctx, 100*time.Millisecond) {
			return err
		}
	}
}

// submit sends a detached request, and gives the run's id.
func (all servers) submit(ctx context.Context, first int, request proto.Message) (id string, err error) {
	err = all.retry(ctx, first, func(conn *grpc.ClientConn) (err error) {
		var stream eventStream
		switch request := request.(type) {
		case *pb.GenerateContractsRequest:
			stream, err = pb.NewContractServiceClient(conn).GenerateContractsStream(ctx, request)
		case *pb.ValidateContractRequest:
			stream, err = pb.NewContractServiceClient(conn).ValidateContractStream(ctx, request)
		case *pb.RunGateRequest:
			stream, err = pb.NewGateServiceClient(conn).RunGate(ctx, request)
		case *pb.ValidateBehaviorRequest:
			stream, err = pb.NewBehaviorServiceClient(conn).ValidateBehavior(ctx, request)
		}
		if err != nil {
			return err
		}
		events, err := receiveAll(stream)
		if len(events) > 0 {
			id = events[0].GetDetached().GetId()
		}
		return err
	})
	return id, err
}

// watch follows a run to its end, and resumes on the next server whenever the stream breaks.
// It drops nothing that it is sent, so that a repeated event shows.
func (all servers) watch(ctx context.Context, first int, id string) (seen []*pb.Event, err error) {
	err = all.retry(ctx, first, func(conn *grpc.ClientConn) error {
		stream, err := pb.NewRunServiceClient(conn).WatchRun(ctx, &pb.WatchRunRequest{Id: id, AfterSequence: last(seen).GetSequence()})
		if err != nil {
			return err
		}
		events, err := receiveAll(stream)
		seen = append(seen, events...)
		return err
	})
	return seen, err
}

func receiveAll(stream eventStream) (events []*pb.Event, err error) {
	for {
		event, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return events, nil
		} else if err != nil {
			return events, err
		}
		events = append(events, event)
	}
}

func last(events []*pb.Event) *pb.Event {
	if len(events) == 0 {
		return nil
	}
	return events[len(events)-1]
}

func sameEvents(a, b []*pb.Event) bool {
	return slices.EqualFunc(a, b, func(a, b *pb.Event) bool { return proto.Equal(a, b) })
}

// audit holds a run's whole stream to what event.proto promises, and counts its restarts.
func audit(events []*pb.Event, want pb.RunState) (restarts int, err error) {
	var starts, planned, results int
	for i, event := range events {
		switch {
		case int(event.GetSequence()) != i+1:
			return 0, fmt.Errorf("event %d has the number %d", i+1, event.GetSequence())
		case event.GetFinished() != nil && i != len(events)-1:
			return 0, fmt.Errorf("finished is event %d of %d", i+1, len(events))
		case event.GetRestarted() != nil:
			restarts, starts, results = restarts+1, 0, 0
		case event.GetStarted() != nil:
			starts, planned = starts+1, len(event.GetStarted().GetChecks())
		case event.GetCheck() != nil:
			results++
		}
	}
	if finished := last(events).GetFinished(); finished.GetState() != want {
		return 0, fmt.Errorf("it ended as %v (%v), not %v", finished.GetState(), finished.GetFailure(), want)
	}
	if want == pb.RunState_RUN_STATE_COMPLETED && (starts != 1 || results != planned) {
		return 0, fmt.Errorf("its last attempt has %d starts, and %d results for %d checks", starts, results, planned)
	}
	return restarts, nil
}

// outcome watches a run until it has ended in a state, and counts its restarts.
func (all servers) outcome(ctx context.Context, tb testing.TB, id string, want pb.RunState) (events []*pb.Event, restarts int) {
	tb.Helper()
	events, err := all.watch(ctx, 0, id)
	must(tb, err)
	restarts, err = audit(events, want)
	must(tb, err)
	return events, restarts
}

func read(tb testing.TB, path string) *pb.Document {
	tb.Helper()
	document, err := workspace.Read(path)
	must(tb, err)
	document.Path = filepath.Base(path)
	return document
}

func generation(tb testing.TB, requestID string) *pb.GenerateContractsRequest {
	tb.Helper()
	source := read(tb, testenv.Root("testdata", "examples", "orders", "spec.md"))
	return &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}, Detach: true, RequestId: requestID}
}

// validation asks about the contract that a server generates for the example.
func validation(ctx context.Context, s *server) *pb.ValidateContractRequest {
	s.tb.Helper()
	asked := generation(s.tb, "")
	asked.Detach = false
	generated, err := pb.NewContractServiceClient(s.conn).GenerateContracts(ctx, asked, grpc.WaitForReady(true))
	must(s.tb, err)
	request := &pb.ValidateContractRequest{SourceInput: &pb.ValidateContractRequest_Source{Source: asked.GetSource()}, Detach: true}
	for _, file := range generated.GetReport().GetFiles() {
		if file.GetPath() == "openapi.yaml" {
			request.ContractInput = &pb.ValidateContractRequest_Contract{Contract: file}
		} else {
			request.Files = append(request.Files, file)
		}
	}
	return request
}

// gate makes a code base under a root, whose build marks its server as busy and then runs a command.
func gate(root testenv.Tree, name, command string) *pb.RunGateRequest {
	root.Write(name+"/.referee.yaml", fmt.Sprintf("commands:\n  build: touch \"$BUSY_FILE\"; %s\n", command))
	return &pb.RunGateRequest{Workspace: &pb.RunGateRequest_Path{Path: name}, Only: []string{"build"}, Detach: true, RequestId: name}
}

// wasBusy reports whether the server has started a gate's build since it was last asked.
func (s *server) wasBusy() bool { return os.Remove(s.busyFile()) == nil }
