package render

import (
	"cmp"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// writeGeneration leaves notes to the summary or mapping document, unless it is asked for them.
func writeGeneration(out *strings.Builder, report *pb.Report, options Options) {
	for _, result := range report.GetChecks() {
		findings := result.GetFindings()
		if !options.Verbose {
			findings = withoutNotes(result)
		}
		writeFindings(out, result.GetTitle(), findings)
	}
	writeFindings(out, "Notices", report.GetNotices())
	writeAccount(out, report, options)
	writeChecks(out, report, options)
	if operations := report.GetGeneration().GetContract().GetOperations(); len(operations) > 0 {
		out.WriteString("\n")
		for _, operation := range operations {
			fmt.Fprintf(out, "  %-6s %s  (%s)\n", Plain(operation.GetMethod()), Plain(operation.GetPath()), Plain(sourcesOf(operation)))
		}
	}
	writeLines(out, "\nChanges since the last run", "  ", changeLines(report))
	fmt.Fprintf(out, "\nVerdict: %s\n%s\n", options.paint(verdictName(report.GetVerdict())), Plain(report.GetGeneration().GetSummary()))
}

func sourcesOf(operation *pb.Operation) string {
	return cmp.Or(operation.GetInteractionId(), strings.Join(operation.GetRequirementIds(), ", "), "no requirement")
}

func changeLines(report *pb.Report) (lines []string) {
	for _, change := range report.GetGeneration().GetChanges() {
		line := Word(change.GetKind()) + " " + strings.ReplaceAll(Word(change.GetPart()), "-", "_") + " " + change.GetName()
		if change.GetBreaking() {
			line += " (BREAKING)"
		}
		if change.GetDetail() != "" {
			line += ": " + change.GetDetail()
		}
		lines = append(lines, line)
	}
	return lines
}
