package proof_test

import (
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/proof"
)

func TestNothingIsShownWithoutExperiments(t *testing.T) {
	for why, adjust := range map[string]func(*lab.Bench, []*proof.Goal){
		"raise budget":   func(bench *lab.Bench, _ []*proof.Goal) { bench.Config.Budget = time.Nanosecond },
		"no test passes": func(bench *lab.Bench, _ []*proof.Goal) { bench.Obstacle = "no test passes" },
	} {
		for name, r := range (trial{adjust: adjust}).prove(t, copyOf(t, "go-speckit")) {
			if r.Shown || !r.LooksBuilt || !strings.Contains(r.Gap, why) {
				t.Errorf("%s: want a gap that says %q, got %v", name, why, r)
			}
		}
	}
}

func TestAFailingTestCountsOnlyAgainstItsOwnRequirement(t *testing.T) {
	tree := copyOf(t, "go-speckit")
	edit{"store.go", "maxLoans = 3", "maxLoans = 4"}.apply(t, tree)
	edit{"handlers_test.go", "func TestFourth", "// FR-011\nfunc TestFourth"}.apply(t, tree)
	results := trial{adjust: func(_ *lab.Bench, goals []*proof.Goal) {
		for _, goal := range goals {
			goal.IsSettled = goal.Requirement.Name != "FR-006"
		}
	}}.prove(t, tree)
	if r := results["FR-011"]; !r.Against || r.Shown || r.Reproduce[0] != "go test ./ -run '^TestFourthLoanIsRefused$'" {
		t.Errorf("FR-011: %v", r)
	}
	if r := results["FR-006"]; r.Against || !r.Shown {
		t.Errorf("FR-006: %v", r)
	}
}
