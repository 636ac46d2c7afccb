package gate

import (
	"context"

	"github.com/specreferee/referee/internal/check"
)

var smokeCheck = check.Check[*job]{
	Step: "6b", ID: smokeID, Title: "Smoke", Run: checkSmoke,
	Needs: []string{buildID}, KnowsOldDebt: true,
}

var (
	smokeFailed = rules.Error("smoke.failed", "An entry point does not start or answer.",
		"Tests can pass on a program that does not start. Fix the start-up, or name the right smoke command in `.referee.yaml`.")
	smokeUnsure = rules.Warning("smoke.unconfirmed", "A server starts, and has no health path to confirm that it works.",
		"A server can listen and still not work. Add a health route, or name a smoke command in `.referee.yaml`.")
)

func checkSmoke(ctx context.Context, pass *check.Pass, j *job) error {
	const remedy = "Make the entry point start and answer, or say how to try it under smoke in .referee.yaml."
	started := j.tools.step(ctx, pass, smokeID)
	for _, o := range started {
		for _, problem := range o.Problems {
			if problem.Warning {
				pass.Report(smokeUnsure, o.finding(problem, remedy))
			}
		}
	}
	started.conclude(pass, started.reportErrors(pass, smokeFailed, remedy))
	return nil
}
