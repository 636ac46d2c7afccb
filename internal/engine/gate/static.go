package gate

import (
	"context"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/parity"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

func checkStubKeywords(ctx context.Context, pass *check.Pass, j *job) error {
	stubs.CheckKeywords(pass, j.code, j.scan().stubs())
	if !j.chosen[stubBodiesID] {
		j.warnOfUnjudged(ctx, pass)
	}
	j.accountForProductCode(pass)
	return nil
}

func checkStubBodies(ctx context.Context, pass *check.Pass, j *job) error {
	stubs.CheckBodies(pass, j.code, j.scan().stubs(), j.criteria.Cite(j.scan().marks()))
	j.warnOfUnjudged(ctx, pass)
	j.accountForProductCode(pass)
	return nil
}

func checkParity(ctx context.Context, pass *check.Pass, j *job) error {
	// With a part of the code unread, a route might be missed and a right call failed.
	if j.accountForOmissions(pass); j.blockOnUnreadable(pass, func(file scanned) bool { return file.mayHoldRoutes }) {
		return nil
	}
	return parity.Check(ctx, pass, j.code, factsOf(j.scan(), func(file scanned) *outline.Facts { return file.parity }), j.parityWaivers(pass))
}

func checkAcceptance(ctx context.Context, pass *check.Pass, j *job) error {
	if j.criteria != nil && j.blockOnUnreadable(pass, scanned.isCode) {
		return nil
	}
	return j.criteria.Check(ctx, pass, acceptance.Input{
		Code: j.code, Facts: j.scan().marks(), Tests: j.scan().tests(), IsStub: stubs.Declared(j.scan().stubs()), Threshold: j.settings.Acceptance,
		Results: func() ([]toolchain.TestResult, string) {
			tested := j.tools.step(ctx, pass, testsID)
			return tested.tests(), tested.blocked()
		},
	})
}

func checkMigrations(ctx context.Context, pass *check.Pass, j *job) error {
	j.accountForOmissions(pass)
	return migrations.Check(ctx, pass, j.code, factsOf(j.scan(), func(file scanned) *migrations.Facts { return file.migrations }))
}

// isCode reports whether people wrote a file, in a language that the checks read.
func (s scanned) isCode() bool { return s.generator == "" && syntax.LanguageOf(s.path) != "" }
