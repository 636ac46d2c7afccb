// Package render prints a report. It adds no judgement of its own.
package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
)

// Options holds what a printed report shows beyond the report itself.
type Options struct {
	// Time is when the run took place.
	Time time.Time
	// Color allows the escape codes of a terminal.
	Color bool
	// Verbose shows what a pass would leave unsaid.
	Verbose bool
	// Rules looks a rule up in the catalogue. It may be nil.
	Rules func(id string) (check.Rule, bool)
	// Source gives the text of a file by the path that the report uses. It may be nil.
	Source func(path string) (text string, ok bool)
	// Base is the folder that the report's paths start from, as seen from the working folder.
	Base string
	// Named lists the files that the user named, whose paths start at the working folder instead.
	Named []string
	// WorkDir is the working folder, within which an absolute path is shown as a relative one.
	WorkDir string
	// Category tells apart, in code scanning, two runs that judge the same thing.
	Category string
}

// JSON gives the canonical protobuf JSON of the report.
func JSON(report *pb.Report, _ Options) (string, error) { return messageJSON(report) }

func messageJSON(message proto.Message) (string, error) {
	compact, err := protojson.Marshal(message)
	if err != nil {
		return "", err
	}
	// protojson varies its spacing from build to build, so it is laid out afresh.
	var out bytes.Buffer
	err = json.Indent(&out, compact, "", "  ")
	return inertJSON(out.String()) + "\n", err
}

// StatusName gives PASS for STATUS_PASS.
func StatusName(status pb.Status) string { return strings.TrimPrefix(status.String(), "STATUS_") }

func verdictName(verdict pb.Verdict) string { return strings.TrimPrefix(verdict.String(), "VERDICT_") }

func severityName(severity pb.Severity) string { return cmp.Or(Word(severity), "unspecified") }

// conclusion says what a validated contract needs next.
func conclusion(report *pb.Report) string {
	if passes(report) {
		return "The contract is ready for human review."
	}
	return "The contract requires remediation."
}

// byRule orders findings so that those of a rule stand together, in their own order.
func byRule(findings []*pb.Finding) []*pb.Finding {
	var order []string
	ofRule := map[string][]*pb.Finding{}
	for _, finding := range findings {
		if ofRule[finding.GetRule()] == nil {
			order = append(order, finding.GetRule())
		}
		ofRule[finding.GetRule()] = append(ofRule[finding.GetRule()], finding)
	}
	return lists.FlatMap(order, func(rule string) []*pb.Finding { return ofRule[rule] })
}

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

// withoutNotes gives the findings of a check that are more than notes.
func withoutNotes(result *pb.CheckResult) []*pb.Finding {
	return lists.Filter(result.GetFindings(), func(finding *pb.Finding) bool { return finding.GetSeverity() != check.Note })
}

func withStatus(results []*pb.CheckResult, statuses ...pb.Status) []*pb.CheckResult {
	return lists.Filter(results, func(result *pb.CheckResult) bool { return slices.Contains(statuses, result.GetStatus()) })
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
	lines = lists.Map(withStatus(report.GetChecks(), pb.Status_STATUS_BLOCKED), func(result *pb.CheckResult) string {
		return result.GetId() + " could not be checked: " + result.GetEvidence()
	})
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
	if hint := acceptHint(finding); hint != "" {
		lines = append(lines, hint)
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
