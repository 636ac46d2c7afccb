package scenarios_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/spec/drafting"
)

func request(steps string) *pb.ValidateBehaviorRequest {
	return &pb.ValidateBehaviorRequest{
		Source: workspace.TextDocument("spec.md", "- **FR-001**: A `<title>` MUST have *at most* 5 letters.\n- **FR-002**: Ids MUST differ.\n"),
		Steps:  workspace.TextDocument("spec.steps.md", steps),
	}
}

func TestDraftsKeepAllElse(t *testing.T) {
	const own = "\ufeffMine.\r\n\r\n- FR-002: ids must\r\n  differ\r\n  ```steps\r\n  # Later.\r\n  ```\r\n"
	steps := []string{"GET /a", "expect status 400"}
	text, err := scenarios.WithSteps(t.Context(), request(own),
		[]drafting.Draft{{Clause: "FR-001", Model: "m", Steps: steps}, {Clause: "fr-2", Model: "m", Steps: steps}})
	if err != nil || !strings.HasPrefix(text, "\ufeffMine.\r\n") || !strings.Contains(text, "  expect status 400\r\n  # Later.\r\n") {
		t.Fatalf("%v in %q", err, text)
	}
	spec, err := scenarios.Load(t.Context(), request(text), nil)
	if err != nil || len(spec.Clauses()) != 2 || spec.Find("FR-001").HasPersonsSteps() {
		t.Errorf("%v: the drafts were not read back as a model's from %q", err, text)
	}
	if _, err := scenarios.WithSteps(t.Context(), request(own),
		[]drafting.Draft{{Clause: "FR-001", Steps: []string{"```", "x"}}}); err == nil {
		t.Error("steps that end their block were saved")
	}
}

func TestSavedStepsAndMarksFindTheirStatements(t *testing.T) {
	spec, err := scenarios.Load(t.Context(), request("## Ids must differ\n```steps\nGET /a\n```\n"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := spec.Clauses(); len(got) != 1 || got[0].Steps[0].Text != "GET /a" {
		t.Errorf("got %v", got)
	}
	if got := spec.MarkedIn(scenarios.Trying("It holds (FR-001)", spec.Find("FR-002"))); len(got) != 1 || got[0].GetId() != "FR-002" {
		t.Errorf("the mark gives %v", got)
	}
}
