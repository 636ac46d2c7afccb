package script_test

import (
	"net/http"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// storing changes a text field before the site keeps it.
func storing(field string, change func(string) string) rule {
	return func(_ *site, _ *http.Request, sent row) (int, any) {
		if value, isText := sent[field].(string); isText {
			sent[field] = change(value)
		}
		return 0, nil
	}
}

func TestAnotherFormOfAValuePassesAndAnotherValueFails(t *testing.T) {
	for _, c := range []struct {
		field, verdict string
		change         func(string) string
	}{
		{"color", "PASS", func(sent string) string { return strings.TrimPrefix(sent, "#") }},
		{"color", "FAIL", func(string) string { return "" }},
		{"due_at", "PASS", func(sent string) string { return strings.Split(sent, "T")[0] + "T23:59:59Z" }},
		{"due_at", "FAIL", func(string) string { return "2001-01-01T23:59:59Z" }},
	} {
		wantVerdict(t, (&site{kinds: only(fields("name! " + c.field)), rule: storing(c.field, c.change)}).start(t), c.verdict)
	}
}

func TestACrashOnAnOptionalFieldFailsOneClauseAndTheOthersGetPastIt(t *testing.T) {
	s := &site{kinds: only(fields("name! readme")), rule: func(_ *site, r *http.Request, sent row) (int, any) {
		if _, isText := sent["readme"].(string); isText && r.Method == http.MethodPost {
			return http.StatusInternalServerError, row{}
		}
		return 0, nil
	}}
	report := wantVerdict(t, s.start(t), "FAIL")
	if len(behaviortest.With(report, pb.Status_STATUS_PASS)) != len(report.GetChecks())-1 {
		t.Error(behaviortest.Describe(report))
	}
}

func TestA405FailsUnlessTheOperationGivesAReason(t *testing.T) {
	for message, verdict := range map[string]string{"Method Not Allowed": "FAIL", "only an organization has teams": "BLOCKED"} {
		s := &site{more: "  /teams: {get: " + counts + "}", rule: func(*site, *http.Request, row) (int, any) {
			return http.StatusMethodNotAllowed, row{"detail": message}
		}}
		if report := wantVerdict(t, s.start(t), verdict); !strings.Contains(report.GetChecks()[0].GetEvidence(), message) {
			t.Error(behaviortest.Describe(report))
		}
	}
}

func TestAPathWithADottedEndIsJudgedByItsOwnOperation(t *testing.T) {
	s := &site{
		more: "  '/a/{sha}': {get: {" + gives("200", "{type: object}") +
			"}}\n  '/a/{sha}.{form}': {get: {" + gives("200", "{type: string}") + "}}",
		rule: func(_ *site, r *http.Request, _ row) (int, any) {
			return http.StatusOK, map[bool]any{true: "a diff", false: row{}}[strings.Contains(r.URL.Path, ".")]
		},
	}
	wantVerdict(t, s.start(t), "PASS")
}

func TestWhatGoesWithItsParentIsNotListedAsLeft(t *testing.T) {
	s := &site{
		kinds: []kind{{path: "/posts", schema: fields("name!")}, {path: "/posts/{post}/votes", schema: fields("name!"), lacks: "DELETE"}},
	}
	if left := wantVerdict(t, s.start(t), "PASS").GetBehavior().GetLeftBehind(); len(left)+len(s.rows) > 0 {
		t.Errorf("%v stay, and %q are listed", s.rows, left)
	}
}

func TestADeprecatedFieldMayBeIgnored(t *testing.T) {
	schema := `{"type": "object", "properties": {"name": {"type": "string"}, "old": {"type": "string", "deprecated": true}}}`
	wantVerdict(t, (&site{kinds: only(schema), rule: storing("old", func(string) string { return "" })}).start(t), "PASS")
}
