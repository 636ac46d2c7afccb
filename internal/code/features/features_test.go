package features_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/spec/pins"
)

func find(t *testing.T, tree testenv.Tree) *features.Set {
	t.Helper()
	code, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{IsRead: features.IsOfFeature})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = code.Close() })
	set, err := features.Find(t.Context(), code)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func namesOf(all []*features.Feature) string {
	return strings.Join(lists.Map(all, func(f *features.Feature) string {
		return f.Name + "(" + strings.Join(lists.Map(f.Requirements, func(r *features.Requirement) string { return r.Name }), ",") + ")"
	}), " ")
}

func requirement(header, text string) string {
	return "### Requirement: " + header + "\n" + text + "\n\n#### Scenario: " +
		header + " holds\n- **WHEN** it is used\n- **THEN** it holds\n\n"
}

const specKit = "# Feature Specification: Kiln\n\n## Requirements\n\n- **FR-001**: The heat MUST never exceed 1300 degrees.\n"

func TestOpenDeltasApplyToTheMainSpec(t *testing.T) {
	set := find(t, testenv.NewTree(t,
		"openspec/specs/pricing/spec.md", "# pricing\n\n## Requirements\n\n"+requirement("Sum", "The total SHALL be the sum.")+
			requirement("Stacking", "Coupons SHALL never be combined.")+requirement("Cents", "Totals SHALL be rounded.")+
			requirement("Tax", "The total SHALL include tax."),
		"openspec/changes/rework/specs/pricing/spec.md", "## MODIFIED Requirements\n\n"+requirement("Tax", "The total SHALL include 20% tax.")+
			"## RENAMED Requirements\n\n- FROM: `### Requirement: Cents`\n- TO: `### Requirement: Rounding`\n",
		"openspec/changes/drop/specs/pricing/spec.md", "## REMOVED Requirements\n\n### Requirement: Stacking\n**Reason**: Gone.\n",
		"openspec/changes/archive/2026-01-01-old/specs/pricing/spec.md", "## ADDED Requirements\n\n"+requirement("Old", "It SHALL go."),
	))
	if got, want := namesOf(set.Features), "drop() rework(Tax) pricing(Sum,Rounding)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for text, want := range map[string]string{
		"Requirement: Sum": "requirementsum", "**Requirement:** rounding": "requirementrounding", "Requirement: Cents": "requirementcents",
		"Scenario: Tax holds": "scenariotaxholds", "FR-001": "", "Requirement: Stacking": "",
	} {
		if got := strings.Join(set.Linker.KeysIn(text), " "); got != want {
			t.Errorf("%s names %q, want %q", text, got, want)
		}
	}
}

func TestAnOpenSpecPinFollowsItsRequirement(t *testing.T) {
	const name = "openspec/specs/pricing/spec.md"
	tree := testenv.NewTree(t, name, "## Requirements\n\n"+requirement("Sum", "It SHALL add.")+requirement("Tax", "It SHALL tax."))
	digest := pins.Digest(find(t, tree).Features[0].Requirements[1].Requirement)
	tree.Write(name, "## Requirements\n\n"+requirement("Tax", "It SHALL tax.")+requirement("Tip", "It SHALL tip."),
		"openspec/specs/pricing/referee.pins.yaml", "requirements:\n  FR-002: {kind: rule, digest: '"+digest+"'}\n  Tip: {tests: TestTip}\n")
	all := find(t, tree).Features[0].Requirements
	if all[0].GetPin() == nil || all[1].GetPin() != nil || !slices.Equal(all[1].GetPinnedTests(), []string{"TestTip"}) {
		t.Errorf("got %v and %v", all[0].Requirement, all[1].Requirement)
	}
}

func TestKiro(t *testing.T) {
	set := find(t, testenv.NewTree(t,
		".kiro/specs/totals/requirements.md", "### Requirement 1\n\n**User Story:** As a clerk, I want to see totals, so that I know.\n\n"+
			"#### Acceptance Criteria\n\n1. THE total SHALL be the sum\n2. THE total SHALL be positive\n3. THE total SHALL be rounded\n",
		".kiro/specs/totals/tasks.md", "- [ ] 1. Totals\n  - [x] 1.1 Build the table\n"+
			"    - Create `tax/table.go`\n    - _Requirements: 1.1-1.3_\n"+
			"  - [ ]* 1.2 Write property tests\n    - _Requirements: 1_\n  - [ ]\\* 1.3 Write more\n- [ ] 2. Ship\n",
		".kiro/specs/fix/bugfix.md", "### Current Behavior (Defect)\n\n1.1 WHEN a THEN the system fails\n\n### Expected Behavior (Correct)\n\n"+
			"2.1 WHEN a THEN the system SHALL give\nzero\n2.2 WHEN b THEN the system SHALL give one\n\n"+
			"### Unchanged Behavior (Regression Prevention)\n\n3.1 WHEN c THEN the system SHALL CONTINUE TO add\n",
	))
	if got, want := namesOf(set.Features), "fix(REQ-2.1,REQ-2.2,REQ-3.1) totals(REQ-1,REQ-1.1,REQ-1.2,REQ-1.3)"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if story := set.Features[1].Requirements[0]; len(story.Parts) != 3 {
		t.Errorf("the story has %d criteria", len(story.Parts))
	}
	owed := lists.Map(lists.Filter(set.Tasks, (*features.Task).IsOwed), func(task *features.Task) string { return task.ID })
	if table := set.Tasks[1]; len(table.Requirements) != 3 || len(set.Tasks[2].Requirements) != 4 || !slices.Equal(owed, []string{"2"}) ||
		!slices.Equal(set.MissingFiles(table), []string{"tax/table.go"}) {
		t.Errorf("1.1 is %+v, and %q are owed", table, owed)
	}
	if got := set.Linker.KeysIn("**Validates: Requirements 1.1, 1.3**"); !slices.Equal(got, []string{"req1.1", "req1.3"}) {
		t.Errorf("it names %q", got)
	}
}

func TestSpecKit(t *testing.T) {
	f := find(t, testenv.NewTree(t, "specs/001-kiln/tasks.md", "- [x] T001 [P] [US1] Cap the heat (FR-001)\n",
		"specs/001-kiln/spec.md", specKit+"- **FR-002**: It MUST cool by [NEEDS CLARIFICATION: how fast?]\n\n"+
			"## Non-Functional Requirements\n\n- **NFR-001**: Logs MUST be kept for a year.\n")).Features[0]
	if f.Requirements[1].Question != "how fast?" || f.Tasks[0].Story != "US1" || len(f.Tasks[0].Requirements) != 1 ||
		len(f.Qualities) != 1 || f.Qualities[0].GetText() != "Logs MUST be kept for a year." {
		t.Errorf("got %+v, %+v and %+v", f.Requirements[1], f.Tasks[0], f.Qualities)
	}
}

func TestChoosing(t *testing.T) {
	tree := testenv.NewTree(t, "specs/001-kiln/spec.md", specKit, "specs/002-glaze/spec.md", specKit, "specs/003-clay/spec.md", specKit)
	expect := func(argument, want string) {
		t.Helper()
		choice, err := find(t, tree).Choose(t.Context(), argument)
		if got := strings.ReplaceAll(namesOf(choice.Features), "(FR-001)", ""); got != want || (err != nil) != (want == "") {
			t.Errorf("%q chose %q (%v), want %q", argument, got, err, want)
		}
	}
	for _, argument := range []string{"002-glaze", "2", "002", "Glaze", "specs/002-glaze/", `specs\002-glaze\spec.md`} {
		expect(argument, "002-glaze")
	}
	expect("wheel", "")
	tree.Commit("Specs")
	expect("", "001-kiln 002-glaze 003-clay")
	tree.Git("checkout", "-qb", "kim/003-fix-it")
	expect("", "003-clay")
	tree.Write("specs/001-kiln/tasks.md", "- [ ] T001 Do it\n", "specs/001-kiln/spec.md", specKit+"\n")
	expect("", "001-kiln 003-clay")
	tree.Write(".specify/feature.json", `{"feature_directory": "C:\\work\\specs\\002-glaze"}`)
	expect("", "001-kiln 002-glaze 003-clay")
}
