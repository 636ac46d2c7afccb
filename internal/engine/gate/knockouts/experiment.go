package knockouts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var errOutOfBudget = errors.New("out of budget")

type experimenter struct {
	Input
	*testIndex
	pass *check.Pass
	// nearby holds the tests that are tried first for each function.
	nearby map[*subject][]toolchain.TestResult
	// untouched holds how the fork's tests ended with nothing knocked out, by projects and by whether all ran.
	untouched map[string]*lab.Result
	// spent is the time of all experiments, and longest that of the longest which had no limit.
	spent, longest time.Duration
}

func newExperimenter(pass *check.Pass, in Input) *experimenter {
	return &experimenter{
		Input: in, testIndex: newTestIndex(in), pass: pass,
		nearby: map[*subject][]toolchain.TestResult{}, untouched: map[string]*lab.Result{},
	}
}

func (e *experimenter) prepare(subjects []*subject) {
	for _, s := range subjects {
		e.nearby[s] = e.testsNear(s.Function, e.ProjectsFor(s.File.Path))
	}
}

// run keeps to the budget. A knock-out may loop for ever, so one that takes far longer than untouched code has timed out.
func (e *experimenter) run(ctx context.Context, experiment lab.Experiment) (lab.Result, error) {
	const slack = 10 * time.Second
	left := e.Budget - e.spent
	if experiment.Limit = left; left <= 0 {
		return lab.Result{}, errOutOfBudget
	}
	isLimited := experiment.Files != nil && e.untouched[keyOf(experiment)] != nil
	if isLimited {
		experiment.Limit = min(left, 3*e.longest+slack)
	}
	result := e.Lab.Run(ctx, e.pass, experiment)
	if e.spent += result.Took; !isLimited {
		e.longest = max(e.longest, result.Took)
	}
	if result.TimedOut && experiment.Limit == left {
		return result, errOutOfBudget
	}
	return result, cmp.Or(result.Err, ctx.Err())
}

func keyOf(experiment lab.Experiment) string {
	return fmt.Sprint(experiment.Projects, experiment.Tests == nil)
}

// runUntouched runs, once, all the tests of some projects or all that are near some function.
func (e *experimenter) runUntouched(ctx context.Context, like lab.Experiment) (lab.Result, error) {
	if known := e.untouched[keyOf(like)]; known != nil {
		return *known, nil
	}
	experiment := lab.Experiment{Title: "testing the untouched copy", Projects: like.Projects}
	if like.Tests != nil {
		for _, tests := range e.nearby {
			experiment.Tests = append(experiment.Tests, tests...)
		}
		experiment.Tests = append(experiment.Tests, like.Tests...)
	}
	result, err := e.run(ctx, experiment)
	if err == nil {
		e.untouched[keyOf(like)] = &result
	}
	return result, err
}

// whyUnsound is empty for a run in which tests ran and none failed. A threshold of the project's may still have failed its command.
func whyUnsound(result lab.Result) string {
	passed := func(test toolchain.TestResult) bool { return test.Status == toolchain.Passed }
	switch failed := result.Failed(); {
	case failed != nil:
		return strings.TrimSuffix(failed[0].Name+" fails: "+firstLine(failed[0].Message), ": ")
	case result.Blocked != "":
		return result.Blocked
	case result.DoesNotBuild, !slices.ContainsFunc(result.Tests, passed) && len(result.Problems) > 0:
		return firstLine(append(result.Problems, toolchain.Problem{Message: "it does not build"})[0].Message)
	case !slices.ContainsFunc(result.Tests, passed):
		return "no test runs"
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return check.Excerpt(line, 200)
}

// try runs some tests on changed files, and then all tests if those noticed nothing.
func (e *experimenter) try(ctx context.Context, experiment lab.Experiment) (*trial, error) {
	untouched, err := e.runUntouched(ctx, experiment)
	why := whyUnsound(untouched)
	switch {
	case err != nil:
		return nil, err
	case why != "" && experiment.Tests == nil:
		return nil, fmt.Errorf("the tests pass here, and not in an untouched copy: %s", why)
	case why == "": // Otherwise the chosen tests need others to run before them.
		result, err := e.run(ctx, experiment)
		if found := judge(result, expectedOf(experiment, untouched)); err != nil || found.outcome != unnoticed || experiment.Tests == nil {
			return found, err
		}
	}
	experiment.Title, experiment.Tests = experiment.Title+", with all tests", nil
	return e.try(ctx, experiment)
}

// expectedOf gives the tests that an experiment must hear from.
func expectedOf(experiment lab.Experiment, untouched lab.Result) []toolchain.TestResult {
	if experiment.Tests == nil {
		return untouched.Tests
	}
	return experiment.Tests
}

// judge goes by the tests. That their command fails says little, since a threshold of coverage or size may be the cause.
func judge(result lab.Result, expected []toolchain.TestResult) *trial {
	reported := lists.Set(lists.Map(result.Tests, nameOf))
	isSilent := func(test toolchain.TestResult) bool {
		return test.Status != toolchain.Skipped && !reported[nameOf(test)]
	}
	switch failed := result.Failed(); {
	case result.TimedOut:
		return &trial{outcome: timedOut}
	case failed != nil:
		return &trial{outcome: caught, noticedBy: failed}
	case result.DoesNotBuild:
		return &trial{outcome: doesNotBuild}
	case (result.Blocked != "" || result.HasFailure()) && slices.ContainsFunc(expected, isSilent):
		return &trial{outcome: caught} // The run crashed.
	}
	return &trial{outcome: unnoticed}
}

// insert gives the files of some functions, with code put in before their bodies.
func insert(functions []*edits.Function, code func(*edits.Function) string) lab.Files {
	files := lab.Files{}
	for _, f := range slices.SortedStableFunc(slices.Values(functions), func(a, b *edits.Function) int { return b.Plan.At - a.Plan.At }) {
		if files[f.File.Path] == nil {
			files[f.File.Path] = []byte(f.File.Text)
		}
		files[f.File.Path] = slices.Insert(files[f.File.Path], f.Plan.At, []byte(code(f))...)
	}
	return files
}

func throwing(functions ...*edits.Function) lab.Files {
	return insert(functions, func(f *edits.Function) string { return f.Plan.Throw })
}

func returning(function *edits.Function, constant string) lab.Files {
	return insert([]*edits.Function{function}, func(f *edits.Function) string { return f.Plan.Return(constant) })
}

func (e *experimenter) on(s *subject, title string, files lab.Files) lab.Experiment {
	return lab.Experiment{Title: s.FullName() + " " + title, Files: files, Projects: e.ProjectsFor(s.File.Path), Tests: e.nearby[s]}
}

func (e *experimenter) knockOut(ctx context.Context, s *subject) error {
	for _, constant := range s.Plan.Constants {
		found, err := e.try(ctx, e.on(s, describe(constant), returning(s.Function, constant)))
		if err != nil {
			return err
		}
		found.constant, s.trials = constant, append(s.trials, found)
		e.nearby[s] = append(e.nearby[s], e.ranBefore(found.noticedBy)...)
	}
	if s.trialThat(unnoticed) == nil && s.trialThat(caught, timedOut) != nil {
		return nil
	}
	thrown, err := e.try(ctx, e.on(s, "throws", throwing(s.Function)))
	if err != nil {
		return err
	}
	s.runBy = thrown.noticedBy
	switch wasTried := s.trialThat(unnoticed) != nil; {
	case thrown.outcome == unnoticed && e.coverageOf(s.Function) == ran:
		if !wasTried {
			s.doubt = "no constant of its type builds"
		}
		return e.checkThatTestsUse(ctx, s)
	case thrown.outcome == unnoticed:
		s.isIdle = true
	case !wasTried && s.Plan.IsConstructor:
		s.excuse = "it is a constructor that tests run"
	case !wasTried:
		s.doubt = "no constant of its type builds"
	}
	return nil
}

// checkThatTestsUse is for a function that ran under coverage, and whose error no test felt. A caller may swallow it,
// or the tests may load the code from elsewhere, such as an installed copy.
func (e *experimenter) checkThatTestsUse(ctx context.Context, s *subject) error {
	found, err := e.try(ctx, e.on(s, "is cut out", lab.Files{s.File.Path: []byte(") this is no code (\n")}))
	if err == nil && found.outcome == unnoticed {
		return errors.New("in a copy of the repository, the tests do not load the copy's " + s.File.Path)
	}
	return err
}
