package run

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/run/store"
)

// job asks a worker to claim a run.
type job struct {
	RunID string `json:"run_id"`
}

func (job) Kind() string { return "referee_run" }

func (m *Manager) enqueue(ctx context.Context, tx *sql.Tx, runID string) (int64, error) {
	inserted, err := m.queue.InsertTx(ctx, tx, job{runID}, nil)
	if err != nil {
		return 0, err
	}
	return inserted.Job.ID, nil
}

const (
	retryInterval = 200 * time.Millisecond
	// writeTime is how long one try at a write may take.
	writeTime = 30 * time.Second
)

// persist repeats a write until the database takes or rejects it, so that a run outlasts the database's restart.
func (m *Manager) persist(ctx context.Context, id string, write func(context.Context) error) error {
	for isFirst := true; ; isFirst = false {
		try, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTime)
		err := write(try)
		cancel()
		if err == nil || errors.Is(err, store.ErrLost) || errors.Is(err, store.ErrUnstorable) {
			return err
		}
		if isFirst {
			m.config.Log.Warn("a run waits for the database", "run", id, "cause", err)
		}
		if !pause(ctx, retryInterval) {
			return err
		}
	}
}

// attempt is one try at a run.
type attempt struct {
	*Manager
	run    *pb.Run
	cancel context.CancelCauseFunc
}

// work never fails its job. If a run is left unfinished, its lease sees to it.
func (m *Manager) work(_ context.Context, handed *river.Job[job]) error {
	a := &attempt{Manager: m}
	var request []byte
	claim := func(ctx context.Context) (err error) {
		a.run, request, err = m.store.Claim(ctx, handed.Args.RunID)
		return err
	}
	if m.persist(m.working, handed.Args.RunID, claim) == nil {
		a.perform(request)
	}
	return nil
}

var errTooLong = fmt.Errorf("it took longer than the limit of %s", maxRunTime)

func (a *attempt) perform(request []byte) {
	began, id := time.Now(), a.run.GetId()
	limited, stop := context.WithTimeoutCause(a.working, maxRunTime, errTooLong)
	defer stop()
	ctx, cancel := context.WithCancelCause(limited)
	defer cancel(nil)
	a.cancel = cancel
	a.attempts.Store(id, a)
	defer a.attempts.CompareAndDelete(id, a) // The next attempt may be here already.

	// The beats go on while a stopped engine cleans up, and until the last event is stored.
	beating, stopBeating := context.WithCancel(a.open)
	var heart sync.WaitGroup
	heart.Go(func() { a.beat(beating) })
	defer heart.Wait()
	defer stopBeating()

	report, err := a.execute(ctx, request)
	// A report is worth nothing if the engine was stopped while making it.
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, store.ErrLost):
	case errors.Is(cause, context.Canceled):
		lease := store.Lease{ID: id, Engine: a.run.GetEngine(), Claimed: true, Attempt: a.run.GetAttempts(), Beats: store.AnyBeats}
		_ = a.revoke(a.open, lease, "its server was shut down") // If this fails, the lease passes.
	default:
		a.finish(a.conclude(report, cmp.Or(cause, err)), time.Since(began))
	}
}

func (a *attempt) beat(ctx context.Context) {
	for pause(ctx, a.config.Lease/beatsPerLease) {
		// A beat that hangs on a dead connection must leave time for another.
		try, stop := context.WithTimeout(context.WithoutCancel(ctx), a.config.Lease/2)
		err := a.store.Beat(try, a.run.GetId(), a.run.GetAttempts())
		stop()
		if errors.Is(err, store.ErrLost) {
			a.cancel(err)
			return
		}
	}
}

type idKey struct{}

// ID gives the id of the run for which Execute was handed a context. It is the same when the run starts over.
func ID(ctx context.Context) string {
	id, _ := ctx.Value(idKey{}).(string)
	return id
}

func (a *attempt) execute(ctx context.Context, stored []byte) (_ *pb.Report, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	request, err := a.unseal(a.run, stored)
	if err != nil {
		return nil, err
	}
	ctx = crew.With(context.WithValue(ctx, idKey{}, a.run.GetId()), a.post)
	return a.config.Execute(ctx, a.run.GetEngine(), request, check.NewStream(func(event *pb.Event) error {
		// What a stopped engine still says is not recorded, and a run that lost an event goes no further.
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		err := a.append(ctx, event)
		if err != nil {
			a.cancel(err)
		}
		return err
	}))
}

func (a *attempt) append(ctx context.Context, event *pb.Event) error {
	event.RunId, event.Sequence = a.run.GetId(), a.run.GetLastSequence()+1
	err := a.persist(ctx, a.run.GetId(), func(ctx context.Context) error { return a.store.Append(ctx, a.run.GetAttempts(), event) })
	if err == nil {
		a.run.LastSequence++
		a.watchers.wake(a.run.GetId())
	}
	return err
}

const brokenMessage = "internal error; the log has the cause"

func (a *attempt) conclude(report *pb.Report, err error) *pb.Finished {
	refused, isRefusal := errors.AsType[*refusal.Error](err)
	switch {
	case err == nil:
		return &pb.Finished{Report: report, State: pb.RunState_RUN_STATE_COMPLETED}
	case errors.Is(err, errTooLong):
		return failed(pb.RunState_RUN_STATE_INTERRUPTED, err.Error())
	case isRefusal:
		failure := &pb.Failure{Message: check.Excerpt(redact.Text(refused.Message), 2000), Reason: refused.Reason, Location: refused.Location}
		return &pb.Finished{State: pb.RunState_RUN_STATE_REFUSED, Failure: failure}
	}
	a.config.Log.Error("internal error", "run", a.run.GetId(), "cause", redact.Text(err.Error()))
	return failed(pb.RunState_RUN_STATE_BROKEN, brokenMessage)
}

func (a *attempt) finish(finished *pb.Finished, took time.Duration) {
	err := a.append(a.working, &pb.Event{Time: timestamppb.Now(), Kind: &pb.Event_Finished{Finished: finished}})
	if errors.Is(err, store.ErrUnstorable) && finished.GetState() != pb.RunState_RUN_STATE_BROKEN {
		a.finish(a.conclude(nil, err), took)
	} else if err == nil && a.config.Ended != nil {
		a.config.Ended(a.run, finished, took)
	}
}
