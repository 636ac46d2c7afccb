package gate

import (
	"context"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/parity"
)

var parityCheck = check.Check[*job]{
	Step: "6c", ID: "contract-parity", Title: "Contract parity", Run: checkParity,
	Facts: []check.Fact{facts.Routes}, Waivable: true, KnowsOldDebt: true,
}

func checkParity(ctx context.Context, pass *check.Pass, j *job) error {
	// With a part of the code unread, a route might be missed and a right call failed.
	if j.accountForOmissions(pass); j.blockOnUnreadable(pass, func(file *facts.File) bool { return file.MayHideRoutes }) {
		return nil
	}
	var witness parity.Witness
	if j.chosen[smokeID] { // It loads the application anyway.
		witness = routeWitness{j.tools, pass}
	}
	return parity.Check(ctx, pass, j.code, facts.Routes.All(j.facts), j.parityWaivers(pass), witness)
}

// parityWaivers finds the comments that leave out what parity could not judge, and reports each that is used.
func (j *job) parityWaivers(pass *check.Pass) parity.Waivers {
	reasons := map[string]string{}
	return func(path string) string {
		if reason, isKnown := reasons[path]; isKnown {
			return reason
		}
		reasons[path] = j.waivesUnread(pass, path, parity.UnreadWaiver)
		return reasons[path]
	}
}
