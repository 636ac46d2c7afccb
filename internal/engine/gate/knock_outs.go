package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/stubs"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/engine/gate/knockouts"
)

var knockOutsCheck = check.Check[*job]{
	Step: "10", ID: knockOutsID, Title: "Knock-outs", Run: checkKnockOuts,
	Needs: []string{buildID, testsID}, Facts: []check.Fact{facts.Stubs, mentionFacts}, Waivable: true,
}

func checkKnockOuts(ctx context.Context, pass *check.Pass, j *job) error {
	functions := j.changedFunctions(pass)
	if functions == nil {
		pass.Skip("the change adds or edits no function")
		return nil
	}
	tested := j.tools.step(ctx, pass, testsID)
	if obstacle := tested.obstacle(); obstacle != "" {
		pass.Block("%s", obstacle)
		return nil
	}
	j.knockOuts = knockouts.Check(ctx, pass, knockouts.Input{
		Lab: j.lab, Budget: j.settings.Budget, Functions: functions, Edits: j.edits(), Mentions: mentionFacts.All(j.facts),
		Results: tested.tests(), Coverage: j.coveredFiles(tested), ProjectsFor: tested.projectsFor, Post: j.post,
		PassedAtBase: func(test toolchain.TestResult) bool {
			return !slices.ContainsFunc(j.baseResults(ctx, pass).Failed(), func(old toolchain.TestResult) bool {
				return old.Name == test.Name && old.Suite == test.Suite
			})
		},
		SmokeFailsBy: func(files lab.Files, words string) bool { return j.smokeFailsBy(ctx, pass, files, words) },
	})
	return ctx.Err()
}

// obstacle says why a run of the tests cannot be the start of an experiment.
func (all outcomes) obstacle() string {
	if slices.ContainsFunc(all, outcome.HasFailure) {
		return "tests failed first"
	}
	return all.blocked()
}

// changedFunctions gives those of the product. It leaves a stub to the check that has found it to be one.
func (j *job) changedFunctions(pass *check.Pass) (functions []*edits.Function) {
	support, isStub := stubs.Support(facts.Stubs.All(j.facts)), stubs.Declared(facts.Stubs.All(j.facts))
	for _, file := range j.inScope() {
		if !file.IsTest && !support[file.Path] && file.Generator == "" && !stubs.IsNamedAsSupport(file.Path) {
			blockIfUnparsed(pass, file)
		}
	}
	for _, version := range j.edits().After {
		for _, function := range version.Functions {
			isNewStub := j.chosen[stubBodiesCheck.ID] && isStub(version.Path, function.Line)
			if function.IsChanged() && !function.InTest && !support[version.Path] && !isNewStub {
				functions = append(functions, function)
			}
		}
	}
	return functions
}

// smokeFailsBy reports whether the smoke check passes, and with some files replaced fails with the given words.
func (j *job) smokeFailsBy(ctx context.Context, pass *check.Pass, files lab.Files, words string) (fails bool) {
	passed := func(o outcome) bool { return o.Skipped == "" && o.Blocked == "" && !o.HasFailure() }
	if !j.chosen[smokeID] || !slices.ContainsFunc(j.tools.step(ctx, pass, smokeID), passed) {
		return j.settings.isApart // An app may well not start without its credentials, which is no fault of its main.
	}
	_ = j.lab.With(ctx, files, func(fork *codebase.Codebase) { // What cannot be tried excuses nothing.
		fails = slices.ContainsFunc(j.toolsIn(fork).unbuilt(ctx, pass, smokeID), func(o outcome) bool {
			return o.HasFailure() && strings.Contains(fmt.Sprint(o.Output, o.Problems), words)
		})
	})
	return fails
}
