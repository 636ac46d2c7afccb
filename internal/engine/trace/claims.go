package trace

import (
	"fmt"

	"github.com/specreferee/referee/internal/check"
)

var claimOnly = rules.Warning("trace.claim-only", "A requirement is done only by the word of an id.",
	"A test that names a rule may not try it. Run `referee check`, which finds out, or give a behavior report made with `--source`.")

// reportClaims marks each row that would be done, though nothing was seen to do what it asks.
// The probes of an operation show only that the operation works, which is enough for a requirement that asks no more.
func (j *job) reportClaims(pass *check.Pass) {
	for _, r := range j.rows {
		isSeen := r.wasTried || r.Behavior.GetState() == holds && (r.tie.IsPlain || r.asked.Interaction != nil)
		if r.ClaimOnly = r.state() == holds && !isSeen; r.GetClaimOnly() {
			pass.Report(claimOnly, r.finding(r.GetLocation(),
				fmt.Sprintf("%s rests on a claim: a test names it, and nothing was seen to try its rule.", r.GetId()), "Run `referee check`."))
		}
	}
}
