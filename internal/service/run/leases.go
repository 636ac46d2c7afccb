package run

import (
	"context"
	"errors"
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service/run/store"
)

const (
	beatsPerLease = 10
	// maxAttempts stops a run that brings down each server that takes it.
	maxAttempts = 10
)

// newReaper gives the task that takes runs from workers which have died. It counts
// the looks at which it found a lease unchanged, so servers' clocks need not
// agree, and time in which the database stalled is held against no worker.
func (m *Manager) newReaper() func(context.Context) error {
	looks := map[store.Lease]int{}
	return func(ctx context.Context) error {
		// After an error the count starts again, since workers could not beat either.
		leases, err := m.store.Leases(ctx)
		earlier := looks
		looks = map[store.Lease]int{}
		for _, lease := range leases {
			if looks[lease] = earlier[lease] + 1; looks[lease] > beatsPerLease {
				err = errors.Join(err, m.revoke(ctx, lease, "its server stopped answering"))
			}
		}
		return err
	}
}

// revoke queues a run again, or ends one that may not be repeated.
func (m *Manager) revoke(ctx context.Context, lease store.Lease, why string) error {
	interrupted := func(format string, args ...any) *pb.Event {
		return &pb.Event{Kind: &pb.Event_Finished{Finished: failed(pb.RunState_RUN_STATE_INTERRUPTED, fmt.Sprintf(format, args...))}}
	}
	var event *pb.Event
	switch {
	case !lease.Claimed:
	case !m.config.Handling[lease.Engine].MayRestart:
		event = interrupted("%s; a %s run changes its target, so it is not run again", why, EngineName(lease.Engine))
	case lease.Attempt >= maxAttempts:
		event = interrupted("%s, at the last of %d attempts", why, maxAttempts)
	default:
		event = &pb.Event{Kind: &pb.Event_Restarted{Restarted: &pb.Restarted{Message: why + ", so it is run again"}}}
	}
	err := m.store.Revoke(ctx, lease, event, m.enqueue)
	if errors.Is(err, store.ErrLost) {
		return nil
	}
	if err == nil {
		m.config.Log.Warn("a run was taken from its worker", "run", lease.ID, "cause", why, "again", event.GetFinished() == nil)
		m.watchers.wake(lease.ID)
	}
	if err == nil && event.GetFinished() != nil {
		if run, unread := m.store.Get(ctx, lease.ID); unread == nil {
			m.tellEnded(run, event.GetFinished())
		}
	}
	return err
}
