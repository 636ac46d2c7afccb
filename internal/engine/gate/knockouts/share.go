package knockouts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/lab"
)

// share carries out orders with whatever help comes, and gives the answers that count, by order.
func (e *experimenter) share(ctx context.Context) map[int]answer {
	board := e.Post(ctx, e.Work)
	if board == nil {
		return nil
	}
	spent := e.spent
	_ = e.workOn(ctx, board, false) // An order that fails is tried again alone, and its error is reported then.
	results, helpers := board.Close(ctx)
	if helpers > 0 && results == nil {
		e.pass.Progress("the tests may disturb each other when they run side by side, so this worker starts over alone")
		e.spent = spent
		clear(e.untouched)
		e.lab.Memory.Forget()
	} else if helpers > 0 {
		e.pass.Progress("%s joined in", check.Count(helpers, "other worker"))
	}
	answers := map[int]answer{}
	for piece, result := range results {
		if found := (answer{}); json.Unmarshal(result, &found) == nil {
			answers[piece] = found
		}
	}
	return answers
}

// Help carries out orders from another worker's board, in a lab with the same code.
func Help(ctx context.Context, pass *check.Pass, in *lab.Lab, work Work, board crew.Board) error {
	// With a loopback of their own, its tests can neither take another worker's port nor talk to that worker's server.
	if offline, isPossible := contain.Offline(ctx); isPossible {
		if r := newRunner(pass, in, work); r.passesAsForLead(offline) {
			return r.workOn(offline, board, true)
		}
	}
	// The controls of workOn can miss a clash, so only an operator who has turned containment off runs that risk.
	if contain.IsConfined(ctx) {
		return errors.New("the tests cannot run here without the machine's network, where they could clash with another worker's")
	}
	return newRunner(pass, in, work).workOn(ctx, board, true)
}

// passesAsForLead counts the tests that pass on untouched code, since one that lacks its database may only skip itself.
func (r *runner) passesAsForLead(ctx context.Context) bool {
	for _, order := range r.Orders {
		result, err := r.runUntouched(ctx, lab.Experiment{Projects: order.Projects})
		missing := -len(lists.Filter(result.Tests, hasPassed))
		for _, project := range order.Projects {
			missing += r.Passed[project]
		}
		if err != nil || whyUnsound(result) != "" || missing > 0 {
			return false
		}
	}
	return true
}

var errDisturbed = errors.New("the tests may disturb each other when they run side by side")

// workOn takes orders until none is left or one fails. A test that another worker's test makes fail would seem to
// notice a knock-out, so a helper tests untouched code again now and then, and any sign of that spoils the board.
func (r *runner) workOn(ctx context.Context, board crew.Board, isHelper bool) error {
	const ordersPerControl = 10
	for done := 1; ; done++ {
		piece, isLeft := board.Take(ctx)
		if !isLeft {
			return nil
		}
		order := r.Orders[piece]
		found, err := r.carryOut(ctx, order)
		if isHelper && err == nil && done%ordersPerControl == 0 {
			_, err = r.run(ctx, lab.Experiment{Title: "testing the untouched copy again", Projects: order.Projects, Tests: order.Nearby})
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case r.mayBeDisturbed:
			board.Spoil(ctx)
			return errDisturbed
		case err != nil:
			return err
		case !found.hasTimedOut(): // A slow or crowded machine is no reason for a knock-out to count as noticed.
			result, _ := json.Marshal(found) // It is plain data.
			board.Give(ctx, piece, result)
		}
	}
}

func (a answer) hasTimedOut() bool {
	return trialThat(a.Trials, timedOut) != nil || a.Thrown != nil && a.Thrown.Outcome == timedOut
}

var portIsTaken = lazy.Regexp(`(?i)address (?:already )?in use|EADDRINUSE|AddrInUse|BindException|port \d+ (?:is|was) already in use`)

func mayBeDisturbed(experiment lab.Experiment, result lab.Result) bool {
	hasFailed := result.Failed() != nil
	if hasFailed && experiment.Files == nil {
		return true
	}
	return (hasFailed || result.HasFailure()) && portIsTaken().MatchString(fmt.Sprint(result.Output, result.Problems, result.Failed()))
}
