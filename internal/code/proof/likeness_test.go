package proof_test

import (
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestWorkThatIsNoBranchMayLookBuilt(t *testing.T) {
	tree := testenv.NewTree(t, "go.mod", "module kiln\n\ngo 1.22\n", "Dockerfile", "FROM scratch\n",
		"kiln.go", "package kiln\n\ntype Panel struct{ Thermometer, Damper, Burner, Chimney string }\n",
		"kiln_test.go", "package kiln\n\nimport \"testing\"\n\nfunc TestPanel(t *testing.T) { t.Log(Panel{}) }\n",
		"specs/001-kiln/spec.md", `# Feature Specification: Kiln

## Requirements

- **FR-001**: The system MUST ship with a Dockerfile.
- **FR-002**: The thermometer, damper, burner and chimney MUST be modelled.
- **FR-003**: The thermometer, damper, burner and chimney MUST be at most 40 characters.
- **FR-004**: Glazes MUST be mixed by weight.
`)
	results := trial{}.prove(t, tree)
	for id, want := range map[string]string{"FR-001": "Dockerfile", "FR-002": "kiln.go", "FR-003": "", "FR-004": ""} {
		if r := results[id]; r.Shown || r.BuiltAt.GetPath() != want || r.LooksBuilt != (want != "") {
			t.Errorf("%s: %+v", id, r)
		}
	}
}
