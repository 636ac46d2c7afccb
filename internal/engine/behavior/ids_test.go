package behavior_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// idOf works an id out as the manual says.
func idOf(sort, route string) string {
	return fmt.Sprintf("%s-%.4x", sort, sha256.Sum256([]byte(route)))
}

func idsByText(report *pb.Report) map[string]string {
	ids := map[string]string{}
	for _, clause := range report.GetBehavior().GetClauses() {
		ids[clause.GetText()] = clause.GetId()
	}
	return ids
}

func TestDraftedIDsDoNotDependOnPosition(t *testing.T) {
	const settings = "  /settings: {put: " + answers + "}\n"
	first := idsByText(behaviortest.Run(t, probing(newStore(t, ""), collection("notes")+collection("tags")+settings)))
	grown := probing(newStore(t, ""), settings+collection("cats")+collection("tags")+collection("Notes")+collection("notes"))
	report := behaviortest.Run(t, grown)
	later := idsByText(report)
	if len(first) != 13 || len(later) != 25 {
		t.Fatalf("got %v and %v", first, later)
	}
	for text, id := range first {
		if later[text] != id {
			t.Errorf("%s was %s, and is %s", text, id, later[text])
		}
	}
	if passed := behaviortest.With(report, pb.Status_STATUS_PASS); !slices.Contains(passed, idOf("probe-read-back", "POST /notes")) {
		t.Errorf("got %v", passed)
	}
}

func TestIDsOfASavedContractSurviveEdits(t *testing.T) {
	request := probing(newStore(t, ""), collection("notes"))
	saved := behaviortest.Run(t, request).GetBehavior().GetContract().GetText()
	readBack, invalid := idOf("probe-read-back", "POST /notes"), idOf("probe-invalid", "POST /notes")
	readOnly, boundary := idOf("probe-read-only", "POST /notes"), idOf("probe-boundary", "POST /notes")
	const heading, steps = "## Anti-Cheat Probes\n", "\n  ~~~steps\n  GET /notes\n  expect status 200\n  ~~~\n"
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"a probe put first", strings.Replace(saved, heading, heading+"- Mine."+steps,
			1), []string{"probe-1", readBack, invalid, readOnly, boundary}},
		{"a probe copied", saved + "- [" + readBack + "] Mine." + steps, []string{readBack, invalid, readOnly, boundary, "probe-1"}},
		{"no ids, as 0.1.0 stored it", regexp.MustCompile(`- \[.*?\] `).ReplaceAllString(saved,
			"- "), []string{"probe-1", "probe-2", "probe-3", "probe-4"}},
	} {
		edited := behaviortest.Contract(c.text)
		edited.Files, edited.Only = []*pb.Document{request.GetOpenapi()}, c.want
		if got := behaviortest.With(behaviortest.Run(t, edited), pb.Status_STATUS_PASS); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
