package ties_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func read(t *testing.T, files ...string) (*ties.Code, *features.Feature) {
	t.Helper()
	code, err := codebase.Open(t.Context(), testenv.NewTree(t, files...).Dir, codebase.Options{IsRead: features.IsOfFeature})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = code.Close() })
	set, err := features.Find(t.Context(), code)
	if err != nil {
		t.Fatal(err)
	}
	set.FindContracts(t.Context())
	return ties.Read(t.Context(), code, set), set.Features[0]
}

const (
	server = `const app = require("express")();
app.post("/kilns", (req, res) => res.json(add(req.body)));
app.delete("/kilns/:id", (req, res) => res.json(drop(req.params.id)));
`
	spec = "# Feature Specification: Kiln\n\n## Requirements\n\n- **FR-001**: Names MUST be unique.\n- **FR-002**: Heat MUST be kept.\n"
)

func TestScenariosAndTasksMakeAnOperationProbable(t *testing.T) {
	for want, files := range map[string][]string{
		"POST /kilns": {"openspec/specs/kilns/spec.md", "## Requirements\n\n### Requirement: Names\nNames SHALL be unique.\n\n" +
			"#### Scenario: Twice\n- **WHEN** a user creates a kiln\n- **THEN** it is refused\n"},
		"DELETE /kilns/{id}": {"specs/001-kiln/spec.md", spec, "specs/001-kiln/tasks.md", "- [x] T001 Guard DELETE /kilns/:id (FR-001)\n"},
	} {
		code, feature := read(t, append(files, "app.js", server)...)
		tie := code.Of(feature.Requirements[0])
		if got := strings.Join(ties.Routes(tie.Probable), ", "); got != want || tie.Operations != nil || tie.Likely[0].Route != want {
			t.Errorf("probable: %s, want %s", got, want)
		}
	}
}

func TestARouterWrittenByHandLeavesRoutesUnknown(t *testing.T) {
	for source, want := range map[string]string{
		"export function match(path, method) {\n  if (path === '/kilns' && method === 'GET') return list();\n}\n": "app.js",
		"export const list = () => fetch('/kilns', {method: 'GET'});\n":                                           "",
	} {
		if code, _ := read(t, "specs/001-kiln/spec.md", spec, "app.js", source); code.HandRouter != want || (code.Unread == "") != (want == "") {
			t.Errorf("%s: got %q and %q", source, code.HandRouter, code.Unread)
		}
	}
}
