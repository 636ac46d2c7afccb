package text_test

import (
	"testing"

	"github.com/specreferee/referee/internal/base/text"
)

func TestFoldJoinsTheSpellingsOfAName(t *testing.T) {
	for _, name := range []string{"duéDate", "dué_date", "DUÉ-DATE", "dué\u00a0date"} {
		if got := text.Fold(name); got != "duédate" {
			t.Errorf("%q gives %q", name, got)
		}
	}
}

func TestEachComparisonLooksAtItsOwnPlace(t *testing.T) {
	for part, want := range map[string][4]bool{
		"loans": {true, true, true, true}, "lo": {false, true, true, false}, "oa": {false, true, false, false},
		"ns": {false, true, false, true}, "x": {},
	} {
		got := [4]bool{
			text.OneOf("loans", "?", part), text.ContainsAny("loans", "?", part),
			text.HasAnyPrefix("loans", "?", part), text.HasAnySuffix("loans", "?", part),
		}
		if got != want {
			t.Errorf("%q: got %v", part, got)
		}
	}
}
