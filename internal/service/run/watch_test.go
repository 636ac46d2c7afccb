package run

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// watched counts the runs for which someone waits.
func (m *Manager) watched() int {
	m.watchers.mutex.Lock()
	defer m.watchers.mutex.Unlock()
	return len(m.watchers.signals)
}

func testWatchFrom(f fleet) {
	const lines = 40
	want := strings.Fields("started " + strings.Repeat("progress ", lines) + "check COMPLETED")
	front, worker := f.start(Config{}), f.start(Config{Workers: 1, Execute: chatty(lines)})
	id := f.submit(worker, gate, "")
	var live sync.WaitGroup
	for range 10 {
		for _, m := range []*Manager{front, worker} {
			after := f.get(m, id).GetLastSequence()
			live.Go(func() { f.equal("live story", f.story(m, id, after), strings.Join(want[after:], " ")) })
		}
	}
	live.Wait()
	for after := range len(want) + 1 {
		f.equal("story", f.story(front, id, int32(after)), strings.Join(want[after:], " "))
	}
}

func testStalledWatcher(f fleet) {
	const lines, batch = 200, 16
	m := f.start(Config{Workers: 1, Execute: chatty(lines)})
	id := f.submit(m, gate, "")
	stall := func() (resume func() (received int, err error)) {
		stalled, resumed, outcome, count := make(chan struct{}), make(chan struct{}), make(chan error), 0
		go func() {
			outcome <- m.Watch(f.ctx, id, 0, func(*pb.Event) error {
				if count++; count == 1 {
					close(stalled)
					<-resumed
				}
				return nil
			})
		}()
		f.await(stalled)
		return func() (int, error) {
			close(resumed)
			err := <-outcome
			return count, err
		}
	}
	resume := stall()
	f.until(func() bool { return f.get(m, id).GetEndTime() != nil })
	received, err := resume()
	f.must(err)
	f.equal("events", received, lines+3)

	// What a watcher still gets after the run has been deleted is what was held for it.
	resume = stall()
	f.must(m.store.Expire(f.ctx, time.Now().Add(time.Hour)))
	received, err = resume()
	f.equal("events held", received, batch)
	f.equal("the end", reasonOf(err), refusal.RunNotFound)
}

func testLeavingWatchers(f fleet) {
	m := f.start(Config{Workers: 1, Execute: chatty(300)})
	id, gone := f.submit(m, gate, ""), errors.New("gone")
	f.equal("a failed send", m.Watch(f.ctx, id, 0, func(*pb.Event) error { return gone }), gone)
	// They leave in the middle of queries, on connections that the run uses too.
	for i := range 300 {
		ctx, cancel := context.WithTimeout(f.ctx, time.Duration(i)*5*time.Microsecond)
		err := m.Watch(ctx, id, 0, func(*pb.Event) error { return nil })
		if cancel(); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			f.Errorf("a watcher that left got %v", err)
		}
	}
	f.expect(m, id, "started "+strings.Repeat("progress ", 300)+"check COMPLETED")
	f.equal("runs still watched", m.watched(), 0)
}
