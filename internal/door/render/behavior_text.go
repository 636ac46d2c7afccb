package render

import (
	"fmt"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

func writeBehavior(out *strings.Builder, report *pb.Report, options Options) {
	details := report.GetBehavior()
	fmt.Fprintf(out, "Target: %s\n", Plain(describeTarget(details.GetTarget())))
	if report.GetVerdict() != pb.Verdict_VERDICT_PASS || options.Verbose {
		fmt.Fprintf(out, "Contract: %s\n\n", Plain(describeContract(details)))
		writeClauses(out, report, options)
	}
	for _, result := range report.GetChecks() {
		for _, finding := range weighty(result) {
			writeClauseFinding(out, result, finding, options)
		}
	}
	writeBlockers(out, blockersOf(report))
	writeAccount(out, report, options)
	if details.GetStopReason() == assistedOnly {
		fmt.Fprintf(out, "Verdict: %s (no step was run)\n", options.paint(verdictName(report.GetVerdict())))
		return
	}
	fmt.Fprintf(out, "Verdict: %s (%s; seed %d)\n", options.paint(verdictName(report.GetVerdict())), behaviorTally(report), details.GetSeed())
	const mostIDs = 12
	if ids := Unpassed(report); len(ids) > mostIDs {
		out.WriteString("To rerun what did not pass, keep the report of --format json and give it to --rerun-failed.\n")
	} else if len(ids) > 0 {
		fmt.Fprintf(out, "To rerun what did not pass, add: --only %s --seed %d\n", Plain(strings.Join(ids, ",")), details.GetSeed())
	}
}

func writeClauses(out *strings.Builder, report *pb.Report, options Options) {
	var idWidth, statusWidth int
	for _, result := range report.GetChecks() {
		idWidth, statusWidth = max(idWidth, len(result.GetId())), max(statusWidth, len(StatusName(result.GetStatus())))
	}
	for _, result := range report.GetChecks() {
		status := options.paint(fmt.Sprintf("%-*s", statusWidth, StatusName(result.GetStatus())))
		fmt.Fprintf(out, "  %-*s  %s  %s\n", idWidth, Plain(result.GetId()), status, Plain(result.GetTitle()))
	}
	if len(report.GetChecks()) > 0 {
		out.WriteString("\n")
	}
}

func writeClauseFinding(out *strings.Builder, result *pb.CheckResult, finding *pb.Finding, options Options) {
	label := "FAIL"
	if !check.Fails(finding) {
		label = "WARN"
	}
	fmt.Fprintf(out, "%s %s (%s): %s\n", options.paint(label), Plain(result.GetId()),
		Plain(refusal.Place(finding.GetLocation())), Plain(result.GetTitle()))
	fmt.Fprintf(out, "  %s\n", indented(finding.GetMessage(), "    "))
	steps, transcript := finding.GetReproductionSteps(), transcriptOf(result)
	if len(steps) == 0 {
		fmt.Fprintf(out, "  -> %s\n\n", Plain(finding.GetRemedy()))
		return
	}
	if !options.Verbose {
		transcript = ending(transcript, 4)
	}
	writeLines(out, "Steps to reproduce", steps)
	writeLines(out, "Evidence", transcript)
	if names := screenshotsOf(result); len(names) > 0 {
		fmt.Fprintf(out, "  Screenshots (--evidence DIR keeps them): %s\n", Plain(strings.Join(names, ", ")))
	}
	out.WriteString("\n")
}

func writeLines(out *strings.Builder, heading string, lines []string) {
	if len(lines) > 0 {
		out.WriteString("  " + heading + ":\n")
	}
	for _, line := range lines {
		out.WriteString("    " + Plain(line) + "\n")
	}
}

func writeBlockers(out *strings.Builder, blockers []*blocker) {
	if len(blockers) == 0 {
		return
	}
	out.WriteString("Blocked\n")
	for _, b := range blockers {
		out.WriteString("  " + indented(b.describe(foldIDs(b.ids)), "    ") + "\n")
		if b.remedy != "" {
			out.WriteString("    -> " + Plain(b.remedy) + "\n")
		}
		for _, line := range b.skeleton {
			out.WriteString("       " + Plain(line) + "\n")
		}
	}
	out.WriteString("\n")
}

// foldIDs writes three or more clauses in a row as "probe-1 to probe-8", and counts the end of a long list.
func foldIDs(ids []string) (folded []string) {
	const mostListed = 6
	for len(ids) > 0 {
		kind, digits, _ := strings.Cut(ids[0], "-")
		first, _ := strconv.Atoi(digits)
		n := 1
		for n < len(ids) && ids[n] == kind+"-"+strconv.Itoa(first+n) {
			n++
		}
		if n < 3 {
			folded = append(folded, ids[:n]...)
		} else {
			folded = append(folded, ids[0]+" to "+ids[n-1])
		}
		ids = ids[n:]
		if len(folded) >= mostListed && len(ids) > 1 {
			return append(folded, fmt.Sprintf("and %d more", len(ids)))
		}
	}
	return folded
}
