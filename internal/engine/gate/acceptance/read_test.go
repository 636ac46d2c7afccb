package acceptance

import (
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/spec/ids"
)

func idsOf(t *testing.T, name, text string) string {
	t.Helper()
	s, err := readSheet(t.Context(), name, workspace.TextDocument(name, text))
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, c := range s.criteria {
		ids = append(ids, c.id)
	}
	return strings.Join(ids, ",")
}

const featureSpec = `# Feature Specification: Loans
## User Scenarios & Testing
### User Story 1 - Borrow a book (Priority: P1)
**Acceptance Scenarios**:
1. **Given** a free book, **When** a member borrows it, **Then** a loan exists
2. **Given** a lent book, **When** a member borrows it, **Then** it is refused
### User Story 2 - Return a book (Priority: P2)
**Acceptance Scenarios**:
1. **Given** a loan, **When** the book is returned, **Then** the loan ends
## Requirements
- **FR-001**: System MUST record loans
`

func TestFormsOfCriteria(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"headings", "# T\n## AC-1: a\n## 2. AC-2 b\n## ✅ [AC-X-Y] c\n## Renews (AC-4)\n## AC 5 - e", "AC-1,AC-2,AC-X-Y,AC-4,AC 5"},
		{"labels", "## Scenario 1: AC-7 - a\n## Scenario S2b: b\n## Scenario 3: S3 is down\n" +
			"## Edge Case 1: d\n## Scenario: e", "AC-7,S2b,Scenario 3,Edge Case 1,#1"},
		{"groups", "## P0 - Must\n### S1: a\n#### S1.1: b\n### R2: c\n- [ ] AC-2.1: d\n## E2E Tests\n## A2A", "S1.1,AC-2.1"},
		{"cited ids", "## S1: a\n- REQ-1: x\n- K1: y\n## Trace\n| Req | AC |\n|-|-|\n| REQ-2 | S1 |\n## Notes\n- N1: z", "S1"},
		{"summary first", "| ID | What |\n|-|-|\n| AC-2 | b |\n| AC-1 | a |\n\n## AC-1: a\n## AC-2: b", "AC-1,AC-2"},
		{"table", "| # | ID | Criterion |\n|-|-|-|\n| 1 | **AC-1** | a |\n| 2 | `AC-2` | b |", "AC-1,AC-2"},
		{"table without ids", "| # | Criterion |\n|-|-|\n| 1 | a |\n| 2 | b |", "#1,#2"},
		{"items", "- **AC-1** a\n- AC-2: b\n  - detail\n1. S3 uploads work\n2. NF-1 — c", "AC-1,AC-2,NF-1"},
		{"bold leads", "**AC-1**: a\n**AC-2: b**\n- Given x\n\n**AC-3** c", "AC-1,AC-2,AC-3"},
		{"mixed checklist", "## A\n- [x] AC-1: a\n- [ ] b\n## Definition of Done\n- [ ] reviewed", "AC-1,#1"},
		{"checklist", "## A\n- [x] a\n- [ ] b\n## Definition of Done\n- [ ] reviewed", "#1,#2"},
		{"plain list", "Intro\n- x\n## Acceptance criteria\n1. a\n   - detail\n2. b", "#1,#2"},
		{"steps under headings", "# T\n## Borrowing\nGiven a\nThen b\n## Returning\n- **Given** c", "#1,#2"},
		{"gherkin", "```gherkin\nFeature: f\n@fast @AC-1\nScenario: a\n Given x\nScenario Outline: AC-2 b\nScenario: c\n```", "AC-1,AC-2,#1"},
		{"gherkin under an id", "## AC-1: a\n```gherkin\nScenario: a\nScenario: b\n```", "AC-1"},
		{"samples", "## AC-1: a\n```md\n## AC-2: b\n```\n<!--\n## AC-3: c\n-->", "AC-1"},
		{"reused id", "## A\n### Scenario 1: a\n## B\n### Scenario 1: b", "Scenario 1,Scenario 1 (2)"},
		{"feature spec", featureSpec, "US1-1,US1-2,US2-1"},
		{"requirements only", "# F\n## Requirements\n- **FR-001**: System MUST lend", ""},
		{"prose", "# T\nNothing here.", ""},
	} {
		if got := idsOf(t, "criteria.md", c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if got := idsOf(t, "a.feature", "Feature: f\n  # AC-1\n  Scenario: a\n"); got != "AC-1" {
		t.Errorf("a feature file gave %q", got)
	}
}

func TestIDsMatchWhole(t *testing.T) {
	s, err := readSheet(t.Context(), "a.md", workspace.TextDocument("a.md", "## AC-1\n## AC-02\n## S1\n## S5b\n## AC-TOP\n## Edge Case 1"))
	if err != nil {
		t.Fatal(err)
	}
	linker, byKey := links.New([]*links.Spec{&s.Spec}), map[string]string{}
	for _, id := range s.IDs {
		byKey[ids.Key(id)] = id
	}
	for text, want := range map[string]string{
		"AC-1: x": "AC-1", "TestAC02_x": "AC-02", "test_ac_02_404_x": "AC-02", "ac02Works": "AC-02", "(AC 1).": "AC-1", "TestRefundAC1": "AC-1",
		"S1/S5b": "S1,S5b", "S1-S5b": "S1,S5b", "TestS1_x": "S1", "Test_AC_TOP": "AC-TOP",
		"TestEdgeCase1": "Edge Case 1", "edge case 1": "Edge Case 1",
		"AC-10": "", "AC-1.2": "", "AC-1b": "", "AC-1B": "", "ac_1_2": "", "S1.1": "", "S5": "", "MAC-1": "", "UT-S1": "", "TestCopyToS1": "",
		"AC-TOP-2": "", "AC-TOP-END": "", "AC-TOPS": "", "it's 1": "", "AC-2": "",
	} {
		var found []string
		for _, key := range linker.KeysIn(text) {
			found = append(found, byKey[key])
		}
		if got := strings.Join(found, ","); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
