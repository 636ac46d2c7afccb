package features_test

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestATasksFileMayBeSpelledOtherwise(t *testing.T) {
	set := find(t, testenv.NewTree(t, "specs/001-kiln/spec.md", specKit,
		"specs/001-kiln/tasks.md", "- [x] T001 Create src/main.ts, src/router.ts, kiln.urls.py, ci/up.yml, src/heat.ts and kiln/main.py\n",
		"src/main.js", "", "src/router/index.js", "", "kiln/urls.py", "", "ci/up.yaml", "", "src/heat.py", ""))
	if got := strings.Join(set.MissingFiles(set.Tasks[0]), " "); got != "src/heat.ts kiln/main.py" {
		t.Errorf("missing: %s", got)
	}
}

func TestAColumnOfHeadingsAsksForNothing(t *testing.T) {
	set := find(t, testenv.NewTree(t, "specs/001-kiln/spec.md", `# Feature Specification: Kiln

## Requirements

| ID | Requirement | Charter | Bound |
|---|---|---|---|
| FR-1 | Users can fire a kiln | Pillar 3: Safety | Max 12 |
| FR-2 | Users can cool a kiln | Pillar 1: Speed | Max 20 |
| FR-3 | Users can load a kiln | Pillar 3: Safety | Max 40 |
`))
	if got := set.Features[0].Requirements[0].Wording(); got != "Users can fire a kiln Max 12" {
		t.Errorf("wording: %s", got)
	}
}
