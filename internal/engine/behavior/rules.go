package behavior

import "github.com/specreferee/referee/internal/check"

var (
	contradicted  = check.Rule{ID: "behavior.contradicted", Severity: check.Error, Summary: "The product does not do what a clause says."}
	fakeState     = check.Rule{ID: "behavior.probe-failed", Severity: check.Critical, Summary: "The product fails an anti-cheat probe."}
	provesNothing = check.Rule{ID: "behavior.no-expectation", Severity: check.Error, Summary: "A clause's steps expect nothing, or gave too little evidence."}
	ownWord       = check.Rule{ID: "behavior.own-word", Severity: check.Warning, Summary: "A clause's only evidence is the product's own text that it succeeded."}
	anyOutcome    = check.Rule{ID: "behavior.any-outcome", Severity: check.Warning, Summary: "A clause's steps accept success and failure alike."}
	misplaced     = check.Rule{ID: "behavior.misplaced", Severity: check.Note, Summary: "What reads as a clause stands where none is run."}
	noSteps       = check.Rule{ID: "behavior.no-steps", Severity: check.Note, Summary: "A clause is only prose, so it could not be run."}
	obstructed    = check.Rule{ID: "behavior.blocked", Severity: check.Note, Summary: "Access, a credential, a fixture, a browser or valid data is missing."}
	needsSource   = check.Rule{ID: "behavior.source-required", Severity: check.Note, Summary: "A step would read source files, diffs, tests or git history."}
	noClauses     = check.Rule{ID: "behavior.no-clauses", Severity: check.Note, Summary: "The contract has nothing to run."}
)

// Rules lists every rule that the engine reports by.
func Rules() []check.Rule {
	return []check.Rule{contradicted, fakeState, provesNothing, ownWord, anyOutcome, misplaced, noSteps, obstructed, needsSource, noClauses}
}
