package render

import (
	"fmt"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

// Text gives the summary for a terminal, with the verdict last, where the eye ends up.
func Text(report *pb.Report, options Options) (string, error) {
	var out strings.Builder
	switch {
	case report.GetValidation() != nil:
		writeValidation(&out, report, options)
	case report.GetGeneration() != nil:
		writeGeneration(&out, report, options)
	case report.GetGate() != nil:
		writeGate(&out, report, options)
	case report.GetFeature() != nil:
		writeFeature(&out, report, options)
	case report.GetTrace() != nil:
		writeTrace(&out, report, options)
	case report.GetBehavior() != nil:
		writeBehavior(&out, report, options)
	}
	return inert(out.String()), nil
}

func writeValidation(out *strings.Builder, report *pb.Report, options Options) {
	steps := map[pb.Status][]string{}
	for _, result := range report.GetChecks() {
		steps[result.GetStatus()] = append(steps[result.GetStatus()], Plain(result.GetStep()))
		writeFindings(out, "Step "+result.GetStep()+": "+result.GetTitle(), result.GetFindings())
	}
	writeFindings(out, "Notices", report.GetNotices())
	writeAccount(out, report, options)
	writeChecks(out, report, options)

	fmt.Fprintf(out, "\nVerdict: %s\n", options.paint(verdictName(report.GetVerdict())))
	fmt.Fprintf(out, "Traceability coverage: %s\n", check.FormatRatio(report.GetMatrix().GetCoverage()))
	failed, blocked := steps[pb.Status_STATUS_FAIL], steps[pb.Status_STATUS_BLOCKED]
	fmt.Fprintf(out, "Steps: %d passed, %d failed\n", len(report.GetChecks())-len(failed)-len(blocked), len(failed))
	if len(blocked) > 0 {
		fmt.Fprintf(out, "Blocked steps: %s\n", strings.Join(blocked, ", "))
	}
	if len(failed) > 0 {
		fmt.Fprintf(out, "Failed steps: %s\n", strings.Join(failed, ", "))
	}
	out.WriteString(conclusion(report) + "\n")
}

func writeChecks(out *strings.Builder, report *pb.Report, options Options) {
	var stepWidth, titleWidth, statusWidth int
	for _, result := range report.GetChecks() {
		stepWidth, titleWidth = max(stepWidth, len(result.GetStep())), max(titleWidth, len(result.GetTitle()))
		statusWidth = max(statusWidth, len(StatusName(result.GetStatus())))
	}
	for _, result := range report.GetChecks() {
		status := options.paint(fmt.Sprintf("%-*s", statusWidth, StatusName(result.GetStatus())))
		evidence := Plain(result.GetEvidence())
		if report.GetGate() != nil && result.GetStatus() == pb.Status_STATUS_FAIL {
			evidence += "  <- blocking"
		}
		fmt.Fprintf(out, "  %-*s  %-*s  %s  %s\n", stepWidth, Plain(result.GetStep()), titleWidth, Plain(result.GetTitle()), status, evidence)
	}
}

// writeFindings prints a remedy once after the findings that share it.
func writeFindings(out *strings.Builder, heading string, findings []*pb.Finding) {
	if len(findings) == 0 {
		return
	}
	out.WriteString(Plain(heading) + "\n")
	findings = byRule(findings)
	for i, finding := range findings {
		out.WriteString("  ")
		if place := refusal.Place(finding.GetLocation()); place != "" {
			fmt.Fprint(out, Plain(place), ": ")
		}
		fmt.Fprint(out, Plain(finding.GetMessage()), "\n")
		if remedy := finding.GetRemedy(); remedy != "" && (i+1 == len(findings) || findings[i+1].GetRemedy() != remedy) {
			fmt.Fprint(out, "    -> ", Plain(remedy), "\n")
		}
	}
	out.WriteString("\n")
}

// writeLines writes nothing, not even the heading, if there are no lines.
func writeLines(out *strings.Builder, heading, indent string, lines []string) {
	if len(lines) > 0 {
		out.WriteString(heading + "\n")
	}
	for _, line := range lines {
		out.WriteString(indent + Plain(line) + "\n")
	}
}

// Plain makes text from an input safe for a terminal: one line, and no control
// character that could move the cursor or forge a line of the report.
func Plain(text string) string {
	return strings.Map(blankControl, text)
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) {
		return ' '
	}
	return r
}

var colors = map[string]string{
	"PASS": "32", "CONDITIONAL_PASS": "33", "WARN": "33", "FAIL": "1;31", "BLOCKED": "1;35", "SKIP": "2", "OUT_OF_SCOPE": "2",
}

// paint colours the name of a status or a verdict, which may be padded.
func (o Options) paint(name string) string {
	if !o.Color {
		return name
	}
	return "\x1b[" + colors[strings.TrimSpace(name)] + "m" + name + "\x1b[0m"
}

// indented keeps the lines of a tool's message, set in so that none reads as a line of the report.
func indented(text, indent string) string {
	return strings.Join(lists.Map(strings.Split(strings.TrimSpace(text), "\n"), Plain), "\n"+indent)
}
