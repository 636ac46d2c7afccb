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

// runner runs experiments within a budget. A helper on another server has one of its own.
type runner struct {
	Work
	lab  *lab.Lab
	pass *check.Pass
	// untouched holds how the fork's tests ended with nothing knocked out, by projects and by whether all ran.
	untouched map[string]*lab.Result
	// spent is the time of all experiments, and longest that of the longest which had no limit.
	spent, longest time.Duration
	// mayBeDisturbed says that a test has failed in a way that another worker's tests can cause.
	mayBeDisturbed bool
}

func newRunner(pass *check.Pass, in *lab.Lab, work Work) *runner {
	return &runner{Work: work, lab: in, pass: pass, untouched: map[string]*lab.Result{}}
}

// run keeps to the budget. A knock-out may loop for ever, so one that takes far longer than untouched code has timed out.
func (r *runner) run(ctx context.Context, experiment lab.Experiment) (lab.Result, error) {
	const slack = 10 * time.Second
	left := r.lab.Left(r.Budget - r.spent)
	if experiment.Limit = left; left <= 0 {
		return lab.Result{}, errOutOfBudget
	}
	isLimited := experiment.Files != nil && r.untouched[keyOf(experiment)] != nil
	if isLimited {
		experiment.Limit = min(left, 3*r.longest+slack)
	}
	experiment.IsPaced, experiment.IsKnockOut = experiment.Limit < left, experiment.Files != nil
	result := r.lab.Run(ctx, r.pass, experiment)
	if r.spent += result.Spent; !isLimited {
		r.longest = max(r.longest, result.Took)
	}
	if mayBeDisturbed(experiment, result) {
		if r.mayBeDisturbed = true; experiment.IsKnockOut {
			r.lab.Memory.Forget()
		}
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
func (r *runner) runUntouched(ctx context.Context, like lab.Experiment) (lab.Result, error) {
	if known := r.untouched[keyOf(like)]; known != nil {
		return *known, nil
	}
	experiment := lab.Experiment{Title: "testing the untouched copy", Projects: like.Projects}
	if like.Tests != nil {
		for _, order := range r.Orders {
			experiment.Tests = append(experiment.Tests, order.Nearby...)
		}
		experiment.Tests = append(experiment.Tests, like.Tests...)
	}
	result, err := r.run(ctx, experiment)
	if err == nil {
		r.untouched[keyOf(like)] = &result
	}
	return result, err
}

func hasPassed(test toolchain.TestResult) bool { return test.Status == toolchain.Passed }

// whyUnsound is empty for a run in which tests ran and none failed. A threshold of the project's may still have failed its command.
func whyUnsound(result lab.Result) string {
	switch failed := result.Failed(); {
	case failed != nil:
		return strings.TrimSuffix(failed[0].Name+" fails: "+firstLine(failed[0].Message), ": ")
	case result.Blocked != "":
		return result.Blocked
	case result.DoesNotBuild, !slices.ContainsFunc(result.Tests, hasPassed) && len(result.Problems) > 0:
		return firstLine(append(result.Problems, toolchain.Problem{Message: "it does not build"})[0].Message)
	case !slices.ContainsFunc(result.Tests, hasPassed):
		return "no test runs"
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return check.Excerpt(line, 200)
}

// try runs some tests on changed files, and then all tests if those noticed nothing.
func (r *runner) try(ctx context.Context, experiment lab.Experiment) (*trial, error) {
	untouched, err := r.runUntouched(ctx, experiment)
	why := whyUnsound(untouched)
	switch {
	case err != nil:
		return nil, err
	case why != "" && experiment.Tests == nil:
		return nil, fmt.Errorf("the tests pass here, and not in an untouched copy: %s", why)
	case why == "": // Otherwise the chosen tests need others to run before them.
		result, err := r.run(ctx, experiment)
		if found := judge(result, expectedOf(experiment, untouched)); err != nil || found.Outcome != unnoticed || experiment.Tests == nil {
			return found, err
		}
	}
	experiment.Title, experiment.Tests = experiment.Title+", with all tests", nil
	return r.try(ctx, experiment)
}

// tryAgain is try for a knock-out that an earlier run may have seen caught.
func (r *runner) tryAgain(ctx context.Context, experiment lab.Experiment) (*trial, error) {
	experiment.Limit = r.lab.Left(r.Budget - r.spent)
	failed, spent := r.lab.Reconfirm(ctx, r.pass, experiment)
	if r.spent += spent; failed != nil {
		return &trial{Outcome: caught, NoticedBy: failed}, nil
	}
	found, err := r.try(ctx, experiment)
	if err == nil && !r.mayBeDisturbed {
		r.lab.Noticed(ctx, experiment, found.NoticedBy, r.longest)
	}
	return found, err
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
		return &trial{Outcome: timedOut}
	case failed != nil:
		return &trial{Outcome: caught, NoticedBy: failed}
	case result.DoesNotBuild:
		return &trial{Outcome: doesNotBuild}
	case (result.Blocked != "" || result.HasFailure()) && slices.ContainsFunc(expected, isSilent):
		return &trial{Outcome: caught} // The run crashed.
	}
	return &trial{Outcome: unnoticed}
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
