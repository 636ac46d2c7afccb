package generate

import (
	"strconv"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

var outOfDate = rules.Error("generate.out-of-date", "A generated file differs from what its source now gives.",
	"Whoever reads the file works from an older source. Generate again without `--check`, and commit the result.")

// FailAsOutdated fails a report whose files differ from those on disk, so that no format shows a clean run.
// pathOf says where a file lies.
func FailAsOutdated(report *pb.Report, changed []*pb.Document, stale []string, pathOf func(name string) string) {
	var findings []*pb.Finding
	add := func(name, fault string) {
		findings = append(findings, outOfDate.Finding(&pb.Finding{
			Message: name + fault, Remedy: "Generate again without --check.", Subjects: []string{name}, Location: &pb.Location{Path: pathOf(name)},
		}))
	}
	for _, name := range stale {
		add(name, " is no longer generated.")
	}
	for _, file := range changed {
		add(file.GetPath(), " is out of date.")
	}
	report.Verdict = pb.Verdict_VERDICT_FAIL
	report.Checks = append(report.Checks, &pb.CheckResult{
		Id: "up-to-date", Step: strconv.Itoa(len(report.GetChecks()) + 1), Title: "Files on disk", Status: pb.Status_STATUS_FAIL,
		Evidence: check.Count(len(findings), "file") + " out of date", Findings: check.Settle(findings),
	})
}
