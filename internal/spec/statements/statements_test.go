package statements_test

import (
	"slices"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/generate/gherkin"
	"github.com/specreferee/referee/internal/spec/statements"
)

func read(t *testing.T, source *pb.Document, features ...*pb.Document) *statements.Spec {
	t.Helper()
	spec, err := statements.Read(t.Context(), source, features)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

const outline = "Scenario Outline: Limits\n  When I add <n>\n  Then I get <status>\n  Examples:\n    | n | status |\n" +
	"    | 1 | 201 |\n    | 9 | 400 |\n"

func TestAGeneratedFeatureAddsNothing(t *testing.T) {
	const same = "#### Scenario: Bad\n- **WHEN** it is invalid\n- **THEN** it is refused\n"
	for text, want := range map[string]int{
		"### Requirement 1\n#### Acceptance Criteria\n1. WHEN a user adds a note THEN the system SHALL keep it\n":      1,
		"### Requirement: A\nIt SHALL add.\n" + same + "### Requirement: B\nIt SHALL edit.\n" + same:                   4,
		"- **FR-001**: It MUST add.\n\n## Acceptance Scenarios\n\n```gherkin\n" + outline + "```\n":                    3,
		"- **FR-001**: It MUST add.\n\n## Acceptance Scenarios\n\n1. **Given** a, **When** b, **Then** c, **But** d\n": 2,
	} {
		source := workspace.TextDocument("spec.md", text)
		got := read(t, source, gherkin.Files(read(t, source).Source, "")...).Statements
		if ids := lists.Set(lists.Map(got, (*statements.Statement).GetOwnClauseId)); len(got) != want || len(ids) != want {
			t.Errorf("%q gives %v, want %d", text, lists.Map(got, (*statements.Statement).GetText), want)
		}
	}
}

func TestBackgroundsAndOutlines(t *testing.T) {
	feature := workspace.TextDocument("a.feature", "Feature: A\nBackground:\n  Given a cart\n@FR-001\n"+outline)
	got := read(t, nil, feature).Statements
	want := []string{"Given a cart When I add 1 Then I get 201", "Given a cart When I add 9 Then I get 400"}
	if !slices.Equal(lists.Map(got, (*statements.Statement).GetText), want) || got[0].GetRequirementIds()[0] != "FR-001" {
		t.Errorf("got %v", got)
	}
	if _, err := statements.Read(t.Context(), nil, []*pb.Document{workspace.TextDocument("a.feature", "prose")}); err == nil {
		t.Error("prose was taken for Gherkin")
	}
}

func TestAUseCaseHasInteractionsAndFlows(t *testing.T) {
	source, _ := workspace.Read(testenv.Root("testdata", "examples", "borrow-a-book", "UC-LIB-001-borrow-a-book.md"))
	spec := read(t, source)
	if want := len(spec.Source.GetInteractions()) + len(spec.Source.GetFlows()) +
		len(spec.Source.GetExtensions()); len(spec.Statements) != want {
		t.Errorf("got %d statements, want %d", len(spec.Statements), want)
	}
}

func TestKeyForgivesOnlyLayout(t *testing.T) {
	if statements.Key("**Given** a “note”,\r\n  THEN 1.5") != statements.Key(`given a "note" then 1.5.`) ||
		statements.Key("1.5") == statements.Key("15") || statements.Key("a < 5") == statements.Key("a > 5") {
		t.Error("the key follows layout, or misses meaning")
	}
}
