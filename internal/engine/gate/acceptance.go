package gate

import (
	"context"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
)

var acceptanceCheck = check.Check[*job]{
	Step: "7", ID: "acceptance", Title: "Acceptance", Run: checkAcceptance,
	Facts: []check.Fact{facts.Stubs, facts.Tests},
}

func checkAcceptance(ctx context.Context, pass *check.Pass, j *job) error {
	isWritten := func(file *facts.File) bool { return file.Generator == "" && file.Foreign == "" }
	if (j.criteria != nil || j.scenarios != nil) && j.blockOnUnreadable(pass, isWritten) {
		return nil
	}
	input := acceptance.Input{
		Code: j.code, Links: j.links(), Tests: facts.Tests.All(j.facts), IsStub: stubs.Declared(facts.Stubs.All(j.facts)),
		Threshold: j.settings.Acceptance, Before: func() []*edits.Version { return j.edits().Before },
		Results: func() ([]toolchain.TestResult, string) {
			tested := j.tools.step(ctx, pass, testsID)
			return tested.tests(), tested.blocked()
		},
	}
	if j.scenarios != nil {
		return j.scenarios.Check(ctx, pass, input, j.facts)
	}
	return j.criteria.Check(ctx, pass, input)
}
