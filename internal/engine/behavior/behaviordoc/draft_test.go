package behaviordoc_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/drafting"
)

func TestADraftGoesUnderItsClause(t *testing.T) {
	const head = "## Target\n- Type: CLI\n\n## User Tasks\n"
	drafts := []drafting.Draft{{Clause: "task-1", Model: "m", Steps: []string{"run x", "expect exit 0"}}}
	for _, test := range []struct{ before, indent, after string }{
		{"- Works.", "  ", ""},
		{"10. Works, and\nwraps lazily.", "    ", "\n11. More.\n"},
		{"1.\tWorks.", "  \t", "\n"},
		{"- [ ] **Works** `so`\n  and <b>so</b>", "  ", "\n  - in detail\n\n  And more.\n"},
		{"> * Works.", ">   ", "\n"},
		{"1. Works.", "   ", "\n   ```steps\n   ```\n"},
		{"- Works.", "  ", "\n**Out Of Scope**\n- Printing.\n"},
	} {
		document := workspace.TextDocument("c.md", head+test.before+test.after)
		got, err := behaviordoc.WithDrafts(t.Context(), document, drafts)
		block := strings.ReplaceAll("\n```steps\n# Drafted by m; review before running.\nrun x\nexpect exit 0\n```", "\n", "\n"+test.indent)
		if err != nil || got != head+test.before+block+test.after {
			t.Errorf("%q: %v\n%s", test.before, err, got)
			continue
		}
		original, _ := behaviordoc.Parse(t.Context(), document)
		if found, err := original.DraftsIn(t.Context(), workspace.TextDocument("copy.md", got)); !reflect.DeepEqual(found, drafts) {
			t.Errorf("%q: found %v, %v", test.before, found, err)
		}
	}
	if got, err := behaviordoc.WithDrafts(t.Context(), workspace.TextDocument("c.md", head+"A paragraph."), drafts); err == nil {
		t.Error(got)
	}
}
