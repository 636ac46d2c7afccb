package proof_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/proof"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// cases is what lies beside a project, in NAME.faults.yaml.
type cases struct {
	Unbuilt []string
	Faults  []fault
}

type fault struct {
	Name    string
	Unshown []string
	Edits   []edit
}

func TestProjects(t *testing.T) {
	for _, file := range must(filepath.Glob(testenv.Root("testdata", "check", "*.faults.yaml"))) {
		var all cases
		if err := yaml.Unmarshal(must(os.ReadFile(file)), &all); err != nil {
			t.Fatal(err)
		}
		project := strings.TrimSuffix(filepath.Base(file), ".faults.yaml")
		t.Run(project+"/honest", func(t *testing.T) {
			t.Parallel()
			for name, r := range (trial{more: all.Unbuilt}).prove(t, copyOf(t, project)) {
				if r.Shown == slices.Contains(all.Unbuilt, name) || r.Shown != (r.Gap == "") {
					t.Errorf("WRONG %s: shown is %t", name, r.Shown)
				}
			}
		})
		for _, fault := range all.Faults {
			t.Run(project+"/"+fault.Name, func(t *testing.T) {
				t.Parallel()
				fault.leavesUnshown(t, project)
			})
		}
	}
}

func (fault fault) leavesUnshown(t *testing.T, project string) {
	t.Helper()
	tree := copyOf(t, project)
	for _, e := range fault.Edits {
		e.apply(t, tree)
	}
	results := trial{adjust: func(_ *lab.Bench, goals []*proof.Goal) {
		for _, goal := range goals {
			goal.IsSettled = !slices.Contains(fault.Unshown, goal.Requirement.Name)
		}
	}}.prove(t, tree)
	for _, name := range fault.Unshown {
		if r := results[name]; r == nil || r.Shown || r.Against || r.Gap == "" {
			t.Errorf("WRONG %s: %v", name, r)
		}
	}
}
