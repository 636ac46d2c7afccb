package run

import (
	"context"
	"errors"
	"fmt"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/run/store"
)

const (
	beatsPerLease = 10
	// maxAttempts stops a run that brings down each server that takes it.
	maxAttempts = 10
)

// newReaper gives the task that takes runs from workers which have died. It
// goes by how long it has itself seen a lease unchanged, so servers' clocks need not agree.
func (m *Manager) newReaper() func(context.Context) error {
	unchangedSince := map[store.Lease]time.Time{}
	return func(ctx context.Context) error {
		// After an error the count starts again, since workers could not beat either.
		leases, err := m.store.Leases(ctx)
		earlier, now := unchangedSince, time.Now()
		unchangedSince = map[store.Lease]time.Time{}
		for _, lease := range leases {
			since, isKnown := earlier[lease]
			if !isKnown {
				since = now
			}
			if unchangedSince[lease] = since; now.Sub(since) >= m.config.Lease {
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
	case lease.Engine == pb.Engine_ENGINE_BEHAVIOR:
		event = interrupted("%s; a behavior run changes its target, so it is not run again", why)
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
	return err
}
