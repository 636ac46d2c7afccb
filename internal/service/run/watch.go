package run

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// pollInterval is how soon a watcher learns of an event that another server wrote.
const pollInterval = 50 * time.Millisecond

// Watch sends a run's events after a number, until it has finished. It reads
// them from the database at the pace of send, so a slow watcher holds up nothing.
func (m *Manager) Watch(ctx context.Context, id string, after int32, send func(*pb.Event) error) error {
	run, err := m.find(ctx, id)
	if err != nil {
		return err
	}
	if after < 0 || after > run.GetLastSequence() {
		return refusal.Invalid("the run has no event %d; its latest is %d", after, run.GetLastSequence())
	}
	for done := run.GetEndTime() != nil && after == run.GetLastSequence(); !done && err == nil; {
		after, done, err = m.relay(ctx, id, after, send)
	}
	return err
}

// relay sends the next few events, or waits until there may be some.
func (m *Manager) relay(ctx context.Context, id string, after int32, send func(*pb.Event) error) (last int32, done bool, err error) {
	signal := m.watchers.join(id, after) // Before reading, so that no event falls between.
	defer m.watchers.leave(id, signal)
	isClosing := m.open.Err() != nil
	events, unread := m.store.Events(ctx, id, after)
	for _, event := range events {
		if err := send(event); err != nil {
			return after, false, err
		}
		after, done = event.GetSequence(), event.GetFinished() != nil
	}
	switch {
	case len(events) > 0:
		return after, done, nil
	case isClosing:
		return after, false, fmt.Errorf("%w: the server is stopping; watch the run %s again", ErrUnavailable, id)
	case unread != nil:
		pause(ctx, retryInterval)
		return after, false, ctx.Err()
	}
	select {
	case <-ctx.Done():
	case <-m.open.Done():
	case <-signal.fired:
		if signal.isGone {
			_, err = m.find(ctx, id)
			return after, false, err
		}
	}
	return after, false, ctx.Err()
}

// watchers tells those who wait for a run that it may have more events.
type watchers struct {
	mutex   sync.Mutex
	signals map[string]*signal
}

type signal struct {
	fired chan struct{}
	// after is the least number that a waiter has seen.
	after   int32
	waiters int
	// isGone says that the run was not found. It is set before fired is closed.
	isGone bool
}

func (w *watchers) join(id string, after int32) *signal {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.signals == nil {
		w.signals = map[string]*signal{}
	}
	if w.signals[id] == nil {
		w.signals[id] = &signal{fired: make(chan struct{}), after: after}
	}
	s := w.signals[id]
	s.after, s.waiters = min(s.after, after), s.waiters+1
	return s
}

func (w *watchers) leave(id string, s *signal) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if s.waiters--; s.waiters == 0 && w.signals[id] == s {
		delete(w.signals, id)
	}
}

func (w *watchers) wake(id string) { w.wakeIf(id, func(*signal) bool { return true }) }

func (w *watchers) wakeIf(id string, isDue func(*signal) bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if s := w.signals[id]; s != nil && isDue(s) {
		close(s.fired)
		delete(w.signals, id)
	}
}

// newPoller gives the task that wakes watchers for other servers' events, with one query however many watch.
// Most rounds ask only about the runs that are active. Now and then one asks about every watched run, which finds the rest.
func (m *Manager) newPoller() func(context.Context) error {
	const fullEvery, recently = 40, 3 * time.Second
	round := 0
	return func(ctx context.Context) (err error) {
		m.watchers.mutex.Lock()
		ids := slices.Collect(maps.Keys(m.watchers.signals))
		m.watchers.mutex.Unlock()
		round++
		var latest map[string]int32
		isFull := round%fullEvery == 0 || len(ids) <= fullEvery
		if isFull {
			latest, err = m.store.LastSequences(ctx, ids)
		} else {
			latest, err = m.store.Active(ctx, time.Now().Add(-recently))
		}
		if err != nil {
			return err
		}
		for _, id := range ids {
			m.watchers.wakeIf(id, func(s *signal) bool {
				last, isKnown := latest[id]
				s.isGone = isFull && !isKnown
				return s.isGone || last > s.after
			})
		}
		return nil
	}
}
