package gherkin_test

import (
	"slices"
	"strings"
	"testing"

	cucumber "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate/gherkin"
	"github.com/specreferee/referee/internal/spec"
)

func read(t *testing.T, text string) *pb.Source {
	t.Helper()
	src, err := spec.Read(t.Context(), workspace.TextDocument("spec.md", text))
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// readBack gives the scenarios that Cucumber would run from the source's feature file.
func readBack(t *testing.T, src *pb.Source) []*messages.Pickle {
	t.Helper()
	var pickles []*messages.Pickle
	for _, file := range gherkin.Files(src, "Generated") {
		newID := (&messages.Incrementing{}).NewId
		document, err := cucumber.ParseGherkinDocument(strings.NewReader(file.GetText()), newID)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, file.GetText())
		}
		pickles = append(pickles, cucumber.Pickles(*document, file.GetPath(), newID)...)
	}
	return pickles
}

func stepsOf(pickle *messages.Pickle) []string {
	var steps []string
	for _, step := range pickle.Steps {
		steps = append(steps, step.Text)
	}
	return steps
}

func TestFeatureFile(t *testing.T) {
	files := gherkin.Files(read(t, `# Feature Specification: Bike Hire

### User Story 1 - Hire a bike (Priority: P1)

**Acceptance Scenarios**:

1. **Given** a free bike, **When** the rider scans its code, **Then** it unlocks (FR-001), **But** no fee is due.
2. **Given** a broken bike, **When** the rider scans its code, **Then** it stays locked, **And** says why.
3. Docks glow at night.

## Requirements

- **FR-001**: Bikes MUST unlock.
`), "Made by\na test")
	const want = `# Made by a test
Feature: Bike Hire

  # Story US1: Hire a bike

  @US1 @P1 @FR-001
  Scenario: The rider scans its code
    Given a free bike
    When the rider scans its code
    Then it unlocks (FR-001)
    But no fee is due.

  @US1 @P1
  Scenario: The rider scans its code, given a broken bike
    Given a broken bike
    When the rider scans its code
    Then it stays locked
    And says why.

  @US1 @P1
  Scenario: Docks glow at night
    * Docks glow at night.
`
	if len(files) != 1 || files[0].GetPath() != "features/bike-hire.feature" || files[0].GetText() != want {
		t.Errorf("got %v", files)
	}
}

func TestNoScenariosNoFile(t *testing.T) {
	if files := gherkin.Files(read(t, "- FR-1: Bikes MUST unlock."), "h"); files != nil {
		t.Errorf("got %v", files)
	}
}

func TestCucumberReadsBackTheSameWords(t *testing.T) {
	for _, words := range []string{
		"a | b", "| cell |", "# one", "tag #5", "@rider", "<x> and </x>", `C:\dock\new`, `a\nb`, `"""`, "Scenario: two", "Examples:", "`a|b`",
	} {
		pickles := readBack(t, read(t, "1. **Given** "+words+", **When** "+words+", **Then** "+words))
		if len(pickles) != 1 || !slices.Equal(stepsOf(pickles[0]), []string{words, words, words}) {
			t.Errorf("%s came back as %+v", words, pickles)
		}
	}
}

func TestTextCannotAddLinesOrTags(t *testing.T) {
	pickles := readBack(t, &pb.Source{Title: "A\nScenario: b", Scenarios: []*pb.Scenario{{
		Name: "c\n@d", StoryId: "US 1 #x", StoryTitle: "e\nScenario: f", RequirementIds: []string{"a@b"},
		Steps: []*pb.ScenarioStep{{Text: "g\r\nThen h"}},
	}}})
	if len(pickles) != 1 || len(pickles[0].Tags) != 2 || !slices.Equal(stepsOf(pickles[0]), []string{"g Then h"}) {
		t.Errorf("got %+v", pickles)
	}
}

func TestNamesAreShortAndDistinct(t *testing.T) {
	long := strings.Repeat("the rider pedals ", 20)
	text := "## Acceptance Criteria\n\n- Ring (2)\n- Ring\n- Ring\n- Ring\n- " + long + "\n- " + long + "on\n- " + strings.Repeat("自転車", 50)
	seen := map[string]bool{}
	for _, pickle := range readBack(t, read(t, text)) {
		if seen[pickle.Name] || len([]rune(pickle.Name)) > 80 {
			t.Errorf("the name %q is long or taken", pickle.Name)
		}
		seen[pickle.Name] = true
	}
	if len(seen) != 7 {
		t.Errorf("got %v", seen)
	}
}

func TestFileNames(t *testing.T) {
	for title, want := range map[string]string{
		"../../Bike: Hire/Return": "bike-hire-return",
		"自転車の貸出 ⚙️":               "自転車の貸出",
		"किराया":                  "किराया",
		"???":                     "scenarios",
		"COM1":                    "com1-feature",
		strings.Repeat("車", 200):  strings.Repeat("車", 33),
	} {
		src := &pb.Source{Title: title, Scenarios: []*pb.Scenario{{}}}
		if got := gherkin.Files(src, "h")[0].GetPath(); got != "features/"+want+".feature" {
			t.Errorf("%q gave %q", title, got)
		}
	}
}
