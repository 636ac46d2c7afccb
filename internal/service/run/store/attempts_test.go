package store

import (
	"github.com/specreferee/referee/internal/service/attempts"
)

func testAttempts(t database) {
	servers := []fixture{t.open(), t.open()}
	f := servers[0]
	const updates = 20
	f.race(updates, nil, func(i int) error {
		return servers[i%2].Attempts().Update(f.ctx, "folder", "task", func(state *attempts.State) {
			state.Failures++
			state.Findings = map[string][]string{"build": append(state.Findings["build"], "print")}
		})
	})
	for place, want := range map[[2]string]int{{"folder", "task"}: updates, {"folder", "other"}: 0, {"foldert", "ask"}: 0} {
		f.expect(f.Attempts().Update(f.ctx, place[0], place[1], func(state *attempts.State) {
			equal(t, "failures", state.Failures, want)
			equal(t, "fingerprints", len(state.Findings["build"]), want)
			*state = attempts.State{}
		}), nil)
	}
	equal(t, "tasks kept without a failure", f.rows("referee_attempts"), 0)
}
