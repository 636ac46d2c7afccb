package spec_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

func describeScenario(s *pb.Scenario) string {
	var parts []string
	if s.GetName() != "" {
		parts = append(parts, "["+s.GetName()+"]")
	}
	for _, step := range s.GetSteps() {
		parts = append(parts, string("*GWTAB"[step.GetKeyword()])+":"+step.GetText())
	}
	return strings.Join(append(parts, s.GetRequirementIds()...), " ")
}

func TestScenarioForms(t *testing.T) {
	const label, abc, def = "**Acceptance Scenarios**:\n", "G:a W:b T:c", "G:d W:e T:f"
	checkForms(t, []form{
		{"bold", "1. **Given** a, **When** b when late, **Then** c, **And** d, **When** e, **Then** f.", "G:a W:b when late T:c A:d W:e T:f."},
		{"wrapped", "1. **Given** a,\n   **When**\n   b, **Then** c", abc},
		{"colons", "- **Given:** a **When**: b **Then:** c", abc},
		{"plain", "- Given a when due, when b and `then`, then c and then d", "G:a when due W:b and `then` T:c and then d"},
		{"partly bold", "- **Given** a, when b, then c\n- Given d, **When** e, **Then** f", abc + "\n" + def},
		{"capitals", label + "- WHEN a AND b THEN c\n- WHEN d THEN e", "W:a A:b T:c\nW:d T:e"},
		{"bullets", "- **Given** a\n- **When** b\n- **Then** c\n- Given d\n- When e\n- Then f", abc + "\n" + def},
		{"lines", label + "Given a\nWhen b\nThen c\nGiven d\nWhen e\nThen f", abc + "\n" + def},
		{"sub-bullets", "1. **Given** a\n   - **When** b\n   - **Then**:\n     - c\n     - d", abc + " *:d"},
		{"list after a paragraph", "**Given** a, **When** b, **Then** c:\n- d", abc + ": *:d"},
		{"title before", "1. **Late** (FR-1): **Given** a, **When** b, **Then** c\n" +
			"2. Early: Given d, when e, then f\n\nFR-1: x", "[Late (FR-1)] " + abc + " FR-1\n[Early] " + def},
		{"title above", label + "1. **Late**\n   - Given a\n   - When b\n   - Then c", "[Late] " + abc},
		{"heading", "### Scenario 2: Late\nIntro\n\n1. **Given** a\n2. **When** b\n3. **Then** c\n" +
			"### Scenario 3 - Prose\nJust words.", "[Late] *:Intro " + abc + "\n[Prose] *:Just words."},
		{"sub-heading", "## Acceptance Criteria\n### Late\nGiven a, when b, then c", "[Late] " + abc},
		{"OpenSpec", "### Requirement: R\nIt SHALL.\n#### Scenario: Late\n- **WHEN** b\n- **THEN** c\n- **AND** d", "[Late] W:b T:c A:d FR-001"},
		{"Kiro", "### Requirement 3\n#### Acceptance Criteria\n1. WHEN b THEN c", "W:b T:c REQ-3.1"},
		{"under a requirement", "- FR-1: x\n  - Given a, when b, then c", abc + " FR-1"},
		{"no keywords", label +
			"1. Bells ring\n   - twice\n2. [ ] Dan signs in\n\n**Why**: so\n\n- not this", "*:Bells ring *:twice\n*:Dan signs in"},
		{"label as an item", "- **Acceptance Criteria**:\n  - Bells ring", "*:Bells ring"},
		{"odd number", "1. **Given** a, **When** b, **Then** c\n1a. **Given** d, **When** e, **Then** f", abc + "\n" + def},
		{"table", "| Case | Given | When | Then |\n|-|-|-|-|\n| Late | a | b | c |", "[Late] " + abc},
		{"code in a step", "1. **Given** a, **When** b, **Then** c\n   ```json\n   {\n    }\n   ```", abc + " *:{ }"},
		{
			"fenced", "FR-1: x\n\nSee:\n```gherkin\nFeature: F\n words\n Background:\n" +
				"  Given z\n # note\n @FR-1\n Scenario Outline: Late\n  When <b>\n  Then c\n" +
				"  \"\"\"\n  # kept\n  \"\"\"\n  | b |\n Example: Early\n  When e\n```",
			"[Late] G:z W:<b> T:c *:\"\"\"\n# kept\n\"\"\" *:| b | FR-1\n[Early] G:z W:e",
		},
		{"plain fence", label + "```\nGiven a\nWhen b\nThen c\n\nGiven d, when e, then f\n```", abc + "\n" + def},
		{"Japanese", "1. **前提** 晴れ、**実行** 借りる、\n**結果** 開く", "G:晴れ W:借りる T:開く"},
		{"Chinese", "- 假如有车，当扫码，那么开锁", "G:有车 W:扫码 T:开锁"},
		{"European", "- **Dado** a, **Cuando** b, **Entonces** c\n- Gegeben sei d, wenn e, dann f\n- Dado que a, quando b, então c", abc +
			"\n" + def + "\n" + abc},
		{"prose", "FR-1: x\n\nGiven the cost, we wait.\n\n- When it rains then docks close\n\n```\nGiven a\nWhen b\nThen c\n```", ""},
	}, (*pb.Source).GetScenarios, describeScenario)
}

func TestStories(t *testing.T) {
	const scenario = "\n\n1. **Given** a, **When** b, **Then** c\n"
	checkForms(t, []form{
		{"Spec Kit", "### User Story 2 - Hire (by card) (Priority: P1) 🎯 MVP" + scenario + "### Other" + scenario, "US2|Hire (by card)|P1\n||"},
		{"priority below", "### US-3: Hire\n**Priority**: P2" + scenario, "US3|Hire|P2"},
		{"bold", "**Story 1 (P3): Hire**\n\n**Acceptance Scenarios**:" + scenario, "US1|Hire|P3"},
		{"Chinese", "### 用户故事 4：租车（优先级：P2）" + scenario, "US4|租车|P2"},
	}, (*pb.Source).GetScenarios, func(s *pb.Scenario) string { return s.GetStoryId() + "|" + s.GetStoryTitle() + "|" + s.GetPriority() })
}
