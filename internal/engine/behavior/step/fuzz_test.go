package step_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// FuzzSteps reads and runs steps on any text, which must come back whole out of a template.
func FuzzSteps(f *testing.F) {
	for _, want := range []string{"holds", "fails", "blocked"} {
		for _, text := range expectations[want] {
			f.Add("expect "+text, document)
		}
	}
	f.Add(`put "{{random:3}}"; save n = out matches /(\w+)/; require {{n}} != 1; cleanup put {{n}}; maybe save a = $.a; restart`, `"\ {{a}}`)
	waits := regexp.MustCompile(`(?i)wait|within`)
	f.Fuzz(func(t *testing.T, steps, value string) {
		if waits.MatchString(steps) || !utf8.ValidString(value) {
			t.Skip()
		}
		steps = "put " + strings.ReplaceAll(step.Encode(value), "{{", "{ {") + "; " + steps
		outcome, _, _ := perform(t, steps)
		if again, _, _ := perform(t, steps); ending(again) != ending(outcome) {
			t.Fatalf("it %s, and then %s", ending(outcome), ending(again))
		}
		if ending(outcome) == "blocked" {
			if _, is := errors.AsType[*step.Obstacle](outcome.Err); !is {
				t.Fatalf("it broke down: %v", outcome.Err)
			}
		}
		inside, outside := step.InJSON(`["`, value), step.InJSON(`["a\"", `, value)
		if got, ok := step.Decode(`["` + inside + `", ` + outside + `]`); !ok || !step.Equal(got, []any{value, value}) {
			t.Errorf("%q came back as %q", value, got)
		}
	})
}
