package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func testCreate(t database) {
	f := t.open()
	run := f.get(f.create(submission("it's $1")))
	if run.GetState() != pb.RunState_RUN_STATE_QUEUED || run.GetEngine() != pb.Engine_ENGINE_GATE || run.GetRequestId() != "it's $1" ||
		run.GetCreateTime() == nil || run.GetStartTime() != nil || run.GetEndTime() != nil || run.GetAttempts() != 0 {
		t.Errorf("run = %v", run)
	}
	empty := submission("")
	empty.Request = nil
	f.create(empty)

	broken, lost := errors.New("no job"), submission("")
	_, err := f.Create(f.ctx, lost, roomy, func(context.Context, *sql.Tx, string) (int64, error) { return 0, broken })
	f.expect(err, broken)
	_, err = f.Get(f.ctx, lost.ID)
	f.expect(err, ErrNotFound)
	equal(t, "jobs", f.rows("river_job"), 2)
}

func testRepeat(t database) {
	f := t.open()
	_, err := f.Repeat(f.ctx, submission("a"))
	f.expect(err, ErrNotFound)
	id := f.create(submission("a"))
	equal(t, "the repeat", f.create(submission("a")), id)
	f.expect(f.End(f.ctx, id, cancelled()), nil)
	equal(t, "the repeat after the end", f.create(submission("a")), id)

	other := submission("a")
	other.Digest = "other"
	_, err = f.Create(f.ctx, other, roomy, f.enqueue)
	f.expect(err, ErrOtherRequest)
	for _, requestID := range []string{"A", "", ""} {
		f.create(submission(requestID))
	}
	equal(t, "runs", f.rows("referee_runs"), 4)
	equal(t, "jobs", f.rows("river_job"), 4)
}

func testRepeatAtOnce(t database) {
	servers, ids := []fixture{t.open(), t.open()}, make([]string, 12)
	f := servers[0]
	f.race(len(ids), nil, func(i int) error {
		run, err := servers[i%2].Create(f.ctx, submission("a"), 1, f.enqueue)
		ids[i] = run.GetId()
		return err
	})
	equal(t, "different ids", len(slices.Compact(ids)), 1)
	equal(t, "jobs", f.rows("river_job"), 1)
}

func testQueueLimit(t database) {
	f := t.open()
	first := f.create(submission("a"))
	f.create(submission(""))
	for requestID, want := range map[string]error{"": ErrFull, "b": ErrFull, "a": nil} {
		_, err := f.Create(f.ctx, submission(requestID), 2, f.enqueue)
		f.expect(err, want)
	}
	_, _, err := f.Claim(f.ctx, first)
	f.expect(err, nil)
	_, err = f.Create(f.ctx, submission(""), 2, f.enqueue)
	f.expect(err, nil)
	waiting, err := f.Count(f.ctx, pb.RunState_RUN_STATE_QUEUED)
	f.expect(err, nil)
	equal(t, "queued", waiting, 2)
}

func testQueueLimitAtOnce(t database) {
	const places = 3
	f := t.open()
	f.race(24, ErrFull, func(int) error {
		_, err := f.Create(f.ctx, submission(""), places, f.enqueue)
		return err
	})
	equal(t, "runs", f.rows("referee_runs"), places)
	equal(t, "jobs", f.rows("river_job"), places)
}

func testList(t database) {
	f := t.open()
	behavior := submission("b")
	behavior.Engine = pb.Engine_ENGINE_BEHAVIOR
	ids := []string{f.create(behavior), f.start(), f.start(), f.create(submission(""))}
	f.expect(f.Append(f.ctx, 1, completed(ids[1], 1)), nil)
	for _, test := range []struct {
		filter *pb.ListRunsRequest
		before string
		limit  int
		want   []int
	}{
		{nil, "", 9, []int{3, 2, 1, 0}},
		{nil, "", 2, []int{3, 2}},
		{nil, ids[2], 2, []int{1, 0}},
		{nil, ids[0], 2, nil},
		{&pb.ListRunsRequest{Engine: pb.Engine_ENGINE_GATE}, ids[3], 9, []int{2, 1}},
		{&pb.ListRunsRequest{State: pb.RunState_RUN_STATE_QUEUED}, "", 9, []int{3, 0}},
		{&pb.ListRunsRequest{State: pb.RunState_RUN_STATE_QUEUED, Engine: pb.Engine_ENGINE_GATE}, "", 9, []int{3}},
		{&pb.ListRunsRequest{Verdict: pb.Verdict_VERDICT_FAIL}, "", 9, []int{1}},
		{&pb.ListRunsRequest{Verdict: pb.Verdict_VERDICT_PASS}, "", 9, nil},
		{&pb.ListRunsRequest{RequestId: "b"}, "", 9, []int{0}},
	} {
		runs, err := f.List(f.ctx, test.filter, test.before, test.limit)
		f.expect(err, nil)
		if !slices.EqualFunc(runs, test.want, func(run *pb.Run, i int) bool { return run.GetId() == ids[i] }) {
			t.Errorf("%+v gives %v", test, runs)
		}
	}
}

func testExpire(t database) {
	const moreThanOneBatch = 101
	f := t.open()
	waiting, working := f.create(submission("")), f.start()
	f.expect(f.End(f.ctx, f.create(submission("a")), cancelled()), nil)
	for range moreThanOneBatch - 1 {
		f.expect(f.End(f.ctx, f.create(submission("")), cancelled()), nil)
	}
	f.expect(f.Expire(f.ctx, time.Now().Add(-time.Hour)), nil)
	equal(t, "events of recent runs", f.rows("referee_events"), moreThanOneBatch)

	f.expect(f.Expire(f.ctx, time.Now().Add(time.Hour)), nil)
	equal(t, "events", f.rows("referee_events"), 0)
	equal(t, "runs", f.rows("referee_runs"), 2)
	f.get(waiting)
	f.get(working)
	_, err := f.Repeat(f.ctx, submission("a"))
	f.expect(err, ErrNotFound)
}
