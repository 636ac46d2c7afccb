package run

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func testDeadWorker(f fleet) {
	front := f.start(Config{Lease: endlessLease})
	again, once, fatal := f.submit(front, gate, ""), f.submit(front, behavior, ""), f.submit(front, gate, "")
	f.must(front.store.Queue.GetExecutor().Exec(f.ctx, "UPDATE referee_runs SET attempts = 9 WHERE id = '"+fatal+"'"))
	for _, id := range []string{again, once, fatal} {
		_, _, err := front.store.Claim(f.ctx, id)
		f.must(err)
		f.must(front.store.Append(f.ctx, f.get(front, id).GetAttempts(),
			&pb.Event{RunId: id, Sequence: 1, Kind: &pb.Event_Started{Started: &pb.Started{}}}))
	}
	// Both see the leases pass, and only one may act on each.
	f.start(Config{Lease: shortLease})
	f.start(Config{Lease: shortLease})
	f.expect(front, once, "started INTERRUPTED")
	f.expect(front, fatal, "started INTERRUPTED")
	f.equal("says why", strings.Contains(f.get(front, once).GetFailure().GetMessage(), "not run again"), true)
	f.until(func() bool { return f.get(front, again).GetState() == pb.RunState_RUN_STATE_QUEUED })

	// Each of the runs still has its first job in the queue.
	p := newPen()
	close(p.release)
	worker := f.start(Config{Workers: 1, Lease: shortLease, Execute: p.execute()})
	f.expect(front, again, "started restarted started progress check COMPLETED")
	f.expect(front, f.submit(worker, gate, ""), "started progress check COMPLETED")
	f.equal("executions", len(p.entered), 2)
}

func testLivingWorker(f fleet) {
	p := newPen()
	m := f.start(Config{Workers: 1, Lease: 2 * shortLease, Execute: p.execute()})
	id := f.submit(m, behavior, "")
	f.await(p.entered)
	f.until(func() bool {
		leases, err := m.store.Leases(f.ctx)
		return err != nil || len(leases) == 0 || leases[0].Beats > 2*beatsPerLease
	})
	close(p.release)
	f.expect(m, id, "started progress check COMPLETED")
}

func testUnclaimedJob(f fleet) {
	front := f.start(Config{Lease: endlessLease})
	id := f.submit(front, behavior, "")
	f.must(front.store.Queue.GetExecutor().Exec(f.ctx, "UPDATE river_job SET state = 'running'"))
	f.start(Config{Workers: 1, Lease: shortLease, Execute: chatty(0)})
	f.expect(front, id, "started check COMPLETED")
	f.equal("attempts", f.get(front, id).GetAttempts(), int32(1))
}
