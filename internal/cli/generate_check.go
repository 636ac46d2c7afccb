package cli

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/generate"
)

// addComparison fails the report of a --check that found files out of date, so that no format shows a clean run.
func (o outputFolder) addComparison(report *pb.Report, changed []*pb.Document, stale []string) {
	names := slices.Clone(stale)
	for _, file := range changed {
		names = append(names, file.GetPath())
	}
	if len(names) == 0 {
		return
	}
	result := &pb.CheckResult{Id: "up-to-date", Title: "Up to date", Status: pb.Status_STATUS_FAIL, Evidence: check.Count(len(names), "file") + " out of date"}
	for _, name := range names {
		result.Findings = append(result.Findings, generate.OutOfDate.Finding(&pb.Finding{
			Message: name + " is out of date.", Remedy: "Generate again without --check.", Subjects: []string{name}, Location: &pb.Location{Path: o.at(name)},
		}))
	}
	result.Findings = check.Settle(result.GetFindings())
	report.Checks, report.Verdict = append(report.Checks, result), pb.Verdict_VERDICT_FAIL
}
