package behaviordoc_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
)

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"- Launch: './s'\n- Fixtures: 'a.csv', $KEY\n## User Tasks\n1. Save FR-001.\n" +
			"   '''steps\n   POST /a {\n   \"b\": 1}\n   expect status \\\n   201\n   '''\n2. b",
		"|Type|URL|\n|-|-|\n|api|http://a|\n\n**Anti-Cheat Probes**\n- a\n  - b\n    ~~~Steps\n    x\n    ~~~\n\nOut of scope:\n> - c",
		"## Setup\n- s\n'''steps\n# note\nx\n'''\n## Behavior\n|Do|\n|-|\n|b|\n" +
			"<!-- c -->\n''''md\n'''steps\n'''\n''''\n## Goal\ng\n## Evidence\n- e",
	} {
		f.Add(target + strings.ReplaceAll(text, "'", "`"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") {
			t.Skip()
		}
		read := func(text string) (*behaviordoc.Contract, error) {
			return behaviordoc.Parse(t.Context(), workspace.TextDocument("c.md", text))
		}
		lines := int32(strings.Count(text, "\n") + 1)
		c, err := read(text)
		saved, savedErr := read("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil {
			if refused, is := errors.AsType[*refusal.Error](err); !is || refused.Location.GetLine() > lines || savedErr == nil {
				t.Fatalf("got %v, and with CRLF %v", err, savedErr)
			}
			return
		}
		if savedErr != nil || saved.Markdown() != c.Markdown() {
			t.Fatalf("a BOM and CRLF changed it: %v", savedErr)
		}
		checkPlaces(t, c, lines)
	})
}

func checkPlaces(t *testing.T, c *behaviordoc.Contract, lines int32) {
	t.Helper()
	ids := map[string]bool{}
	for _, clause := range c.Clauses {
		if line := clause.GetLocation().GetLine(); line < 1 || line > lines || ids[clause.GetId()] {
			t.Errorf("%s is at line %d, or is there twice", clause.GetId(), line)
		}
		ids[clause.GetId()] = true
		for _, step := range clause.Steps {
			if line := step.At.GetLine(); line < clause.GetLocation().GetLine() || line > lines {
				t.Errorf("%q is at line %d", step.Text, line)
			}
		}
	}
}
