package gate

import (
	"context"

	"github.com/specreferee/referee/internal/check"
)

var buildCheck = check.Check[*job]{Step: "1", ID: buildID, Title: "Build", Run: checkBuild}

var buildError = rules.Error("build.error", "The project does not build.",
	"Code that does not build cannot be tested or run. Fix the first error, since the others often follow from it.")

func checkBuild(ctx context.Context, pass *check.Pass, j *job) error {
	built := j.tools.step(ctx, pass, buildID)
	built.conclude(pass, built.reportErrors(pass, buildError, "Mend the error, so that the project builds."))
	return nil
}
