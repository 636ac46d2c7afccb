package store

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
)

func (f fixture) leases(want int) []Lease {
	f.t.Helper()
	leases, err := f.Leases(f.ctx)
	if err != nil || len(leases) != want {
		f.t.Fatalf("leases = %v, %v; want %d", leases, err, want)
	}
	return leases
}

func testClaim(t database) {
	servers := []fixture{t.open(), t.open()}
	f := servers[0]
	id := f.create(submission(""))
	claims := f.race(8, ErrLost, func(i int) error {
		run, request, err := servers[i%2].Claim(f.ctx, id)
		if err == nil && (run.GetState() != pb.RunState_RUN_STATE_RUNNING || run.GetStartTime() == nil || string(request) != "\x00\xffrequest") {
			t.Errorf("claimed %v with %q", run, request)
		}
		return err
	})
	equal(t, "claims", claims, 1)
	equal(t, "attempts", f.get(id).GetAttempts(), 1)

	ended := f.create(submission(""))
	f.expect(f.End(f.ctx, ended, cancelled()), nil)
	for _, id := range []string{ended, "absent"} {
		_, _, err := f.Claim(f.ctx, id)
		f.expect(err, ErrLost)
	}
}

func testFence(t database) {
	f := t.open()
	id := f.start()
	f.expect(f.Append(f.ctx, 1, progress(id, 1, "")), nil)
	beforeBeat := f.leases(1)[0]
	f.expect(f.Beat(f.ctx, id, 1), nil)
	f.expect(f.Revoke(f.ctx, beforeBeat, restarted(), f.enqueue), ErrLost)

	silent := f.leases(1)[0]
	equal(t, "revocations", f.race(4, ErrLost, func(int) error { return f.Revoke(f.ctx, silent, restarted(), f.enqueue) }), 1)
	f.leases(0)
	isFenced := func() {
		t.Helper()
		f.expect(f.Beat(f.ctx, id, 1), ErrLost)
		f.expect(f.Append(f.ctx, 1, progress(id, 2, "")), ErrLost)
		f.expect(f.Append(f.ctx, 1, completed(id, 3)), ErrLost)
		f.expect(f.Revoke(f.ctx, Lease{ID: id, Attempt: 1, Beats: AnyBeats}, restarted(), f.enqueue), ErrLost)
	}
	isFenced()
	run, _, err := f.Claim(f.ctx, id)
	if err != nil || run.GetAttempts() != 2 || run.GetLastSequence() != 2 {
		t.Fatalf("claimed %v, %v", run, err)
	}
	isFenced()
	f.expect(f.Append(f.ctx, 2, progress(id, 3, "")), nil)
	f.expect(f.Revoke(f.ctx, Lease{ID: id, Attempt: 2, Beats: AnyBeats}, restarted(), f.enqueue), nil)
	equal(t, "events", len(f.history(id)), 4)
	equal(t, "jobs", f.rows("river_job"), 3)
}

func testUnclaimedJob(t database) {
	f := t.open()
	id := f.create(submission(""))
	f.leases(0)
	f.exec("UPDATE river_job SET state = 'running'")
	lease := f.leases(1)[0]
	equal(t, "claimed", lease.Claimed, false)
	equal(t, "revocations", f.race(4, ErrLost, func(int) error { return f.Revoke(f.ctx, lease, nil, f.enqueue) }), 1)
	f.leases(0)

	// A worker that was only slow keeps the run.
	f.exec("UPDATE river_job SET state = 'running'")
	lease = f.leases(1)[0]
	_, _, err := f.Claim(f.ctx, id)
	f.expect(err, nil)
	f.expect(f.Revoke(f.ctx, lease, nil, f.enqueue), ErrLost)
	equal(t, "state", f.get(id).GetState(), pb.RunState_RUN_STATE_RUNNING)
	equal(t, "events", len(f.history(id)), 0)
}
