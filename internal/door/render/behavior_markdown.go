package render

import (
	"cmp"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
)

func writeBehaviorMarkdown(out *strings.Builder, report *pb.Report, byLine string) {
	details := report.GetBehavior()
	out.WriteString("# Behavior Report\n\n")
	fmt.Fprintf(out, "**Verdict:** %s\n", verdictName(report.GetVerdict()))
	fmt.Fprintf(out, "**Target:** %s\n", markdown.Escape(describeTarget(details.GetTarget())))
	fmt.Fprintf(out, "**Contract:** %s\n", markdown.Escape(describeContract(details)))
	fmt.Fprintf(out, "**Clauses:** %s\n**Seed:** %d\n**Judged by:** %s\n", behaviorTally(report), details.GetSeed(), byLine)
	writeClauseTable(out, "Clauses", report.GetChecks())
	writeClauseFindings(out, report)
	writeTrialMarkdown(out, details.GetSpec())
	writeClauseTable(out, "Anti-Cheat Probes Run", withStatus(probesOf(report), pb.Status_STATUS_PASS, pb.Status_STATUS_FAIL))
	out.WriteString("\n## Remaining Blockers\n")
	blockers := blockersOf(report)
	if len(blockers) == 0 {
		out.WriteString("\nNone.\n")
	}
	for _, b := range blockers {
		out.WriteString("\n- " + markdown.Escape(b.describe(foldIDs(b.ids))) + "\n")
		// A paragraph must end the list, or the steps would go on with its item, as Markdown.
		if remedy := markdown.Escape(b.remedy); remedy != "" || len(b.skeleton) > 0 {
			out.WriteString("\n" + cmp.Or(remedy, "Steps to fill in:") + "\n")
		}
		writeCode(out, "", b.skeleton)
	}
	writeCode(out, "## Left Behind on the Target", details.GetLeftBehind())
	writeAccountMarkdown(out, report)
	if details.GetContractDrafted() {
		writeCode(out, "## Contract Used", strings.Split(strings.TrimSpace(details.GetContract().GetText()), "\n"))
	}
}

func writeClauseTable(out *strings.Builder, heading string, results []*pb.CheckResult) {
	out.WriteString("\n## " + heading + "\n\n")
	if len(results) == 0 {
		out.WriteString("None.\n")
		return
	}
	rows := lists.Map(results, func(result *pb.CheckResult) []string {
		return []string{result.GetId(), StatusName(result.GetStatus()), result.GetTitle(), result.GetEvidence()}
	})
	markdown.WriteTable(out, []string{"Id", "Status", "Clause", "Evidence"}, rows)
}

func writeClauseFindings(out *strings.Builder, report *pb.Report) {
	out.WriteString("\n## Findings\n")
	none := "\nNone.\n"
	for _, result := range report.GetChecks() {
		for _, finding := range withoutNotes(result) {
			none = ""
			fmt.Fprintf(out, "\n### %s: %s\n\n", markdown.Escape(result.GetId()), markdown.Escape(result.GetTitle()))
			fmt.Fprintf(out, "**Severity:** %s\n**Location:** %s\n",
				severityName(finding.GetSeverity()), markdown.Escape(refusal.Place(finding.GetLocation())))
			fmt.Fprintf(out, "**Finding:** %s\n**Remedy:** %s\n", markdown.Escape(finding.GetMessage()), markdown.Escape(finding.GetRemedy()))
			writeCode(out, "Steps to reproduce:", finding.GetReproductionSteps())
			writeCode(out, "Evidence:", ending(transcriptOf(result), 20))
			if names := screenshotsOf(result); len(names) > 0 {
				out.WriteString("\nScreenshots: " + markdown.Escape(strings.Join(names, ", ")) + "\n")
			}
		}
	}
	out.WriteString(none)
}

// writeCode indents its lines, so that no text of a target's can end the block as it could a fence.
func writeCode(out *strings.Builder, lead string, lines []string) {
	if len(lines) == 0 {
		return
	}
	if lead != "" {
		out.WriteString("\n" + lead + "\n")
	}
	out.WriteString("\n")
	for _, line := range lines {
		out.WriteString(strings.TrimRight("    "+Plain(line), " ") + "\n")
	}
}
