package render_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/door/render"
)

func gateReport(verdict pb.Verdict, status pb.Status, details *pb.GateDetails, findings ...*pb.Finding) *pb.Report {
	details.Gate, details.Scope = 2, "every file"
	return &pb.Report{
		Engine: pb.Engine_ENGINE_GATE, Verdict: verdict, Details: &pb.Report_Gate{Gate: details},
		Checks: []*pb.CheckResult{
			{Step: "6a-L2", Id: "stub-bodies", Title: "Stub bodies", Status: status, Evidence: "1 function", Findings: findings},
		},
	}
}

func stubFinding(severity pb.Severity) *pb.Finding {
	return &pb.Finding{
		Rule: "stub.empty", Severity: severity, Message: "the body is `return nil`", Remedy: "implement it (SPEC-008 AC-03)",
		Subjects: []string{"issueRefund"}, Location: &pb.Location{Path: "src/billing/refund.go", Line: 47},
	}
}

func TestGateReports(t *testing.T) {
	failed := func(attempt int32, escalation pb.Escalation) *pb.Report {
		details := &pb.GateDetails{Attempt: attempt, MaxRetries: 3, Escalation: escalation}
		return gateReport(pb.Verdict_VERDICT_FAIL, pb.Status_STATUS_FAIL, details, stubFinding(pb.Severity_SEVERITY_ERROR))
	}
	passed := gateReport(pb.Verdict_VERDICT_PASS, pb.Status_STATUS_PASS, &pb.GateDetails{Waived: 1}, stubFinding(pb.Severity_SEVERITY_NOTE))
	warned := gateReport(pb.Verdict_VERDICT_CONDITIONAL_PASS, pb.Status_STATUS_WARN,
		&pb.GateDetails{DebtFile: "debt.md"}, stubFinding(pb.Severity_SEVERITY_WARNING))
	for name, c := range map[string]struct {
		report  *pb.Report
		format  string
		verbose bool
		want    string
	}{
		"failure": {failed(1, 0), "text", false, `<- blocking

VERDICT: FAIL (1 blocking issue)
Retry: 1/3

Required fix
Check 6a-L2: stub at src/billing/refund.go:47
  Function: issueRefund
  Issue: the body is ` + "`return nil`" + `
  Action: implement it (SPEC-008 AC-03)
`},
		"retries used up": {failed(3, pb.Escalation_ESCALATION_RETRIES_EXHAUSTED), "text", false, "Retry: 3/3\nESCALATE: the retries"},
		"breaker":         {failed(3, pb.Escalation_ESCALATION_CIRCUIT_BREAKER), "markdown", false, "circuit breaker"},
		"pass":            {passed, "text", false, "Gate 2 Verdict: PASS (1 check passed, 0 skipped, 1 waived; every file)\n"},
		"verbose pass":    {passed, "text", true, "Notes\n  src/billing/refund.go:47"},
		"warnings":        {warned, "text", false, "VERDICT: CONDITIONAL_PASS (1 warning)\nThe warnings are kept in debt.md.\n"},
		"blocked": {gateReport(pb.Verdict_VERDICT_BLOCKED, pb.Status_STATUS_BLOCKED,
			&pb.GateDetails{}), "text", false, "VERDICT: BLOCKED (1 check could not be done)\n"},
	} {
		format, found := render.ByName(c.format)
		if !found {
			t.Fatalf("no format %s", c.format)
		}
		if got, err := format.Print(c.report, render.Options{Verbose: c.verbose}); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %v\n%s", name, err, got)
		}
	}
}
