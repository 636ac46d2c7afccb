package run

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func testSharing(f fleet) {
	front, pens := f.start(Config{}), []pen{newPen(), newPen()}
	var ids []string
	for range 20 {
		ids = append(ids, f.submit(front, gate, ""))
	}
	var ends atomic.Int32
	var workers []*Manager
	for _, p := range pens {
		workers = append(workers,
			f.start(Config{Workers: 2, Execute: p.execute(), Ended: func(*pb.Run, *pb.Finished, time.Duration) { ends.Add(1) }}))
		f.await(p.entered)
		f.await(p.entered)
	}
	running, err := front.store.Count(f.ctx, pb.RunState_RUN_STATE_RUNNING)
	f.must(err)
	f.equal("running", running, 4)
	for _, p := range pens {
		close(p.release)
	}
	for _, id := range ids {
		f.expect(front, id, "started progress check COMPLETED")
	}
	for _, worker := range workers {
		worker.Stop(f.ctx)
	}
	f.equal("executions", 4+len(pens[0].entered)+len(pens[1].entered), len(ids))
	f.equal("ends", int(ends.Load()), len(ids))
}

func testOutcomes(f fleet) {
	unstorable := &pb.Report{Checks: []*pb.CheckResult{{Id: "\xff"}}}
	tests := []struct {
		name, story, message string
		do                   func(*check.Stream) (*pb.Report, error)
	}{
		{"panic", "BROKEN", brokenMessage, func(*check.Stream) (*pb.Report, error) { panic("out of range") }},
		{"error", "BROKEN", brokenMessage, func(*check.Stream) (*pb.Report, error) { return nil, errors.New("disk on fire") }},
		{"refusal", "REFUSED", "no such file", func(*check.Stream) (*pb.Report, error) {
			return nil, refusal.In(refusal.DocumentMissing, "a.md", "no such file")
		}},
		{"unstorable report", "BROKEN", brokenMessage, func(*check.Stream) (*pb.Report, error) { return unstorable, nil }},
		{"lost event", "BROKEN", brokenMessage, func(events *check.Stream) (*pb.Report, error) {
			_ = events.Finish(unstorable)
			return &pb.Report{Verdict: pb.Verdict_VERDICT_PASS}, nil
		}},
		{"verdict", "COMPLETED", "", func(*check.Stream) (*pb.Report, error) { return &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL}, nil }},
	}
	var log bytes.Buffer
	var next atomic.Int32
	m := f.start(Config{
		Workers: 1, Log: slog.New(slog.NewTextHandler(&log, nil)),
		Execute: func(_ context.Context, _ pb.Engine, _ []byte, events *check.Stream) (*pb.Report, error) {
			return tests[next.Add(1)-1].do(events)
		},
	})
	runs := map[string]*pb.Run{}
	for _, test := range tests {
		id := f.submit(m, gate, "")
		f.equal(test.name, f.story(m, id, 0), test.story)
		runs[test.name] = f.get(m, id)
		f.equal(test.name, runs[test.name].GetFailure().GetMessage(), test.message)
	}
	f.equal("reason", runs["refusal"].GetFailure().GetReason(), refusal.DocumentMissing)
	f.equal("place", runs["refusal"].GetFailure().GetLocation().GetPath(), "a.md")
	f.equal("verdict", runs["verdict"].GetReport().GetVerdict(), pb.Verdict_VERDICT_FAIL)
	m.Stop(f.ctx)
	for _, cause := range []string{"out of range", "disk on fire", "cannot be stored"} {
		f.equal("the log has "+cause, strings.Contains(log.String(), cause), true)
	}
}

func testStopDrains(f fleet) {
	p := newPen()
	m := f.start(Config{Workers: 1, Execute: p.execute()})
	begun := f.submit(m, gate, "")
	f.await(p.entered)
	waiting := f.submit(m, gate, "")
	story := make(chan string)
	go func() { story <- f.story(m, begun, 0) }()
	time.AfterFunc(shortLease, func() { close(p.release) })
	m.Stop(f.ctx)
	f.equal("story", <-story, "started progress check COMPLETED")
	f.equal("the waiting run", f.get(m, waiting).GetState(), pb.RunState_RUN_STATE_QUEUED)
	f.equal("its watcher is sent away", errors.Is(m.Watch(f.ctx, waiting, 0, nil), ErrUnavailable), true)
}

func testStopHandsOver(f fleet) {
	front, p := f.start(Config{Lease: endlessLease}), newPen()
	again, once := f.submit(front, gate, ""), f.submit(front, behavior, "")
	// Even an engine that calls its half-done work a pass.
	careless := func(ctx context.Context, engine pb.Engine, request []byte, events *check.Stream) (*pb.Report, error) {
		_, _ = p.execute()(ctx, engine, request, events)
		return &pb.Report{Verdict: pb.Verdict_VERDICT_PASS}, nil
	}
	for _, runs := range []int{2, 1} {
		m := f.start(Config{Workers: 2, Lease: endlessLease, Execute: careless})
		for range runs {
			f.await(p.entered)
		}
		// A beat whose answer was lost must not hold up the handover.
		f.must(m.store.Beat(f.ctx, again, f.get(m, again).GetAttempts()))
		m.Stop(ended())
		f.equal("state", f.get(front, again).GetState(), pb.RunState_RUN_STATE_QUEUED)
	}
	f.start(Config{Workers: 1, Lease: endlessLease, Execute: chatty(0)})
	f.expect(front, again, "started restarted started restarted started check COMPLETED")
	f.expect(front, once, "started INTERRUPTED")
}

// phrase is a log that says when it is sent a text.
type phrase struct {
	text  string
	heard atomic.Bool
}

func (p *phrase) Write(line []byte) (int, error) {
	p.heard.CompareAndSwap(false, bytes.Contains(line, []byte(p.text)))
	return len(line), nil
}

func TestDatabaseRestartLosesNothing(t *testing.T) {
	t.Parallel()
	cluster := testenv.Postgres(t)
	f, p, waits := newFleet(t, cluster.URL()), newPen(), &phrase{text: "a run waits for the database"}
	const lease = time.Second
	front := f.start(Config{Lease: lease})
	f.start(Config{Workers: 1, Lease: lease, Execute: p.execute(), Log: slog.New(slog.NewTextHandler(waits, nil))})
	begun := f.submit(front, behavior, "")
	f.await(p.entered)
	waiting := f.submit(front, gate, "")
	story := make(chan string)
	go func() { story <- f.story(front, begun, 1) }()
	f.until(func() bool { return front.watched() == 1 })

	cluster.Stop()
	close(p.release)
	f.until(waits.heard.Load)
	_, _, err := front.Submit(f.ctx, gate, &pb.ValidateBehaviorRequest{}, admitAll)
	f.equal("submitting is unavailable", errors.Is(err, ErrUnavailable), true)
	pause(f.ctx, lease) // An outage longer than the lease is held against no worker.
	cluster.Start()

	f.equal("story", <-story, "progress check COMPLETED")
	f.expect(front, waiting, "started progress check COMPLETED")
}
