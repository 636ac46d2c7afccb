package render_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

func behaviorReport(verdict pb.Verdict, results ...*pb.CheckResult) *pb.Report {
	details := &pb.BehaviorDetails{
		Target:   &pb.Target{Type: pb.TargetType_TARGET_TYPE_API, Url: "http://127.0.0.1:3000", Launch: "./notes"},
		Contract: workspace.TextDocument("c.md", "# Notes\n"), ContractDrafted: true, Seed: 7,
		Clauses: []*pb.Clause{{Id: "probe-1", Kind: pb.ClauseKind_CLAUSE_KIND_PROBE}},
	}
	return &pb.Report{Verdict: verdict, Checks: results, Details: &pb.Report_Behavior{Behavior: details}}
}

func failedBehavior() *pb.Report {
	prose := func(id string) *pb.CheckResult {
		return &pb.CheckResult{Id: id, Status: pb.Status_STATUS_BLOCKED, Evidence: "it has no steps", Findings: []*pb.Finding{
			{Rule: "behavior.no-steps", Severity: check.Note, Remedy: "Add steps.", ReproductionSteps: []string{"GET /PATH"}},
		}}
	}
	return behaviorReport(pb.Verdict_VERDICT_FAIL, prose("task-1"), prose("task-2"), prose("task-3"), prose("task-5"), &pb.CheckResult{
		Id: "probe-1", Title: "It reads back.", Status: pb.Status_STATUS_FAIL, Evidence: "it is gone",
		Findings: []*pb.Finding{
			{Severity: check.Critical, Message: "It is gone.", Location: &pb.Location{Path: "c.md", Line: 9}, ReproductionSteps: []string{"GET /1"}},
		},
		Attachments: []*pb.Attachment{
			{MediaType: "text/plain", Document: workspace.TextDocument("probe-1.txt", "first\n2\n3\n4\n5\n< 404 \x1b[2J```\n")},
			{MediaType: "image/png", Document: &pb.Document{Path: "probe-1-1.png"}},
		},
	})
}

func passedOnItsWord() *pb.Report {
	return behaviorReport(pb.Verdict_VERDICT_PASS, &pb.CheckResult{Id: "task-1", Status: pb.Status_STATUS_PASS, Findings: []*pb.Finding{
		{Rule: "behavior.own-word", Severity: check.Warning, Message: "Only its word.", Remedy: "Read it back."},
	}})
}

func TestBehaviorFormats(t *testing.T) {
	for name, c := range map[string]struct {
		report       *pb.Report
		format       func(*pb.Report, render.Options) (string, error)
		has, hasNone []string
	}{
		"text": {failedBehavior(), render.Text, []string{
			"FAIL probe-1 (c.md:9): It reads back.\n  It is gone.\n  Steps to reproduce:\n    GET /1\n", "… 2 earlier lines", "probe-1-1.png",
			"Blocked\n  task-1 to task-3, task-5: it has no steps\n    -> Add steps.\n       GET /PATH\n\n",
			"0 passed, 1 failed, 4 blocked, 0 out of scope; seed 7", "--only task-1,task-2,task-3,task-5,probe-1 --seed 7",
		}, []string{"\x1b", "first"}},
		"text of a pass": {passedOnItsWord(), render.Text, []string{
			"WARN task-1", "-> Read it back.", "Verdict: PASS",
		}, []string{"task-1  PASS", "rerun"}},
		"nothing ran": {behaviorReport(pb.Verdict_VERDICT_BLOCKED), render.Text, []string{"nothing was shown to work"}, nil},
		"markdown": {failedBehavior(), render.Markdown, []string{
			"**Target:** API", "### probe-1: It reads back.", "\n    first\n", "## Anti-Cheat Probes Run\n\n| Id",
			"- task-1 to task-3, task-5: it has no steps", "## Contract Used\n\n    # Notes",
		}, []string{"\x1b", "\n```"}},
		"markdown of a pass": {passedOnItsWord(), render.Markdown, []string{"## Remaining Blockers\n\nNone."}, nil},
		"summary": {failedBehavior(), render.BehaviorJSON, []string{
			`"overall_behavior": "violates_contract"`, `"contract_clause": "probe-1: It reads back."`, `"severity": "critical"`, `"severity": null`,
			`"result": "fail: it is gone"`, `"task-1, task-2, task-3, task-5: it has no steps"`, `"confidence": 0` + "\n",
		}, []string{"GET /PATH"}},
		"summary of a pass": {passedOnItsWord(), render.BehaviorJSON, []string{
			`"satisfies_contract"`, `"overall_confidence": 0.5`, `"blockers": []`, `"anti_cheat_probes": []`,
		}, nil},
	} {
		got, err := c.format(c.report, render.Options{})
		holds := func(text string) bool { return strings.Contains(got, text) }
		if lacking := slices.DeleteFunc(c.has, holds); err != nil || len(lacking) > 0 || slices.ContainsFunc(c.hasNone, holds) {
			t.Errorf("%s: error %v; lacks %q, or has one of %q:\n%s", name, err, lacking, c.hasNone, got)
		}
	}
}

func TestASummaryGivesBackWhatDidNotPass(t *testing.T) {
	for _, report := range []*pb.Report{failedBehavior(), passedOnItsWord()} {
		text, _ := render.BehaviorJSON(report, render.Options{})
		var summary render.BehaviorSummary
		if err := json.Unmarshal([]byte(text), &summary); err != nil ||
			!slices.Equal(render.Unpassed(summary.Statuses()), render.Unpassed(report)) {
			t.Errorf("%v: %v", err, summary)
		}
	}
}
