package server

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/run"
)

type eventStream = grpc.ServerStreamingServer[pb.Event]

// RunIDHeader gives a caller the id of a run that it waits for, before the run has any event.
const RunIDHeader = "referee-run-id"

// dispatcher does an engine call at once, or makes a run of it.
type dispatcher struct {
	engines engines
	// runs is nil where there is no database, as in the CLI's own process.
	runs *run.Manager
	// calls bounds the work done outside the queue, and watchers the calls that follow a run.
	calls, watchers limit
	// isHangingUp is set before a stopping server drops its last connections.
	isHangingUp atomic.Bool
}

func (d *dispatcher) isInline(engine pb.Engine, request run.Request) bool {
	isQuick := engine != pb.Engine_ENGINE_GATE && engine != pb.Engine_ENGINE_BEHAVIOR
	return !request.GetDetach() && request.GetRequestId() == "" && (isQuick || d.runs == nil)
}

func (d *dispatcher) submit(ctx context.Context, engine pb.Engine, request run.Request) (*pb.Run, bool, error) {
	if d.runs == nil {
		return nil, false, refusal.At(refusal.RequestInvalid, nil, "only a server keeps runs; start `referee serve`, and name it with --server")
	}
	accepted, isNew, err := d.runs.Submit(ctx, engine, request, func() error {
		return d.calls.do(func() error { return d.engines.admit(ctx, request) })
	})
	if err == nil {
		nameRun(ctx, accepted.GetId())
	}
	return accepted, isNew, err
}

// nameRun tells the caller and the log which run a call is about.
func nameRun(ctx context.Context, id string) {
	noteOf(ctx).run = id
	_ = grpc.SendHeader(ctx, metadata.Pairs(RunIDHeader, id)) // If the caller has left, the next step finds that out.
}

func (d *dispatcher) stream(stream eventStream, engine pb.Engine, request run.Request) error {
	ctx := stream.Context()
	switch {
	case d.isInline(engine, request):
		return d.calls.do(func() error {
			events := check.NewStream(stream.Send)
			report, err := d.engines.run(ctx, request, events)
			if err != nil {
				return err
			}
			return events.Finish(report)
		})
	case request.GetDetach():
		accepted, _, err := d.submit(ctx, engine, request)
		if err != nil {
			return err
		}
		return stream.Send(&pb.Event{RunId: accepted.GetId(), Kind: &pb.Event_Detached{Detached: accepted}})
	}
	_, err := d.await(ctx, engine, request, func(event *pb.Event) error {
		if finished := event.GetFinished(); event.GetSequence() == 1 && finished.GetState() == pb.RunState_RUN_STATE_REFUSED {
			return errorOf(finished.GetState(), finished.GetFailure())
		}
		return stream.Send(event)
	})
	return err
}

func (d *dispatcher) call(ctx context.Context, engine pb.Engine, request run.Request) (report *pb.Report, accepted *pb.Run, err error) {
	switch {
	case d.isInline(engine, request):
		err = d.calls.do(func() (err error) {
			report, err = d.engines.run(ctx, request, nil)
			return err
		})
		return report, nil, err
	case request.GetDetach():
		accepted, _, err = d.submit(ctx, engine, request)
		return nil, accepted, err
	}
	id, err := d.await(ctx, engine, request, func(*pb.Event) error { return nil })
	if err == nil {
		accepted, err = d.runs.Get(ctx, id)
	}
	if err != nil {
		return nil, nil, err
	}
	report, accepted.Report = accepted.GetReport(), nil
	return report, accepted, errorOf(accepted.GetState(), accepted.GetFailure())
}

// await submits a run and follows it. It takes a watcher's place first, so that a refusal leaves no run behind.
func (d *dispatcher) await(ctx context.Context, engine pb.Engine, request run.Request, send func(*pb.Event) error) (id string, err error) {
	err = d.watchers.do(func() error {
		accepted, isNew, err := d.submit(ctx, engine, request)
		if err != nil {
			return err
		}
		id = accepted.GetId()
		return d.follow(ctx, id, isNew, send)
	})
	return id, err
}

// follow relays a run's events. A caller who started the run and leaves cancels
// it. One whom a stopping server sends away has not left, and may watch elsewhere.
func (d *dispatcher) follow(ctx context.Context, id string, isOwn bool, send func(*pb.Event) error) error {
	err := d.runs.Watch(ctx, id, 0, send)
	if err != nil && isOwn && !errors.Is(err, run.ErrUnavailable) && !d.isHangingUp.Load() {
		const patience = 10 * time.Second
		lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_, _ = d.runs.Cancel(lasting, id, "its caller left") // No one is there to tell.
	}
	return err
}

// errorOf gives the error for a run that ended without a report, where a call has no other way to say so.
func errorOf(state pb.RunState, failure *pb.Failure) error {
	switch state {
	case pb.RunState_RUN_STATE_COMPLETED:
		return nil
	case pb.RunState_RUN_STATE_REFUSED:
		return refusal.At(failure.GetReason(), failure.GetLocation(), "%s", failure.GetMessage())
	case pb.RunState_RUN_STATE_CANCELLED, pb.RunState_RUN_STATE_INTERRUPTED:
		return status.Error(codes.Aborted, "the run ended without a report: "+failure.GetMessage())
	}
	return status.Error(codes.Internal, failure.GetMessage())
}
