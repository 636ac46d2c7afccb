package spec_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func describeRequirement(r *pb.Requirement) string {
	id := r.GetId()
	if r.GetRepeatedId() {
		id += " again"
	}
	if r.GetConfidence() == pb.Confidence_CONFIDENCE_LOW {
		id += "?"
	}
	return strings.Join(append([]string{id + "=" + r.GetText()}, r.GetDetails()...), "/")
}

func TestDeclaredRequirements(t *testing.T) {
	checkForms(t, []form{
		{
			"ids", "- **FR-001**: a\n- FR-001a: b\n- **FR-AUTH-01:** c\n- FR1. d\n" +
				"- FR-1.1 - e\n- FR-A1 — f\n- REQ-01: g\n- **FR-9**：車\n- FR‑10: h\n- FR-2-1: i",
			"FR-001=a\nFR-001a=b\nFR-AUTH-01=c\nFR1 again=d\nFR-1.1=e\nFR-A1=f\nREQ-01=g\nFR-9=車\nFR-10=h\nFR-2-1=i",
		},
		{
			"decorations", "- [x] **FR-1** (P1): a\n- ✅ `FR-2`: b\n- [FR-3] Docks lock\n- **FR-4 Bells**: c\n1. **FR-5** Bikes roll",
			"FR-1=a/(P1)\nFR-2=b\nFR-3=Docks lock\nFR-4=Bells: c\nFR-5=Bikes roll",
		},
		{"wrapped", "- **FR-1**: Bikes MUST\n  lock, as in\n  FR-2 and\n  **FR-3** too", "FR-1=Bikes MUST lock, as in FR-2 and FR-3 too"},
		{"nested", "- **FR-1**: a\n  - b\n    - c\n  - **FR-1a**: d\n- Group\n  - FR-2: e", "FR-1=a/b/c\nFR-1a=d\nFR-2=e"},
		{"lines of a paragraph", "Intro\n**FR-1**: a\nb\nFR-2: c:\n- d\n\nOther words", "FR-1=a b\nFR-2=c:/d"},
		{"table", "| ID | Title | Requirement | Priority |\n|-|-|-|-|\n" +
			"| FR-1 | Locking up | a | High |\n| NFR-1 | x | y | z |", "FR-1=a/Locking up"},
		{"headings", "### FR-1: Lock\nBikes lock.\n\n**Limits**:\n- b\n" +
			"### FR-2: Group\n**FR-2.1**: c", "FR-1=Lock: Bikes lock./Limits:/b\nFR-2.1=c"},
		{"bold title", "**FR-1: Lock**\n\nBikes lock.\n\n**FR-2: Docks MUST hum**", "FR-1=Lock: Bikes lock.\nFR-2=Docks MUST hum"},
		{"repeat", "## Requirements\n- FR-1: a\n### More\n- fr-1: b", "FR-1=a\nfr-1 again=b"},
		{"spelled out later", "## Requirements\n| ID | Text |\n|-|-|\n| FR-1 | a |\n### FR-1 Detail\n- b", "FR-1=a/Detail/b"},
		{"samples", "- FR-1: a\n\n```\n- FR-2: b\n```\n<!--\n- FR-3: c\n-->\n\nSee <!-- FR-4: d -->", "FR-1=a"},
		{"other kinds", "- NFR-1: a\n- SC-001: b\n- FR-1: c\n## Non-Functional Requirements\n- REQ-2: d", "FR-1=c"},
		{
			"citations",
			"## Clarifications\n- FR-1: reworded\n- FR-7: dropped\n## Requirements\n- FR-1: a\n- FR-1, FR-2: both\n- FR-1 applies here\n" +
				"## Notes\n- FR-1: see above\n\n| Id | Tests |\n|-|-|\n| FR-8 | T1 |", "FR-1=a",
		},
		{"a group named like a citing section", "## Requirements\n### Audit and Traceability\n- FR-1: a", "FR-1=a"},
		{"own prefix", "## Requirements\n- **DOCK-1**: a\n- **SC-1**: b", "DOCK-1=a"},
	}, (*pb.Source).GetRequirements, describeRequirement)
}

func TestUnnumberedRequirements(t *testing.T) {
	checkForms(t, []form{
		{
			"Kiro", "### Requirement 1: Hire\n**User Story:** As a rider\n#### Acceptance Criteria\n1. WHEN a THEN b\n2. c\n### Requirement 2\n1. d",
			"REQ-1.1?=WHEN a THEN b\nREQ-1.2?=c\nREQ-2.1?=d",
		},
		{
			"OpenSpec", "## ADDED Requirements\n### Requirement: Hire\nBikes SHALL unlock.\n#### Scenario: x\n- **WHEN** a\n" +
				"## REMOVED Requirements\n### Requirement: Tow\nGone.", "FR-001?=Bikes SHALL unlock.",
		},
		{"list", "## Requirements\n- [ ] Riders hire bikes\n  - by card\n- NFR-1: fast", "FR-001?=Riders hire bikes/by card"},
		{"prose", "Bikes are red. Docks must lock, e.g. At night. " +
			"Riders\nshall pay.", "FR-001?=Docks must lock, e.g. At night.\nFR-002?=Riders shall pay."},
	}, (*pb.Source).GetRequirements, describeRequirement)
}
