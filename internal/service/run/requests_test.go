package run

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

func testSubmit(f fleet) {
	type request = pb.ValidateBehaviorRequest
	m := f.start(Config{MaxQueued: 1})
	forbid := func() error { return refusal.At(refusal.ExecForbidden, nil, "no") }
	first, isNew, err := m.Submit(f.ctx, behavior, &request{RequestId: "a"}, admitAll)
	f.must(err)
	f.equal("is new", isNew, true)
	repeat, isNew, err := m.Submit(f.ctx, behavior, &request{RequestId: "a", Detach: true, Env: map[string]string{"TOKEN": "renewed"}}, forbid)
	f.must(err)
	f.equal("the repeat", repeat.GetId(), first.GetId())
	f.equal("the repeat is new", isNew, false)

	for name, test := range map[string]struct {
		engine  pb.Engine
		request *request
		admit   func() error
		want    pb.RefusalReason
	}{
		"other request": {behavior, &request{RequestId: "a", ReadOnly: true}, admitAll, refusal.RequestInvalid},
		"other engine":  {gate, &request{RequestId: "a"}, admitAll, refusal.RequestInvalid},
		"long id":       {gate, &request{RequestId: strings.Repeat("a", maxRequestIDBytes+1)}, admitAll, refusal.RequestInvalid},
		"not admitted":  {gate, &request{RequestId: "b"}, forbid, refusal.ExecForbidden},
		"full":          {gate, &request{}, admitAll, refusal.Busy},
	} {
		_, isNew, err := m.Submit(f.ctx, test.engine, test.request, test.admit)
		f.equal(name, reasonOf(err), test.want)
		f.equal(name+" is new", isNew, false)
	}
}

func testPages(f fleet) {
	m := f.start(Config{})
	var want, got []string
	for range 6 {
		want = slices.Insert(want, 0, f.submit(m, gate, ""))
	}
	request, pages := &pb.ListRunsRequest{PageSize: 2}, 0
	for ; pages == 0 || request.GetPageToken() != ""; pages++ {
		page, err := m.List(f.ctx, request)
		f.must(err)
		for _, run := range page.GetRuns() {
			got = append(got, run.GetId())
		}
		request.PageToken = page.GetNextPageToken()
		f.submit(m, gate, "") // A newer run shifts no page.
	}
	f.equal("pages", pages, 3)
	f.equal("runs", strings.Join(got, " "), strings.Join(want, " "))
}

func testBadRequests(f fleet) {
	m := f.start(Config{})
	for _, request := range []*pb.ListRunsRequest{
		{PageSize: -1}, {PageToken: "!"}, {PageToken: "AAAA"}, {RequestId: "\x00"}, {RequestId: "\xff"},
	} {
		_, err := m.List(f.ctx, request)
		f.equal(request.String(), reasonOf(err), refusal.RequestInvalid)
	}
	for _, id := range []string{"", "\x00", uuid.NewString()} {
		_, notGot := m.Get(f.ctx, id)
		_, notCancelled := m.Cancel(f.ctx, id, "")
		for _, err := range []error{notGot, notCancelled, m.Watch(f.ctx, id, 0, nil)} {
			f.equal("run "+id, reasonOf(err), refusal.RunNotFound)
		}
	}
	for _, after := range []int32{-1, 1} {
		f.equal("watching", reasonOf(m.Watch(f.ctx, f.submit(m, gate, ""), after, nil)), refusal.RequestInvalid)
	}
}

func testExpiry(f fleet) {
	m := f.start(Config{Keep: 50 * time.Millisecond})
	waiting, over := f.submit(m, gate, ""), f.submit(m, gate, "")
	f.must(m.store.End(f.ctx, over, failed(pb.RunState_RUN_STATE_CANCELLED, "")))
	f.until(func() bool {
		_, err := m.Get(f.ctx, over)
		return reasonOf(err) == refusal.RunNotFound
	})
	f.equal("the waiting run", f.get(m, waiting).GetState(), pb.RunState_RUN_STATE_QUEUED)
}

func (f fleet) cancel(m *Manager, id, why string) *pb.Run {
	f.Helper()
	run, err := m.Cancel(f.ctx, id, why)
	f.must(err)
	return run
}

func testCancelQueued(f fleet) {
	front := f.start(Config{})
	id, next := f.submit(front, gate, ""), f.submit(front, gate, "")
	for _, why := range []string{"first", "second"} {
		f.equal("message", f.cancel(front, id, why).GetFailure().GetMessage(), "first")
	}
	f.start(Config{Workers: 1, Execute: chatty(0)})
	f.expect(front, next, "started check COMPLETED")
	f.expect(front, id, "CANCELLED")
	f.equal("attempts", f.get(front, id).GetAttempts(), int32(0))
	f.equal("a completed run", f.cancel(front, next, "late").GetState(), pb.RunState_RUN_STATE_COMPLETED)
}

func testCancelRunning(f fleet) {
	// A worker that never beats can only be told by its own server.
	for _, lease := range []time.Duration{endlessLease, time.Second} {
		p := newPen()
		worker := f.start(Config{Workers: 1, Lease: lease, Execute: p.execute()})
		id, asked := f.submit(worker, gate, ""), worker
		if f.await(p.entered); lease != endlessLease {
			asked = f.start(Config{})
		}
		f.equal("state", f.cancel(asked, id, "enough").GetState(), pb.RunState_RUN_STATE_CANCELLED)
		f.await(p.stopped)
		worker.Stop(f.ctx)
		f.expect(asked, id, "started CANCELLED")
		f.equal("events", f.get(asked, id).GetLastSequence(), int32(2))
	}
}
