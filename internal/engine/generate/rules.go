package generate

import "github.com/specreferee/referee/internal/check"

var (
	vagueVerbs = check.Rule{
		ID: "generate.vague-verbs", Severity: check.Warning,
		Summary: "More than 20% of a use case's requests have no clear verb, so its contract will not pass validation.",
	}
	unanchoredExtension = check.Rule{
		ID: "generate.extension-unanchored", Severity: check.Warning,
		Summary: "A failure is anchored to a step with no interaction, so the contract will not pass validation.",
	}
	repeatedID = check.Rule{
		ID: "generate.requirement-id-repeated", Severity: check.Warning,
		Summary: "A requirement has the id of an earlier one, and was not processed.",
	}
	staleFileEdited = check.Rule{
		ID: "generate.stale-file-edited", Severity: check.Warning,
		Summary: "A file that is no longer generated was edited, so it was not removed.",
	}
	lowConfidence = check.Rule{
		ID: "generate.low-confidence", Severity: check.Note,
		Summary: "An operation or status is a guess that a person should review.",
	}
	summaryKept = check.Rule{
		ID: "generate.summary-kept", Severity: check.Warning,
		Summary: "A summary had no digest to show that it was unedited, so a copy of it was kept.",
	}
	outOfDate = check.Rule{ID: "generate.out-of-date", Severity: check.Error, Summary: "A generated file differs from what its source now gives."}
)

// Rules lists every kind of finding that generation makes.
func Rules() []check.Rule {
	return []check.Rule{vagueVerbs, unanchoredExtension, repeatedID, staleFileEdited, summaryKept, lowConfidence, outOfDate}
}
