package store

import (
	"errors"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func testReviews(t database) {
	// The schema is put back to its first version, with a run in it.
	f := t.open()
	id := f.start()
	f.goDown(1)
	servers := []fixture{t.open(), t.open()}
	equal(t, "the run", servers[0].get(id).GetId(), id)

	const updates = 20
	f.race(updates, nil, func(i int) error {
		return servers[i%2].Reviews().Update(f.ctx, "folder", func(kept *pb.Reviews) error {
			kept.Accepted = append(kept.Accepted, &pb.Acceptance{Message: "a \x00 and a '"})
			return nil
		})
	})
	refused := errors.New("refused")
	for _, outcome := range []error{refused, nil} {
		for place, want := range map[string]int{"folder": updates, "other": 0} {
			kept, err := f.Reviews().Read(f.ctx, place)
			f.expect(err, nil)
			equal(t, "acceptances", len(kept.GetAccepted()), want)
		}
		f.expect(f.Reviews().Update(f.ctx, "folder", func(kept *pb.Reviews) error {
			kept.Accepted = nil
			return outcome
		}), outcome)
	}
	equal(t, "code bases kept with nothing", f.rows("referee_reviews"), 0)
}
