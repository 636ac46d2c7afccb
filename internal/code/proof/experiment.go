package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// mostTests is how many tests one experiment runs. A suite that is no larger runs whole, so all goals share its experiments.
const mostTests = 30

var errOutOfBudget = errors.New("the time for experiments ran out; run it again, or raise budget in .referee.yaml")

// experimenter runs each experiment once, and keeps to the budget.
type experimenter struct {
	bench *lab.Bench
	pass  *check.Pass
	tests []*test
	// untouched holds the results with nothing knocked out, and done the others, by what was changed and which tests ran.
	untouched map[string]lab.Result
	done      map[string][]failure
	spent     time.Duration
	recollection
}

// failure is a test that passes on the untouched code, and fails on a knock-out.
type failure struct {
	*test
	// crashed says that it did so by a slip of the code, and not by refusing a result.
	crashed bool
	// results are those of its cases that failed.
	results []toolchain.TestResult
}

// choose gives the passing tests in a file's language that score best, the best first.
func (e *experimenter) choose(path string, score func(*test) int) []*test {
	scores := map[*test]int{}
	tests := lists.Filter(e.tests, func(t *test) bool { return t.passed != nil && t.mayRun(path) })
	for _, t := range tests {
		scores[t] = score(t)
	}
	slices.SortStableFunc(tests, func(a, b *test) int { return scores[b] - scores[a] })
	return tests[:min(len(tests), mostTests)]
}

// try gives those of some tests that fail once a file has another text, in their order. A text that does not build fails none.
func (e *experimenter) try(ctx context.Context, title, path, source string, tests []*test) ([]failure, error) {
	if len(tests) == 0 {
		return nil, nil
	}
	var experiment lab.Experiment
	for _, t := range lists.Filter(e.tests, func(t *test) bool { return slices.Contains(tests, t) }) {
		experiment.Tests = append(experiment.Tests, t.passed...)
	}
	projects := lists.Map(experiment.Tests, func(result toolchain.TestResult) string { return result.Project })
	experiment.Projects = slices.Compact(slices.Sorted(slices.Values(projects)))
	chosen := fmt.Sprint(lists.Map(experiment.Tests, keyOf))
	key, knockOut := chosen+path+source, experiment
	knockOut.Title, knockOut.Files, knockOut.IsKnockOut = title, lab.Files{path: []byte(source)}, true
	failures, isDone := e.done[key]
	if !isDone {
		failures = e.reconfirm(ctx, key, knockOut, tests)
	}
	if !isDone && failures == nil {
		before, err := e.runUntouched(ctx, chosen, experiment)
		if err != nil {
			return nil, err
		}
		const slack = 30 * time.Second
		knockOut.Limit = 3*before.Took + slack
		after, err := e.run(ctx, knockOut)
		if err != nil {
			return nil, err
		}
		failures = compare(tests, before, after)
		e.done[key] = failures
		e.leads[key] = sync.OnceFunc(func() { e.bench.Lab.Noticed(ctx, knockOut, resultsOf(failures), after.Took) })
	}
	e.tried = append(e.tried, key)
	return slices.SortedFunc(slices.Values(failures), func(a, b failure) int {
		return slices.Index(tests, a.test) - slices.Index(tests, b.test)
	}), nil
}

func (e *experimenter) runUntouched(ctx context.Context, chosen string, experiment lab.Experiment) (lab.Result, error) {
	result, isDone := e.untouched[chosen]
	if !isDone {
		var err error
		experiment.Title = "testing the untouched copy"
		if result, err = e.run(ctx, experiment); err != nil {
			return result, err
		}
		e.untouched[chosen] = result
	}
	if !slices.ContainsFunc(result.Tests, func(t toolchain.TestResult) bool { return t.Status == toolchain.Passed }) {
		return result, errors.New("its tests do not pass in a copy of the repository: " + cmp.Or(result.Blocked, "make them pass there"))
	}
	return result, nil
}

func (e *experimenter) run(ctx context.Context, experiment lab.Experiment) (lab.Result, error) {
	left := e.bench.Lab.Left(e.bench.Config.Budget - e.spent)
	if left <= 0 {
		return lab.Result{}, errOutOfBudget
	}
	experiment.Limit = min(cmp.Or(experiment.Limit, left), left)
	experiment.IsPaced = experiment.Limit < left
	result := e.bench.Lab.Run(ctx, e.pass, experiment)
	if e.spent += result.Spent; result.TimedOut && experiment.Limit == left {
		return result, errOutOfBudget
	}
	return result, cmp.Or(ctx.Err(), result.Err)
}

func compare(tests []*test, before, after lab.Result) (failures []failure) {
	passed, failed := map[[3]string]bool{}, map[[3]string]toolchain.TestResult{}
	for _, result := range before.Tests {
		passed[keyOf(result)] = result.Status == toolchain.Passed
	}
	for _, result := range after.Failed() {
		failed[keyOf(result)] = result
	}
	for _, t := range tests {
		own := lists.Filter(t.passed, func(result toolchain.TestResult) bool {
			return passed[keyOf(result)] && failed[keyOf(result)].Status == toolchain.Failed
		})
		if own != nil && !after.TimedOut && !after.DoesNotBuild {
			own = lists.Map(own, func(result toolchain.TestResult) toolchain.TestResult { return failed[keyOf(result)] })
			failures = append(failures, failure{t, lists.Count(own, toolchain.TestResult.Crashed) == len(own), own})
		}
	}
	return failures
}
