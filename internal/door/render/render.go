// Package render prints a report. It adds no judgement of its own.
package render

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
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

var severityNames = map[pb.Severity]string{check.Critical: "critical", check.Error: "error", check.Warning: "warning", check.Note: "note"}

func severityName(severity pb.Severity) string {
	if name, known := severityNames[severity]; known {
		return name
	}
	return strings.ToLower(strings.TrimPrefix(severity.String(), "SEVERITY_"))
}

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
	ordered := make([]*pb.Finding, 0, len(findings))
	for _, rule := range order {
		ordered = append(ordered, ofRule[rule]...)
	}
	return ordered
}
