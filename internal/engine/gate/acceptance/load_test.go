package acceptance

import (
	"errors"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
)

func TestRefusedChoices(t *testing.T) {
	code := open(t, map[string]string{ours: "Nothing yet."})
	for _, choice := range []Choice{
		{Spec: "SPEC-1"},
		{Spec: "SPEC-9"},
		{Spec: "../specs/SPEC-1"},
		{Spec: ".."},
		{File: workspace.TextDocument("a.md", "")},
		{File: workspace.TextDocument("a.md", "## AC-1"), Spec: "SPEC-1"},
	} {
		_, err := Load(t.Context(), code, choice)
		if _, refused := errors.AsType[*refusal.Error](err); !refused {
			t.Errorf("%v: got %v, want a refusal", choice, err)
		}
	}
}

func TestTheChangeChoosesTheSpec(t *testing.T) {
	code := open(t, map[string]string{ours: "## S1: a", theirs: "## S1: b", ".autopus/specs/empty/acceptance.md": "Later."})
	for _, c := range []struct {
		changed  []string
		status   pb.Status
		evidence string
	}{
		{nil, pb.Status_STATUS_FAIL, "0/2 = 0%; uncovered: SPEC-1 S1, SPEC-2 S1"},
		{[]string{"main.go"}, pb.Status_STATUS_SKIP, "the change touches no spec"},
		{[]string{".autopus/specs/SPEC-2/plan.md"}, pb.Status_STATUS_FAIL, "0/1 = 0%; uncovered: S1"},
		{[]string{ours, theirs}, pb.Status_STATUS_FAIL, "0/2 = 0%; uncovered: SPEC-1 S1, SPEC-2 S1"},
		{[]string{".autopus/specs/empty/plan.md"}, pb.Status_STATUS_BLOCKED, "no acceptance criterion"},
	} {
		code.Change = nil
		if c.changed != nil {
			code.Change = &codebase.Change{Deleted: c.changed}
		}
		criteria, in := prepare(t, code, Choice{})
		if result := judged(t, criteria, in); result.GetStatus() != c.status || !strings.Contains(result.GetEvidence(), c.evidence) {
			t.Errorf("%q: got %v", c.changed, result)
		}
	}
}

func TestScenariosOfAFeatureSpec(t *testing.T) {
	code := open(t, map[string]string{
		"specs/001-loans/spec.md": featureSpec, "specs/002-fines/spec.md": featureSpec,
		"a.test.js": "// specs/001-loans\nconst a = 1; it('US1-2 refuses', f)", "b.test.js": "it('US1-1 lends', f)",
	})
	criteria, in := prepare(t, code, Choice{File: workspace.TextDocument("specs/001-loans/spec.md", featureSpec)})
	if got := judged(t, criteria, in).GetEvidence(); got != "1/3 = 33.3%; uncovered: US1-1, US2-1" {
		t.Errorf("got %q", got)
	}
}

func TestTheIDsOfTheTraceCoverCriteriaToo(t *testing.T) {
	const kiro = "# Requirements\n\n### Requirement 1\n\n**User Story:** As a reader, I want loans.\n\n#### Acceptance Criteria\n\n" +
		"1. WHEN a reader borrows THEN the system SHALL lend\n2. WHEN a loan is late THEN the system SHALL fine\n"
	code := open(t, map[string]string{"a.test.js": "it('REQ-1.2 fines', f)"})
	criteria, in := prepare(t, code, Choice{File: workspace.TextDocument("requirements.md", kiro)})
	if got := judged(t, criteria, in).GetEvidence(); !strings.HasPrefix(got, "1/2") {
		t.Errorf("got %q", got)
	}
}
