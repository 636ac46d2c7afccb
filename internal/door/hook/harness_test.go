package hook_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/hook"
)

const (
	specFile = "specs/001-shop/spec.md"
	spec     = "# Feature Specification: Shop\n\n## Requirements\n\n- **FR-001**: System MUST list orders.\n"
)

// sitting is a session in a project whose file "work" says how a check ends. The CLI's tests run the real check.
type sitting struct {
	*testing.T
	testenv.Tree
	hook.Hook
	event hook.Event
	// bases holds the base of each check so far.
	bases []string
}

func newSitting(t *testing.T) *sitting {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	s := &sitting{T: t, Tree: testenv.NewTree(t, specFile, spec, "work", "none")}
	s.Agent, _ = hook.Named("Claude")
	s.event = hook.Event{SessionID: "one", Folder: s.Dir}
	s.Check = func(ctx context.Context, folder, base string) (*pb.Report, error) {
		s.bases = append(s.bases, base)
		work, _ := os.ReadFile(filepath.Join(folder, "work"))
		return result(ctx, strings.Fields(string(work))[0])
	}
	return s
}

func result(ctx context.Context, word string) (*pb.Report, error) {
	details := &pb.FeatureDetails{Scope: "every file", Requirements: []*pb.RequirementVerdict{{Id: "FR-001"}}}
	report := &pb.Report{Verdict: pb.Verdict_VERDICT_BLOCKED, Details: &pb.Report_Feature{Feature: details}}
	next := func(action pb.NextAction, problem string) {
		details.NextSteps = []*pb.NextStep{{Action: action, Problem: problem}}
	}
	switch word {
	case "done":
		report.Verdict = pb.Verdict_VERDICT_PASS
	case "partial":
		report.Verdict, details.Requirements[0].Unclaimed = pb.Verdict_VERDICT_CONDITIONAL_PASS, true
		details.Reliances = []*pb.Reliance{{Text: "a waiver"}}
	case "unproven":
		next(pb.NextAction_NEXT_ACTION_PROVE, "FR-001 is unproven.")
	case "question":
		next(pb.NextAction_NEXT_ACTION_DECIDE, "The spec asks.")
	case "tool":
		next(pb.NextAction_NEXT_ACTION_UNBLOCK, "build: go is not installed; get it.")
	case "server":
		report.Checks = []*pb.CheckResult{{Id: "app", Status: pb.Status_STATUS_WARN, Evidence: "uvicorn is not installed"}}
	case "goal":
		report.Verdict, details.Escalation = pb.Verdict_VERDICT_FAIL, pb.Escalation_ESCALATION_REVIEW_NEEDED
	case "refused":
		return nil, refusal.Invalid("the settings are malformed")
	case "error":
		return nil, errors.New("the disk is full")
	case "panic":
		panic("a bug")
	case "slow":
		<-ctx.Done()
		return nil, ctx.Err()
	default:
		report.Verdict = pb.Verdict_VERDICT_FAIL
		next(pb.NextAction_NEXT_ACTION_FIX, "A test says: the printer is not installed.")
	}
	return report, nil
}

func (s *sitting) commit() string {
	return strings.TrimSpace(s.Commit("Work").Git("rev-parse", "HEAD"))
}

func (s *sitting) start() *sitting {
	s.Helper()
	event := s.event
	event.Name = "UserPromptSubmit"
	if answer := s.Answer(s.Context(), event); answer != (hook.Answer{}) {
		s.Errorf("a start got %+v", answer)
	}
	return s
}

func (s *sitting) works(word string) *sitting {
	s.Write("work", word)
	return s
}

// stops wants a hold and a notice that have these words, and none where the words are empty.
func (s *sitting) stops(hold, notice string) *sitting {
	s.Helper()
	got := s.Answer(s.Context(), s.event)
	has := func(text, want string) bool { return strings.Contains(text, want) && (text == "") == (want == "") }
	if !has(got.Hold, hold) || !has(got.Notice, notice) {
		s.Errorf("got %+v\nwant the hold %q and the notice %q", got, hold, notice)
	}
	return s
}

func (s *sitting) wantBases(want ...string) {
	s.Helper()
	if !slices.Equal(s.bases, want) {
		s.Errorf("the checks had the bases %q, want %q", s.bases, want)
	}
}
