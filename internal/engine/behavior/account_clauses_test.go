package behavior_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// misplaced holds what reads as a clause where none is run, and notes what does not.
var (
	misplaced = []string{
		"## Expected Results\n- Duplicates are removed.\n", "## Acceptance Criteria\nIt rejects binary input.\n",
		"## Speed\nA page must load in a second.\n", "## Limits\n| Case | Result |\n|---|---|\n| Empty | Refused |\n",
		"## Goal\nSort.\n### Acceptance\n1. It sorts.\n", "## Tasks\n\nNone of the notes may be lost.\n",
		"## Goal\n**Acceptance criteria**\n- It sorts.\n",
		"## Results\n- Status: 404 for a stranger\n", "## Journey\n- See the total.\n",
		"## Flows\n```gherkin\nScenario: Save\n```\n", "## Release notes export\n- It has a title.\n",
	}
	notes = []string{
		"## Notes\n- Written for the March release.\n", "## Why\nUsers asked for it.\n", "## Tasks\n\nNote: these run in order.\n",
		"## 7. References\n1. RFC 9110\n", "## Anti-Cheat Probes\nNone.\n",
	}
)

func TestAClauseThatIsNotRunBlocksAndANoteDoesNot(t *testing.T) {
	m, good := newMirror(t), item("Good.", "GET /; expect status 200")
	for _, added := range misplaced {
		request := tasksAt(m.URL, good, added)
		if got := omissions(wantVerdict(t, request, "BLOCKED"), pb.ItemKind_ITEM_KIND_CLAUSE); got != "unread-1 UNREAD UNKNOWN_SECTION" {
			t.Errorf("%s: %s", added, got)
		}
		request.Exclude = []string{"unread-1"}
		wantVerdict(t, request, "PASS")
	}
	for _, added := range notes {
		wantVerdict(t, tasksAt(m.URL, good, added), "PASS")
	}
	start := "\n## Target\n- Type: API\n- URL: " + m.URL + "\n## User Tasks\nA user should be able to do the following.\n\n" + good
	wantVerdict(t, behaviortest.Contract("# Shop\nWhat the shop must do.\n\n- Author: Kim\n"+start), "PASS")
	wantVerdict(t, behaviortest.Contract("# Shop\n- It takes cards.\n"+start), "BLOCKED")
}

func TestAClauseThatTakesAnyStatusWarns(t *testing.T) {
	m := newMirror(t)
	for steps, want := range map[string]string{
		"expect status 2xx or 4xx": "CONDITIONAL_PASS", "expect status != 500": "CONDITIONAL_PASS",
		"expect status < 500":  "CONDITIONAL_PASS",
		"expect status exists": "CONDITIONAL_PASS", "expect status 404 or 410": "PASS", "expect status != 200": "CONDITIONAL_PASS",
		"expect status >= 400": "PASS", "expect status != 500; expect body is empty": "PASS",
	} {
		report := wantVerdict(t, tasksAt(m.URL, item("A.", "GET /status/404; "+steps)), want)
		if want != "PASS" && !strings.Contains(report.GetChecks()[0].String(), "status was 404") {
			t.Errorf("%s: %v", steps, report.GetChecks()[0])
		}
	}
}

func TestNothingThatIsAddedTurnsAVerdictIntoAPass(t *testing.T) {
	random, m := rand.New(rand.NewPCG(12, 0)), newMirror(t)
	// mix puts some of the additions before and after a text.
	mix := func(text string, additions []string) string {
		for _, at := range random.Perm(len(additions))[:1+random.IntN(3)] {
			if random.IntN(2) == 0 {
				text = additions[at] + text
			} else {
				text += additions[at]
			}
		}
		return text
	}
	sections := slices.Concat(misplaced, notes, []string{
		"## Out Of Scope\n- Colours.\n",
		"## Probes\n" + item("Good.", "GET /; expect status 200"),
	})
	paths := []string{collection("tags"), collection("search"), "  /pots: {" + lists + "}\n", "  /login: {post: " + answers + "}\n"}
	for added := range unprobeable {
		if strings.HasPrefix(added, " ") && !strings.Contains(added, "/feedback") {
			paths = append(paths, added)
		}
	}
	slices.Sort(paths)
	for range 20 {
		wantVerdict(t, tasksAt(m.URL, mix("## User Tasks\n"+item("Bad.", "GET /; expect status 500"), sections)), "FAIL")
		wantVerdict(t, tasksAt(m.URL, mix("## User Tasks\n- Only prose.\n", sections)), "BLOCKED")
		wantVerdict(t, probing(newStore(t, "notes"), mix(collection("notes"), paths)), "FAIL")
		wantVerdict(t, probing(newStore(t, ""), mix("  /feedback: {"+creates+"}\n", paths)), "BLOCKED")
	}
}

func TestReadOnlyRunsNoCommandAndNoDisguisedWrite(t *testing.T) {
	m := newMirror(t)
	request := tasksAt(m.URL, item("A.", "run true; expect exit 0"), item("B.", "GET /notes/1?_method=delete; expect status 200"),
		item("C.", "header X-HTTP-Method-Override: PUT; GET /notes/1; expect status 200"))
	request.ReadOnly = true
	if wantEndings(t, request, "task-1 BLOCKED, task-2 BLOCKED, task-3 BLOCKED"); m.requests.Load() != 0 {
		t.Errorf("%d requests", m.requests.Load())
	}
}
