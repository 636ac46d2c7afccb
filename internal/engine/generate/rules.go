package generate

import "github.com/specreferee/referee/internal/check"

var lowConfidence = rules.Note("generate.low-confidence", "An operation or status is a guess that a person should review.",
	"The source did not settle the choice. Review it, and then reword the source or pin the right answer.")

var rules check.RuleSet

// Rules lists every kind of finding that generation makes.
func Rules() []check.Rule { return rules }
