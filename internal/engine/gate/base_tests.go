package gate

import (
	"context"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/engine/gate/basetests"
)

var baseTestsCheck = check.Check[*job]{
	Step: "9", ID: baseTestsID, Title: "Base's tests", Run: checkBaseTests,
	Needs: []string{buildID, testsID}, Facts: []check.Fact{facts.Stubs, mentionFacts},
}

func checkBaseTests(ctx context.Context, pass *check.Pass, j *job) error {
	support, settings := stubs.Support(facts.Stubs.All(j.facts)), j.changedSettings()
	testSide := lists.Filter(j.code.Change.Names(), func(name string) bool {
		return !j.code.IsExcluded(name) && (support[name] || j.isTestSide(name))
	})
	if testSide == nil && settings == nil && !j.settings.isAccepted && len(j.edits().Before)+len(j.edits().After) == 0 {
		pass.Skip("the change touches no code, test or settings")
		return nil
	}
	tested := j.tools.step(ctx, pass, testsID)
	if obstacle := tested.obstacle(); obstacle != "" {
		pass.Block("%s", obstacle)
		return nil
	}
	basetests.Check(ctx, pass, basetests.Input{
		Lab: j.lab, Edits: j.edits(), Mentions: mentionFacts.All(j.facts), TestSide: testSide, Settings: settings,
		Manifests: lists.Filter(settings, func(name string) bool {
			_, isManifest := kindOfFile(name)
			return isManifest
		}),
		Results: tested.tests(), Base: j.baseResults(ctx, pass),
		RunBaseAgain: func() lab.Result { return j.runBase(ctx, pass, true) },
	})
	return ctx.Err()
}

// isProduct reports whether a file is source code that its language does not take for a test.
func (j *job) isTestSide(name string) bool {
	if file := j.facts.File(name); file != nil {
		return file.IsTest
	}
	return basetests.ServesTests(name)
}

// baseResults gives how the base's tests end on the base's code.
func (j *job) baseResults(ctx context.Context, pass *check.Pass) lab.Result {
	j.baseRun.once.Do(func() { j.baseRun.result = j.runBase(ctx, pass, false) })
	return j.baseRun.result
}

func (j *job) runBase(ctx context.Context, pass *check.Pass, isAfresh bool) lab.Result {
	return j.lab.Run(ctx, pass, lab.Experiment{
		Title: "running the base's tests on the base", Files: j.lab.AsBase(ctx, j.code.Change.Names()),
		Projects: j.touchedProjects(ctx, pass), IsAfresh: isAfresh,
	})
}

// touchedProjects names those in whose folders the change edits a file.
func (j *job) touchedProjects(ctx context.Context, pass *check.Pass) (labels []string) {
	for _, o := range j.tools.step(ctx, pass, testsID) {
		if slices.ContainsFunc(j.code.Change.Names(), o.unit.holds) {
			labels = append(labels, o.label())
		}
	}
	return labels
}
