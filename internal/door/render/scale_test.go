package render_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

// largeValidation has findings of several rules in turn, and a row for every fifth.
func largeValidation(findings int) *pb.Report {
	report := validationReport("x")
	result := report.GetChecks()[0]
	result.Findings, report.Matrix.Rows = nil, nil
	for i := range findings {
		route := fmt.Sprintf("/repos/{owner}/{repo}/branch_rules-%d", i)
		result.Findings = append(result.Findings, &pb.Finding{
			Rule: fmt.Sprint("contract.rule-", i%7), Severity: check.Error, Subjects: []string{"GET " + route}, Fingerprint: fmt.Sprintf("%016x", i),
			Message:  "The operation GET " + route + " has no `x-source-interaction`.",
			Remedy:   fmt.Sprintf("Name the interaction that it serves, such as INT-%02d, or remove the operation.", i%7),
			Location: &pb.Location{Path: "contracts/github.openapi.yaml", Line: int32(1 + 20*i), Column: 5},
		})
		if i%5 == 0 {
			report.Matrix.Rows = append(report.Matrix.Rows, &pb.MatrixRow{
				SourceId: fmt.Sprint("INT-", i), SourceStep: int32(i), SourceFlow: "basic_flow",
				Operations: []*pb.Operation{{OperationId: fmt.Sprint("getRule", i), Method: "GET", Path: route}},
			})
		}
	}
	return report
}

func largeTrace(findings int) *pb.Report {
	report, details := largeValidation(findings), &pb.TraceDetails{}
	for i := range findings / 5 {
		link := &pb.Link{State: pb.LinkState_LINK_STATE_NOT_CHECKED, Summary: fmt.Sprint("no test names it ", i/3)}
		details.Rows = append(details.Rows, &pb.TraceRow{
			Id: fmt.Sprint("FR-", i), Text: strings.Repeat("Users MUST list. ", 4),
			Location: &pb.Location{Path: fmt.Sprint(i/20, "/spec.md")}, Tests: link, Route: link,
		})
	}
	report.Matrix, report.Details = nil, &pb.Report_Trace{Trace: details}
	return report
}

func largeBehavior(findings int) *pb.Report {
	report := &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL, Details: &pb.Report_Behavior{Behavior: &pb.BehaviorDetails{}}}
	for i, finding := range largeValidation(findings).GetChecks()[0].GetFindings() {
		finding.ReproductionSteps = []string{"GET /notes", "expect status 200"}
		report.Checks = append(report.Checks, &pb.CheckResult{
			Id: fmt.Sprint("task-", i), Title: "List notes.", Evidence: finding.GetMessage(), Findings: []*pb.Finding{finding},
			Status: []pb.Status{pb.Status_STATUS_FAIL, pb.Status_STATUS_BLOCKED}[i%2],
		})
	}
	return report
}

func BenchmarkScale(b *testing.B) {
	formats := map[string]render.Format{"report": {Print: render.Markdown}}
	for _, name := range render.Names() {
		formats[name], _ = render.ByName(name)
	}
	for _, shape := range []struct {
		name  string
		build func(findings int) *pb.Report
	}{{"validation", largeValidation}, {"trace", largeTrace}, {"behavior", largeBehavior}} {
		for _, name := range append(render.Names(), "report") {
			for _, times := range []int{1, 10} {
				b.Run(fmt.Sprintf("%s-%s/%dx", shape.name, name, times), func(b *testing.B) {
					report := shape.build(1000 * times)
					b.ReportAllocs()
					for b.Loop() {
						if _, err := formats[name].Print(report, render.Options{}); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
