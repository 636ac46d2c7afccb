package proof

import (
	"context"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// recollection lets a goal that an earlier run has shown be shown again by only the tests that did so.
type recollection struct {
	// reconfirmed holds the knock-outs that were tried that way, by the keys of done.
	reconfirmed map[string][]failure
	// leads holds, for each whole experiment, what tells the lab which tests noticed it.
	leads map[string]func()
	// These are of the present goal.
	mayReconfirm, hasReconfirmed bool
	tried                        []string
}

// proveAgain takes the short way only to a goal that is shown. Where it does not lead there, another test may.
func (p *prover) proveAgain(ctx context.Context, goal *Goal) *Result {
	p.mayReconfirm, p.hasReconfirmed, p.tried = true, false, nil
	r := p.prove(ctx, goal)
	if !r.Shown && p.hasReconfirmed {
		p.mayReconfirm = false
		r = p.prove(ctx, goal)
	}
	for _, key := range p.tried {
		if tell := p.leads[key]; r.Shown && tell != nil {
			tell()
		}
	}
	return r
}

// reconfirm gives the tests that noticed a knock-out in an earlier run, if they all still do.
func (e *experimenter) reconfirm(ctx context.Context, key string, knockOut lab.Experiment, tests []*test) []failure {
	if !e.mayReconfirm {
		return nil
	}
	failures, isTried := e.reconfirmed[key]
	if !isTried {
		knockOut.Limit = e.bench.Lab.Left(e.bench.Config.Budget - e.spent)
		failed, spent := e.bench.Lab.Reconfirm(ctx, e.pass, knockOut)
		passed := lab.Result{Outcome: toolchain.Outcome{Tests: knockOut.Tests}}
		failures = compare(tests, passed, lab.Result{Outcome: toolchain.Outcome{Tests: failed}})
		e.reconfirmed[key], e.spent = failures, e.spent+spent
	}
	e.hasReconfirmed = e.hasReconfirmed || failures != nil
	return failures
}

func resultsOf(failures []failure) []toolchain.TestResult {
	return lists.FlatMap(failures, func(f failure) []toolchain.TestResult { return f.results })
}
