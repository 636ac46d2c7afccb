package step

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Proves reports whether steps can show anything: they expect something of the target, or say why they cannot.
func Proves(steps []*Step) bool {
	return slices.ContainsFunc(steps, func(step *Step) bool {
		return step.expectation != nil && !step.required && (!step.expectation.given || step.Names != nil) || step.blocks != ""
	})
}

var successWords = lazy.Regexp(
	`(?i)\b(?:ok|done|success\w*|succeeded|saved|created|updated|deleted|removed|added|completed?|finished|sent|submitted|` +
		`written|wrote|generated|exported|imported|uploaded|stored|thank\w*)\b`)

// TakesTheTargetsWord reports whether all that steps expect is the target's own text that it succeeded.
func TakesTheTargetsWord(steps []*Step) (onlyClaims bool) {
	for _, step := range steps {
		switch e := step.expectation; {
		case e == nil || e.code || step.required:
		case successWords().MatchString(e.Says):
			onlyClaims = true
		default:
			return false
		}
	}
	return onlyClaims
}
