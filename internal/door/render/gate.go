package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

func writeGate(out *strings.Builder, report *pb.Report, options Options) {
	details := report.GetGate()
	heading := fmt.Sprintf("Gate %d Verdict", details.GetGate())
	if report.GetVerdict() == pb.Verdict_VERDICT_PASS && !options.Verbose {
		fmt.Fprintf(out, "%s: %s (%s; %s)\n", heading, options.paint("PASS"), gateTally(report), Plain(details.GetScope()))
		for _, group := range omissionGroups(report) {
			fmt.Fprint(out, "  ", Plain(group.describe(false)), "\n")
		}
		for _, line := range append(acceptedLines(report), acceptNotices(report)...) {
			fmt.Fprint(out, "  ", Plain(line), "\n")
		}
		return
	}
	fmt.Fprintf(out, "%s\nScope: %s\n\n", heading, Plain(details.GetScope()))
	writeChecks(out, report, options)
	out.WriteString("\n")
	writeFindings(out, "Warnings", findingsOf(report, check.Warning))
	if options.Verbose {
		writeFindings(out, "Notes", findingsOf(report, check.Note))
		writeSection(out, "Knock-outs", knockOutLines(report))
	}
	writeSection(out, "Accepted", acceptedLines(report))
	writeFindings(out, "Notices", report.GetNotices())
	writeAccount(out, report, options)
	fmt.Fprintf(out, "VERDICT: %s (%s)\n", options.paint(verdictName(report.GetVerdict())), gateTally(report))
	for _, line := range nextSteps(details) {
		out.WriteString(Plain(line) + "\n")
	}
	if request := reviewRequest(report); request != "" {
		out.WriteString("ESCALATE: " + request + "\n")
	}
	writeRequiredFixes(out, report)
}

func writeSection(out *strings.Builder, heading string, lines []string) {
	if writeLines(out, heading, "  ", lines); len(lines) > 0 {
		out.WriteString("\n")
	}
}

// acceptNotices gives the notices about acceptances, which even a pass must show.
func acceptNotices(report *pb.Report) []string {
	notices := lists.Filter(report.GetNotices(), func(notice *pb.Finding) bool { return strings.HasPrefix(notice.GetRule(), "accept.") })
	return lists.Map(notices, (*pb.Finding).GetMessage)
}

func findingsOf(report *pb.Report, severities ...pb.Severity) []*pb.Finding {
	all := lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings)
	return lists.Filter(all, func(finding *pb.Finding) bool { return slices.Contains(severities, finding.GetSeverity()) })
}

// gateTally counts what the verdict rests on.
func gateTally(report *pb.Report) string {
	statuses := statusCounts(report)
	tally := fmt.Sprintf("%s passed, %d skipped", check.Count(statuses[pb.Status_STATUS_PASS], "check"), statuses[pb.Status_STATUS_SKIP])
	switch report.GetVerdict() {
	case pb.Verdict_VERDICT_FAIL:
		tally = check.Count(len(findingsOf(report, check.Critical, check.Error)), "blocking issue")
	case pb.Verdict_VERDICT_BLOCKED:
		tally = check.Count(statuses[pb.Status_STATUS_BLOCKED], "check") + " could not be done"
	case pb.Verdict_VERDICT_CONDITIONAL_PASS:
		tally = conditions(report)
	}
	if waived := report.GetGate().GetWaived(); waived > 0 {
		tally += fmt.Sprintf(", %d waived", waived)
	}
	if accepted := len(report.GetGate().GetAccepted()); accepted > 0 {
		tally += fmt.Sprintf(", %d accepted", accepted)
	}
	return tally
}

// nextSteps says what follows from the verdict.
func nextSteps(details *pb.GateDetails) []string {
	var lines []string
	if details.GetAttempt() > 0 {
		lines = append(lines, fmt.Sprintf("Retry: %d/%d", details.GetAttempt(), details.GetMaxRetries()))
	}
	switch details.GetEscalation() {
	case pb.Escalation_ESCALATION_RETRIES_EXHAUSTED:
		lines = append(lines, "ESCALATE: the retries are used up, so a person must take over.")
	case pb.Escalation_ESCALATION_CIRCUIT_BREAKER:
		lines = append(lines, "ESCALATE: the same failure three times running tripped the circuit breaker, so a person must take over.")
	}
	if details.GetDebtFile() != "" {
		lines = append(lines, "The warnings are kept in "+details.GetDebtFile()+".")
	}
	return lines
}

func writeRequiredFixes(out *strings.Builder, report *pb.Report) {
	if report.GetVerdict() == pb.Verdict_VERDICT_FAIL {
		out.WriteString("\nRequired fix\n")
	}
	for _, result := range report.GetChecks() {
		for _, finding := range lists.Filter(result.GetFindings(), check.Fails) {
			area, _, _ := strings.Cut(finding.GetRule(), ".")
			fmt.Fprintf(out, "Check %s: %s at %s\n", Plain(result.GetStep()), Plain(area), Plain(cmp.Or(refusal.Place(finding.GetLocation()), ".")))
			if area == "stub" && len(finding.GetSubjects()) > 0 {
				fmt.Fprintf(out, "  Function: %s\n", Plain(finding.GetSubjects()[0]))
			}
			fmt.Fprintf(out, "  Issue: %s\n  Action: %s\n", indented(finding.GetMessage(), "    "), Plain(finding.GetRemedy()))
			if hint := acceptHint(finding); hint != "" {
				out.WriteString("  " + hint + "\n")
			}
		}
	}
}

func writeGateHead(out *strings.Builder, report *pb.Report, byLine string) {
	fmt.Fprintf(out, "# Gate %d Verdict\n\n", report.GetGate().GetGate())
	fmt.Fprintf(out, "**Verdict:** %s (%s)\n", verdictName(report.GetVerdict()), gateTally(report))
	fmt.Fprintf(out, "**Scope:** %s\n", markdown.Escape(report.GetGate().GetScope()))
	fmt.Fprintf(out, "**Judged by:** %s\n", byLine)
	for _, line := range nextSteps(report.GetGate()) {
		out.WriteString("\n" + markdown.Escape(line) + "\n")
	}
	if request := reviewRequest(report); request != "" {
		out.WriteString("\nESCALATE: " + request + "\n")
	}
	writeList(out, "For a Person to Review", lists.Map(Acceptable(report), acceptableLine))
	writeList(out, "Accepted", acceptedLines(report))
}
