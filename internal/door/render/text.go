package render

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

// Text gives the summary for a terminal, with the verdict last, where the eye ends up.
func Text(report *pb.Report, options Options) (string, error) {
	var out strings.Builder
	out.Grow(textBytes(report))
	switch {
	case report.GetValidation() != nil:
		writeValidation(&out, report, options)
	case report.GetGeneration() != nil:
		writeGeneration(&out, report, options)
	case report.GetGate() != nil:
		writeGate(&out, report, options)
	case report.GetTrace() != nil:
		writeTrace(&out, report, options)
	case report.GetBehavior() != nil:
		writeBehavior(&out, report, options)
	}
	return inert(out.String()), nil
}

// textBytes estimates what the findings take, since a buffer that grows as it goes is copied many times.
func textBytes(report *pb.Report) (size int) {
	const frame = len("  :123456:12: \n")
	for _, finding := range everyFinding(report) {
		size += len(finding.GetLocation().GetPath()) + len(finding.GetMessage()) + frame
	}
	return size + size/16
}

// write adds texts without first joining them.
func write(out *strings.Builder, texts ...string) {
	for _, text := range texts {
		out.WriteString(text)
	}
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
			write(out, Plain(place), ": ")
		}
		write(out, Plain(finding.GetMessage()), "\n")
		if remedy := finding.GetRemedy(); remedy != "" && (i+1 == len(findings) || findings[i+1].GetRemedy() != remedy) {
			write(out, "    -> ", Plain(remedy), "\n")
		}
	}
	out.WriteString("\n")
}
