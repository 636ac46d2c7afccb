package render

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// everyFinding gives each finding with its check, and then the notices, which have none.
func everyFinding(report *pb.Report) iter.Seq2[*pb.CheckResult, *pb.Finding] {
	return func(yield func(*pb.CheckResult, *pb.Finding) bool) {
		for _, result := range report.GetChecks() {
			for _, finding := range result.GetFindings() {
				if !yield(result, finding) {
					return
				}
			}
		}
		for _, notice := range report.GetNotices() {
			if !yield(nil, notice) {
				return
			}
		}
	}
}

// weighty gives the findings of a check that are more than notes.
func weighty(result *pb.CheckResult) []*pb.Finding {
	return slices.DeleteFunc(slices.Clone(result.GetFindings()), func(finding *pb.Finding) bool { return finding.GetSeverity() == check.Note })
}

// statusCounts counts a report's checks by status.
func statusCounts(report *pb.Report) map[pb.Status]int {
	statuses := map[pb.Status]int{}
	for _, result := range report.GetChecks() {
		statuses[result.GetStatus()]++
	}
	return statuses
}

// obstacles says what could not be checked. It is never empty for a blocked run.
func obstacles(report *pb.Report) (lines []string) {
	for _, result := range report.GetChecks() {
		if result.GetStatus() == pb.Status_STATUS_BLOCKED {
			lines = append(lines, result.GetId()+" could not be checked: "+result.GetEvidence())
		}
	}
	if lines == nil && !passes(report) && report.GetVerdict() != pb.Verdict_VERDICT_FAIL {
		return []string{"Nothing was checked, so nothing was shown to work."}
	}
	return lines
}

func passes(report *pb.Report) bool {
	return report.GetVerdict() == pb.Verdict_VERDICT_PASS || report.GetVerdict() == pb.Verdict_VERDICT_CONDITIONAL_PASS
}

// inFull gives a finding's message, remedy and steps, a line or more each.
func inFull(finding *pb.Finding) string {
	lines := []string{indented(finding.GetMessage(), "")}
	if remedy := finding.GetRemedy(); remedy != "" {
		lines = append(lines, Plain(remedy))
	}
	for _, step := range finding.GetReproductionSteps() {
		lines = append(lines, "  "+Plain(step))
	}
	return strings.Join(lines, "\n")
}

// fromWorkDir gives a path of the report as the working folder sees it, with forward slashes.
func (o Options) fromWorkDir(path string) string {
	if path = filepath.Clean(filepath.FromSlash(path)); !filepath.IsAbs(path) && !slices.Contains(o.Named, path) {
		path = filepath.Join(o.Base, path)
	}
	if inside, err := filepath.Rel(o.WorkDir, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(inside) {
		path = inside
	}
	return filepath.ToSlash(path)
}

// lastLine gives the end of a place that spans several lines, or 0.
func lastLine(location *pb.Location) int32 {
	if location.GetEndLine() > location.GetLine() {
		return location.GetEndLine()
	}
	return 0
}
