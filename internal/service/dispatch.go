package service

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/run"
)

// NameRun tells a caller which run it waits for, before the run has any event.
type NameRun func(id string)

// Stream answers an engine's request with events. It does the work at once, or makes a run of it.
func (s *Service) Stream(ctx context.Context, request run.Request, name NameRun, send func(*pb.Event) error) error {
	if err := signAcceptances(ctx, request); err != nil {
		return err
	}
	switch {
	case s.isInline(request):
		return s.calls.do(func() error {
			events := check.NewStream(send)
			report, err := s.judge(ctx, request, events)
			if err != nil {
				return err
			}
			return events.Finish(report)
		})
	case request.GetDetach():
		accepted, _, err := s.submit(ctx, request, name)
		if err != nil {
			return err
		}
		return send(&pb.Event{RunId: accepted.GetId(), Kind: &pb.Event_Detached{Detached: accepted}})
	}
	_, err := s.await(ctx, request, name, func(event *pb.Event) error {
		if finished := event.GetFinished(); event.GetSequence() == 1 && finished.GetState() == pb.RunState_RUN_STATE_REFUSED {
			return errorOf(finished.GetState(), finished.GetFailure())
		}
		return send(event)
	})
	return err
}

// Call is Stream for a caller who wants only the result.
func (s *Service) Call(ctx context.Context, request run.Request, name NameRun) (report *pb.Report, accepted *pb.Run, err error) {
	switch {
	case s.isInline(request):
		err = s.calls.do(func() (err error) {
			report, err = s.judge(ctx, request, nil)
			return err
		})
		return report, nil, err
	case request.GetDetach():
		accepted, _, err = s.submit(ctx, request, name)
		return nil, accepted, err
	}
	id, err := s.await(ctx, request, name, func(*pb.Event) error { return nil })
	if err == nil {
		accepted, err = s.runs.Get(ctx, id)
	}
	if err != nil {
		return nil, nil, err
	}
	report, accepted.Report = accepted.GetReport(), nil
	return report, accepted, errorOf(accepted.GetState(), accepted.GetFailure())
}

// Watch sends the events of a run that follow a sequence number.
func (s *Service) Watch(ctx context.Context, request *pb.WatchRunRequest, name NameRun, send func(*pb.Event) error) error {
	id, after := request.GetId(), request.GetAfterSequence()
	return s.watchers.do(func() error {
		watched, err := s.runs.Get(ctx, id)
		if err != nil {
			return err
		}
		// This tells a watcher that events will come, however long the next takes.
		if last := watched.GetLastSequence(); after >= 0 && (after < last || after == last && watched.GetEndTime() == nil) {
			name(watched.GetId())
		}
		return s.runs.Watch(ctx, watched.GetId(), after, send)
	})
}

func (s *Service) isInline(request run.Request) bool {
	return !request.GetDetach() && request.GetRequestId() == "" && (s.runs == nil || !engineFor(request).IsAlwaysRun)
}

func (s *Service) submit(ctx context.Context, request run.Request, name NameRun) (*pb.Run, bool, error) {
	if s.runs == nil {
		return nil, false, refusal.Invalid("only a server keeps runs; start `referee serve`, and name it with --server")
	}
	accepted, isNew, err := s.runs.Submit(ctx, engineFor(request).ID, request, func() error {
		return s.calls.do(func() error { return s.admit(ctx, request) })
	})
	if err == nil {
		name(accepted.GetId())
	}
	return accepted, isNew, err
}

// await submits a run and follows it. It takes a watcher's place first, so that a refusal leaves no run behind.
func (s *Service) await(ctx context.Context, request run.Request, name NameRun, send func(*pb.Event) error) (id string, err error) {
	err = s.watchers.do(func() error {
		accepted, isNew, err := s.submit(ctx, request, name)
		if err != nil {
			return err
		}
		id = accepted.GetId()
		return s.follow(ctx, id, isNew, send)
	})
	return id, err
}

// follow relays a run's events. A caller who started the run and leaves cancels
// it. One whom a stopping server sends away has not left, and may watch elsewhere.
func (s *Service) follow(ctx context.Context, id string, isOwn bool, send func(*pb.Event) error) error {
	err := s.runs.Watch(ctx, id, 0, send)
	if err != nil && isOwn && !errors.Is(err, run.ErrUnavailable) && !s.isHangingUp.Load() {
		const patience = 10 * time.Second
		lasting, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_, _ = s.runs.Cancel(lasting, id, "its caller left") // No one is there to tell.
	}
	return err
}

// ErrAborted says that a run was cancelled or interrupted.
var ErrAborted = errors.New("the run ended without a report")

// errorOf gives the error for a run that ended without a report, where a call has no other way to say so.
func errorOf(state pb.RunState, failure *pb.Failure) error {
	switch state {
	case pb.RunState_RUN_STATE_COMPLETED:
		return nil
	case pb.RunState_RUN_STATE_REFUSED:
		return refusal.At(failure.GetReason(), failure.GetLocation(), "%s", failure.GetMessage())
	case pb.RunState_RUN_STATE_CANCELLED, pb.RunState_RUN_STATE_INTERRUPTED:
		return fmt.Errorf("%w: %s", ErrAborted, failure.GetMessage())
	}
	return fmt.Errorf("the run broke: %s", failure.GetMessage())
}

// The limits of a server that sets none.
const (
	DefaultMaxCalls    = 256
	DefaultMaxWatchers = 5000
)

// limit bounds how many of something are under way. The zero value bounds nothing.
type limit struct {
	places chan struct{}
	what   string
	// turns, if set, lets only a few of those with a place begin at a time.
	turns chan struct{}
}

func newLimit(size int, what string) limit {
	return limit{places: make(chan struct{}, size), what: what}
}

// inTurns suits a limit to work that keeps a core busy. If all of it began at once, later
// calls would pile up in Go's scheduler before they came to be counted, and none would be refused.
func (l limit) inTurns() limit {
	l.turns = make(chan struct{}, runtime.GOMAXPROCS(0))
	return l
}

// longestTurn keeps a call that is large, or waits for a model or its reader, from holding up the rest.
const longestTurn = 50 * time.Millisecond

// do refuses where no place is free: waiting for one would hide the overload from callers, who can go elsewhere.
func (l limit) do(work func() error) error {
	if l.places == nil {
		return work()
	}
	select {
	case l.places <- struct{}{}:
		defer func() { <-l.places }()
		if l.turns != nil {
			l.turns <- struct{}{}
			pass := sync.OnceFunc(func() { <-l.turns })
			defer pass()
			defer time.AfterFunc(longestTurn, pass).Stop()
			runtime.Gosched() // A turn is handed on ahead of the calls that wait to be counted.
		}
		return work()
	default:
		return refusal.At(refusal.Busy, nil, "the server has its limit of %d %s; try again later", cap(l.places), l.what)
	}
}

func (l limit) inUse() float64 { return float64(len(l.places)) }
