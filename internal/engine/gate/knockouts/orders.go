package knockouts

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Work is the knock-outs of a change as plain data, so that another server can try them.
type Work struct {
	Budget time.Duration
	Orders []Order
	// Texts holds the files of the orders, by path.
	Texts map[string]string
	// IsDeclared holds the results that are of declared tests, and not of a file that failed to load.
	IsDeclared map[[3]string]bool
	// Passed counts the tests that passed in each project's own run.
	Passed map[string]int
}

// Order says how to knock out one function.
type Order struct {
	Name, Path string
	// At is the offset at which one of Returns, or Throw, goes into the file. There is a return for each constant.
	At                 int
	Constants, Returns []string
	Throw              string
	Projects           []string
	// Nearby holds the tests to try first.
	Nearby []toolchain.TestResult
	// IsCovered says that the function ran under coverage.
	IsCovered bool
}

// answer is what came of an order. Thrown is nil where the tests noticed every constant.
type answer struct {
	Trials []*trial
	Thrown *trial
}

func (e *experimenter) knockOutAll(ctx context.Context, subjects []*subject) {
	e.Texts, e.IsDeclared, e.Passed = map[string]string{}, map[[3]string]bool{}, map[string]int{}
	for _, test := range lists.Filter(e.Results, hasPassed) {
		e.Passed[test.Project]++
	}
	for name := range e.declared {
		e.IsDeclared[name] = true
	}
	for _, s := range subjects {
		projects := e.ProjectsFor(s.File.Path)
		e.Texts[s.File.Path], e.Orders = s.File.Text, append(e.Orders, Order{
			Name: s.FullName(), Path: s.File.Path, At: s.Plan.At, Throw: s.Plan.Throw,
			Constants: s.Plan.Constants, Returns: lists.Map(s.Plan.Constants, s.Plan.Return),
			Projects: projects, Nearby: e.testsNear(s.Function, projects), IsCovered: e.coverageOf(s.Function) == ran,
		})
	}
	shared := e.share(ctx)
	for i, s := range subjects {
		found, isDone := shared[i]
		if !isDone {
			found, s.err = e.carryOut(ctx, e.Orders[i])
		}
		s.learn(found, e.Orders[i].IsCovered)
	}
}

func (r *runner) carryOut(ctx context.Context, order Order) (found answer, err error) {
	text, tests := r.Texts[order.Path], slices.Clip(order.Nearby)
	with := func(title, content string) lab.Experiment {
		files := lab.Files{order.Path: []byte(content)}
		return lab.Experiment{Title: order.Name + " " + title, Files: files, Projects: order.Projects, Tests: tests}
	}
	for i, constant := range order.Constants {
		tried, err := r.tryAgain(ctx, with(describe(constant), text[:order.At]+order.Returns[i]+text[order.At:]))
		if err != nil {
			return found, err
		}
		const mostAdded = 5
		noticers := lists.Filter(tried.NoticedBy, func(test toolchain.TestResult) bool { return r.IsDeclared[nameOf(test)] })
		tried.Constant, found.Trials, tests = constant, append(found.Trials, tried), append(tests, noticers[:min(len(noticers), mostAdded)]...)
	}
	if trialThat(found.Trials, unnoticed) == nil && trialThat(found.Trials, caught, timedOut) != nil {
		return found, nil
	}
	if found.Thrown, err = r.try(ctx, with("throws", text[:order.At]+order.Throw+text[order.At:])); err != nil {
		return answer{Trials: found.Trials}, err
	}
	if found.Thrown.Outcome != unnoticed || !order.IsCovered {
		return found, nil
	}
	// It ran, and no test felt its error. A caller may swallow that, or the tests may load the code from elsewhere, such as an installed copy.
	cutOut, err := r.try(ctx, with("is cut out", ") this is no code (\n"))
	if err == nil && cutOut.Outcome == unnoticed {
		err = errors.New("in a copy of the repository, the tests do not load the copy's " + order.Path)
	}
	return found, err
}

func (s *subject) learn(found answer, isCovered bool) {
	if s.trials = found.Trials; found.Thrown == nil {
		return
	}
	s.runBy = found.Thrown.NoticedBy
	switch isFelt := found.Thrown.Outcome != unnoticed; {
	case !isFelt && !isCovered:
		s.isIdle = true
	case s.trialThat(unnoticed) != nil:
	case isFelt && s.Plan.IsConstructor:
		s.excuse = "it is a constructor that tests run"
	default:
		s.doubt = "no constant of its type builds"
	}
}
