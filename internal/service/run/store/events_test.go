package store

import (
	"errors"
	"fmt"
	"maps"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func testAppendWhileCancelled(t database) {
	f, other := t.open(), t.open()
	for _, cancelAt := range []int32{1, 2, 5, 17, 40} {
		id, due, appended := f.start(), make(chan struct{}), int32(0)
		f.race(2, ErrLost, func(i int) error {
			if i == 0 {
				<-due
				return other.End(f.ctx, id, cancelled())
			}
			for ; ; appended++ {
				if appended+1 == cancelAt {
					close(due)
				}
				if err := f.Append(f.ctx, 1, progress(id, appended+1, "")); err != nil {
					return err
				}
			}
		})
		events := f.history(id)
		equal(t, "events", len(events), int(appended)+1)
		equal(t, "the last", events[len(events)-1].GetFinished().GetState(), pb.RunState_RUN_STATE_CANCELLED)
	}
}

func testAppendAgain(t database) {
	f := t.open()
	id := f.start()
	first, last := progress(id, 1, "one"), completed(id, 2)
	for i, step := range []struct {
		event *pb.Event
		want  error
	}{
		{first, nil},
		{first, nil},
		{progress(id, 1, "another"), ErrLost},
		{progress(id, 3, "after a gap"), ErrLost},
		{progress(id, 2, "not UTF-8 \xff"), ErrUnstorable},
		{last, nil},
		{last, nil},
		{first, nil},
		{progress(id, 3, "after the end"), ErrLost},
	} {
		if err := f.Append(f.ctx, 1, step.event); !errors.Is(err, step.want) {
			t.Errorf("step %d gives %v, want %v", i, err, step.want)
		}
	}
	equal(t, "events", len(f.history(id)), 2)
	equal(t, "verdict", f.get(id).GetVerdict(), pb.Verdict_VERDICT_FAIL)
	equal(t, "requests", f.rows("referee_requests"), 0)

	asked := []string{id}
	for i := range 600 {
		asked = append(asked, fmt.Sprint("absent ", i))
	}
	fresh := f.start()
	latest, err := f.LastSequences(f.ctx, append(asked, fresh))
	if err != nil || !maps.Equal(latest, map[string]int32{id: 2, fresh: 0}) {
		t.Errorf("last sequences = %v, %v", latest, err)
	}
}

func testOneEnd(t database) {
	servers := []fixture{t.open(), t.open()}
	f := servers[0]
	for range 10 {
		id := f.start()
		ends := f.race(6, ErrLost, func(i int) error {
			switch s := servers[i%2]; {
			case i == 0:
				return s.Append(f.ctx, 1, completed(id, 1))
			case i < 3:
				interrupted := &pb.Finished{State: pb.RunState_RUN_STATE_INTERRUPTED}
				return s.Revoke(f.ctx, Lease{ID: id, Attempt: 1}, &pb.Event{Kind: &pb.Event_Finished{Finished: interrupted}}, s.enqueue)
			default:
				return s.End(f.ctx, id, cancelled())
			}
		})
		events, run := f.history(id), f.get(id)
		if ends != 1 || len(events) != 1 || run.GetState() != events[0].GetFinished().GetState() || run.GetEndTime() == nil {
			t.Errorf("%d ends left %v with %v", ends, run, events)
		}
	}
	equal(t, "jobs", f.rows("river_job"), 10)
}
