package rules

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestEveryRuleHasHelp(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range All() {
		if seen[entry.ID] || entry.Summary == "" || entry.Severity == "unspecified" || !strings.HasSuffix(entry.Help, ".") {
			t.Errorf("%s is listed twice, or lacks a summary, a severity or its help", entry.ID)
		}
		seen[entry.ID] = true
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	page, err := os.ReadFile(testenv.Root("docs", "rules.md"))
	if want := Markdown(All()); err != nil || string(page) != want && string(page) != check.Seal("report", want) {
		t.Errorf("run: go run ./cmd/referee rules -o docs/rules.md (%v)", err)
	}
}

func TestFind(t *testing.T) {
	for name, want := range map[string]string{
		"migration.destructive": "migration.destructive (error, gate)\n\nA migration destroys",
		"PINS.*":                "pins.overruled  warning   An agent",
		"validate":              "contract.actor-invisible ",
	} {
		if got := Text(Find(name)); !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %s", name, got)
		}
	}
	var back struct{ Rules []Entry }
	text, _ := JSON(Find("stub.empty"))
	if err := json.Unmarshal([]byte(text), &back); err != nil || len(back.Rules) != 1 || back.Rules[0].Help != Find("stub.empty")[0].Help {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestNear(t *testing.T) {
	for name, want := range map[string]string{
		"stub.emtpy": "stub.empty", "always-yes": "stub.always-yes", "stubs": "stub.always-yes", "Test.Failed": "tests.failed",
	} {
		if got := Near(name); !slices.Contains(got, want) {
			t.Errorf("%q gave %v", name, got)
		}
	}
	if got := Near("zzz"); len(got) > 0 {
		t.Errorf("got %v", got)
	}
}
