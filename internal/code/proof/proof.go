package proof

import (
	"cmp"
	"context"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
)

// Facts are those that Run reads.
var Facts = []check.Fact{facts.Tests, facts.Stubs}

// Run gives a result for every goal. It fails only if it is cancelled.
func Run(ctx context.Context, _ *check.Pass, in Input) (map[*Goal]*Result, error) {
	results := map[*Goal]*Result{}
	for _, goal := range in.Goals {
		results[goal] = &Result{Gap: cmp.Or(in.Bench.Obstacle, "no experiment was tried")}
	}
	return results, ctx.Err()
}
