package behaviordoc_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
)

const target = "## Target\n- Type: API\n"

// parse reads a contract in which ' stands for a backtick.
func parse(t *testing.T, text string) (*behaviordoc.Contract, error) {
	t.Helper()
	return behaviordoc.Parse(t.Context(), workspace.TextDocument("c.md", strings.ReplaceAll(text, "'", "`")))
}

func outline(c *behaviordoc.Contract) string {
	var clauses []string
	for _, clause := range c.Clauses {
		text := clause.GetId() + " " + clause.GetText()
		for _, line := range clause.Steps {
			text += " <" + line.Text + ">"
		}
		clauses = append(clauses, text)
	}
	return strings.Join(clauses, "; ")
}

func TestSectionsAreFoundHoweverTheyAreHeaded(t *testing.T) {
	for _, form := range []string{
		"# %s", "#### %s:", "## 2. %s", "## (2) %s", "## B. %s", "## Section 2: %s",
		"## ✅ %s (draft)", "**%s**", "**%s:**", "__3. %s__", "%s:", "\n%s\n---",
		"\n1. **%s**",
	} {
		text := "\ufeff"
		for _, section := range [][2]string{
			{"out of scope", "d"},
			{"ANTI-CHEAT PROBES", "c"},
			{"User Tasks", "a\n  wrapped"},
			{"Evidence Required", "e"},
			{"Target", "Type: CLI"},
			{"Expected Observable Behaviour", "b"},
			{"User-Visible Goal", "g"},
		} {
			text += fmt.Sprintf(form+"\n- %s\n", section[0], section[1])
		}
		c, err := parse(t, strings.ReplaceAll(text, "\n", "\r\n"))
		if err != nil || outline(c) != "excluded-1 d; probe-1 c; task-1 a wrapped; behavior-1 b" ||
			c.Goal != "g" || !slices.Equal(c.Evidence, []string{"e"}) {
			t.Errorf("%q: %+v, %v", form, c, err)
		}
	}
}

func TestNoClauseOrStepIsLost(t *testing.T) {
	for text, want := range map[string]string{
		"### Setup\n- s\n### Notes\n- a\n## Notes\n- no":                                    "setup-1 s; task-1 a",
		"### Out of scope handling\n- a\n## Anti-Cheat Probes and checks\n- b":              "task-1 a; probe-1 b",
		"Intro.\n\n- a\n  - detail\n> - b":                                                  "task-1 a detail; task-2 b",
		"It saves.\n\n## Probes\nNone.\n## Behavior\n|Do|\n|-|\n|b|":                        "task-1 It saves.; behavior-1 b",
		"- group\n  - a\n    '''steps\n    x\n    '''\n  - b\n    ~~~Steps\n    y\n    ~~~": "task-1 a <x>; task-2 b <y>",
		"- a\n  - b\n    '''steps\n    x\n    '''\n\n  '''steps\n  y\n  '''":                "task-1 a <y>; task-2 b <x>",
		"1. a\n'''steps\n# note\nx \\\n y\n\nTarget:\n'''\n'''steps\nz\n'''\n2. b":          "task-1 a <x y> <Target:> <z>; task-2 b",
		"- a\n  '''steps\n  expect x contains “{”\n  expect y\n" +
			"  header A: [\n  1. z": "task-1 a <expect x contains “{”> <expect y> <header A: [> <1. z>",
		"- a\n<!--\n'''steps\nx\n'''\n-->\n\n''''markdown\n'''steps\nx\n'''\n''''": "task-1 a",
		"- a\n\n<details>\n<summary>More</summary>\n\n- b\n\n</details>":           "task-1 a; task-2 b",
	} {
		if c, err := parse(t, target+"## User Tasks\n"+text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := outline(c); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestWhatWouldLoseStepsIsRefusedWithItsLine(t *testing.T) {
	for text, line := range map[string]int{
		"- Note: a\n  '''steps\n  x\n  '''":                         4,
		"## Notes\n- a\n  '''steps\n  x\n  '''":                     5,
		"## Tasks\n- a\n  '''steps\n  x\nexpect y\n  '''\n- b":      7,
		"## Tasks\n- a\n  '''steps\n  x\n'''\n- b":                  7,
		"## Tasks\n- a\n\n        '''steps\n        x\n        '''": 6,
		"## Tasks\n- a\n'''\nx\n- b\n'''steps\ny\n'''":              8,
		"## Tasks\n- a\n  '''steps\n  run x \\\n  '''":              6,
		"- Type: toaster": 3,
	} {
		if _, err := parse(t, target+text); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("c.md:%d", line)) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	if _, err := parse(t, "## User Tasks\n- a"); err == nil || !strings.Contains(err.Error(), "no Target") {
		t.Errorf("got %v", err)
	}
}

func TestTargetInEachLayout(t *testing.T) {
	const want = "API ./s --port 1 http://127.0.0.1:1 [f/a.csv] [MY_TOKEN]"
	for _, text := range []string{
		"- Type: API\n- Launch or access: './s --port 1'\n- URL: http://127.0.0.1:1\n- Allowed fixtures or credentials: 'f/a.csv', '$MY_TOKEN'",
		"**Type:** REST API\n**Launch**: ./s --port 1\nURL: <http://127.0.0.1:1>\nFixtures: f/a.csv and\n$MY_TOKEN.",
		"|Field|Value|\n|-|-|\n|Type|web API|\n|Launch|'./s --port 1'|\n|URL|http://127.0.0.1:1|\n|Credentials|'f/a.csv', MY_TOKEN|",
		"|Type|Launch|URL|Fixtures|\n|-|-|-|-|\n|api|'./s --port 1'|http://127.0.0.1:1|'f/a.csv' '${MY_TOKEN}'|",
		"- Type: API\n- Content type: JSON\n- Launch or access: run '$ ./s --port 1', then open\n" +
			"  http://127.0.0.1:1.\n- Docs URL: http://127.0.0.1:2\n" +
			"- Allowed fixtures:\n  - './f/a.csv'\n  - '$MY_TOKEN'",
	} {
		c, err := parse(t, "## Target\n"+text)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprint(behaviordoc.TypeName(c.Target.GetType()), " ",
			c.Target.GetLaunch(), " ", c.Target.GetUrl(), " ", c.Fixtures, c.Variables); got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestOnlyAMarkTakesAClauseOutOfScope(t *testing.T) {
	for text, want := range map[string]bool{
		"Owner decision: the colour": true, "The colour (owner’s decision)": true, "The colour is the owner's decision.": true,
		"Dark mode [out of scope]": true, "Dark mode — out of scope.": true, "Sorting needs a product decision.": true,
		"Out of scope requests get a 403.": false, "The page shows the owner's decision.": false, "Product decision records are listed.": false,
		"This is not an owner decision.": false, "The owner decides who may edit, and others get a 403.": false,
	} {
		for _, steps := range [][]string{nil, {"x"}} {
			if got := new(behaviordoc.Contract).Add(pb.ClauseKind_CLAUSE_KIND_TASK, text, steps...).IsOutOfScope(); got != want {
				t.Errorf("%q with steps %q: got %v", text, steps, got)
			}
		}
	}
}

func TestMarkdownKeepsHostileTextAsText(t *testing.T) {
	for _, text := range []string{
		"## Out Of Scope", "**Out Of Scope**", "Out Of Scope:", "User Tasks", "```steps",
		"~~~steps", "<!-- a", "1. a", "- a", "a | b &amp; [c](d) \\", "_a_ `b` FR-007",
		"a\n## Target\n- Launch: `b`",
	} {
		written := &behaviordoc.Contract{
			Title: text, Goal: text,
			Fixtures: []string{"Makefile", "a b.csv"}, Variables: []string{"key"}, OpenAPI: "a.yaml",
			Target: &pb.Target{Type: pb.TargetType_TARGET_TYPE_WEB_APP, Launch: "run " + text, Url: "http://127.0.0.1:1/a_b_"},
		}
		written.Add(pb.ClauseKind_CLAUSE_KIND_TASK, text, "put "+strings.TrimSuffix(text, ` \`), "expect x")
		written.Add(pb.ClauseKind_CLAUSE_KIND_PROBE, text)
		read, err := behaviordoc.Parse(t.Context(), workspace.TextDocument("c.md", written.Markdown()))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if read.Markdown() != written.Markdown() || outline(read) != strings.ReplaceAll(outline(written), "\n", " ") {
			t.Errorf("%q: wrote\n%s\nand read\n%s", text, written.Markdown(), read.Markdown())
		}
	}
}
