package yamltree_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/yamltree"
)

const clean = "# Orders\nmode: pro\nrules:\n  - id: FR-1\n    note: 備考：あり\n  - id: FR-2\nlimits:\n  lines: 300\n"

var slips = []struct {
	name, from, to, cause string
	isMended              bool
}{
	{"tabs", "  ", "\t", "indented with a tab", true},
	{"a tab among spaces", "  lines", "\tlines", "line 8 is indented with a tab", false},
	{"non-breaking spaces", " ", "\u00a0", "non-breaking", true},
	{"a non-breaking indent", "  lines", "\u00a0\u00a0lines", "non-breaking", true},
	{"a wide space after a colon", "mode: ", "mode:\u3000", "line 2 has a non-breaking or wide space", true},
	{"full-width colons", ": ", "：", "line 2 has a full-width colon", true},
	{"a full-width colon", "limits:", "limits：", "line 7 has a full-width colon", true},
	{"stars", "- ", "* ", "line 4 has a bullet", false},
	{"dots", "- ", "• ", "line 4 has a bullet", false},
	{"a title", "# Orders", "Orders", "line 1 has no key", false},
	{"a title above dashes", "# Orders", "Orders\n\n---", "line 1 has no key", false},
	{"a fence", "# Orders", "```yaml", "line 1 is a Markdown fence", false},
	{"a comment from code", "# Orders", "// Orders", "line 1 is a // comment", false},
}

func TestARefusalNamesTheSlip(t *testing.T) {
	for _, slip := range slips {
		if _, err := yamltree.Parse(t.Context(), "f", strings.ReplaceAll(clean, slip.from, slip.to)); err == nil ||
			!strings.Contains(err.Error(), slip.cause) {
			t.Errorf("%s: got %v", slip.name, err)
		}
	}
	if _, err := yamltree.Parse(t.Context(), "f", "a: b：c\nd: [e"); err == nil || strings.Contains(err.Error(), "; line") {
		t.Errorf("with no slip: got %v", err)
	}
}

func TestMendUndoesOnlyWhatHasOneMeaning(t *testing.T) {
	for _, slip := range slips {
		typed := strings.ReplaceAll(clean, slip.from, slip.to)
		want := typed
		if slip.isMended {
			want = clean
		}
		if got := strings.ReplaceAll(yamltree.Mend(typed), " \n", "\n"); got != want {
			t.Errorf("%s: got %q", slip.name, got)
		}
	}
}
