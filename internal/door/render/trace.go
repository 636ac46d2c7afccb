package render

import (
	"fmt"
	"strings"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

var traceColumns = []string{"Operation", "Route", "Handler", "Tests", "Behavior"}

func traceCells(row *pb.TraceRow) []*pb.Link {
	return []*pb.Link{row.GetOperation(), row.GetRoute(), row.GetHandler(), row.GetTests(), row.GetBehavior()}
}

// traceWord names a state so that it needs no colour. One that this release does not know is not checked.
func traceWord(state pb.LinkState) (word, paintedAs string) {
	switch state {
	case pb.LinkState_LINK_STATE_HOLDS:
		return "ok", "PASS"
	case pb.LinkState_LINK_STATE_BROKEN:
		return "BROKEN", "FAIL"
	case pb.LinkState_LINK_STATE_NOT_NEEDED:
		return "-", "SKIP"
	}
	return "not checked", "WARN"
}

func traceCounts(details *pb.TraceDetails) (all, done, broken int) {
	counts := map[pb.LinkState]int{}
	for _, row := range details.GetRows() {
		counts[row.GetState()]++
	}
	return len(details.GetRows()), counts[pb.LinkState_LINK_STATE_HOLDS], counts[pb.LinkState_LINK_STATE_BROKEN]
}

func traceTally(details *pb.TraceDetails) string {
	all, done, broken := traceCounts(details)
	return fmt.Sprintf("%s: %d done%s, %d broken, %d unproven",
		check.Count(all, "requirement"), done, onClaims(details), broken, all-done-broken)
}

func onClaims(details *pb.TraceDetails) string {
	if count := lists.Count(details.GetRows(), (*pb.TraceRow).GetClaimOnly); count > 0 {
		return fmt.Sprintf(" (%d on a claim alone)", count)
	}
	return ""
}

// traceGroups splits the rows by source, since two sources may use the same id.
func traceGroups(details *pb.TraceDetails) (groups [][]*pb.TraceRow) {
	rows, start := details.GetRows(), 0
	for i, row := range rows {
		if i+1 == len(rows) || rows[i+1].GetLocation().GetPath() != row.GetLocation().GetPath() {
			groups, start = append(groups, rows[start:i+1]), i+1
		}
	}
	return groups
}

// traceReasons says why cells have a state. The rows of a source that share a reason share a line.
func traceReasons(details *pb.TraceDetails, state pb.LinkState) (lines []string) {
	groups := traceGroups(details)
	for _, rows := range groups {
		var reasons []string
		ids, source := map[string][]string{}, ""
		if len(groups) > 1 {
			source = rows[0].GetLocation().GetPath() + ": "
		}
		for _, row := range rows {
			for i, link := range traceCells(row) {
				if link.GetState() != state {
					continue
				}
				reason := strings.ToLower(traceColumns[i]) + ": " + link.GetSummary()
				if ids[reason] = append(ids[reason], row.GetId()); len(ids[reason]) == 1 {
					reasons = append(reasons, reason)
				}
			}
		}
		for _, reason := range reasons {
			lines = append(lines, source+strings.Join(ids[reason], ", ")+" "+reason)
		}
	}
	return lines
}

func writeTrace(out *strings.Builder, report *pb.Report, options Options) {
	for _, rows := range traceGroups(report.GetTrace()) {
		writeTraceTable(out, rows, options)
	}
	writeFindings(out, "Errors", findingsOf(report, check.Critical, check.Error))
	writeFindings(out, "Warnings", findingsOf(report, check.Warning))
	writeFindings(out, "Notes", findingsOf(report, check.Note))
	writeFindings(out, "Notices", report.GetNotices())
	if reasons := traceReasons(report.GetTrace(), pb.LinkState_LINK_STATE_NOT_CHECKED); len(reasons) > 0 {
		writeLines(out, "Not checked", "  ", reasons)
		out.WriteString("\n")
	}
	writeAccount(out, report, options)
	writeChecks(out, report, options)
	fmt.Fprintf(out, "\nVerdict: %s (%s)\n", options.paint(verdictName(report.GetVerdict())), traceTally(report.GetTrace()))
}

func writeTraceTable(out *strings.Builder, rows []*pb.TraceRow, options Options) {
	const cellWidth, textWidth = len("not checked"), 48
	idWidth := len("Id")
	for _, row := range rows {
		idWidth = max(idWidth, utf8.RuneCountInString(row.GetId()))
	}
	fmt.Fprintf(out, "%s\n  %-*s", Plain(rows[0].GetLocation().GetPath()), idWidth, "Id")
	for _, column := range traceColumns {
		fmt.Fprintf(out, "  %-*s", cellWidth, column)
	}
	out.WriteString("  Requirement\n")
	for _, row := range rows {
		fmt.Fprintf(out, "  %-*s", idWidth, Plain(row.GetId()))
		for _, link := range traceCells(row) {
			word, paintedAs := traceWord(link.GetState())
			out.WriteString("  " + strings.Replace(options.paint(paintedAs), paintedAs, fmt.Sprintf("%-*s", cellWidth, word), 1))
		}
		text := row.GetText()
		if !options.Verbose && utf8.RuneCountInString(text) > textWidth {
			text = fmt.Sprintf("%.*s…", textWidth-1, text)
		}
		out.WriteString("  " + Plain(text) + "\n")
		if options.Verbose {
			writeTraceEvidence(out, row)
		}
	}
	out.WriteString("\n")
}

func writeTraceEvidence(out *strings.Builder, row *pb.TraceRow) {
	for i, link := range traceCells(row) {
		for _, evidence := range link.GetEvidence() {
			word, _ := traceWord(evidence.GetState())
			line := fmt.Sprintf("      %-9s  %-11s  %s", traceColumns[i], word, evidence.GetText())
			if place := refusal.Place(evidence.GetLocation()); place != "" {
				line += " (" + place + ")"
			}
			out.WriteString(Plain(line) + "\n")
		}
	}
}

func writeTraceHead(out *strings.Builder, report *pb.Report, byLine string) {
	details := report.GetTrace()
	fmt.Fprintf(out, "# Trace\n\n**Verdict:** %s (%s)\n**Traced by:** %s\n", verdictName(report.GetVerdict()), traceTally(details), byLine)
	for _, rows := range traceGroups(details) {
		fmt.Fprintf(out, "\n## %s\n\n", markdown.Escape(rows[0].GetLocation().GetPath()))
		var table [][]string
		for _, row := range rows {
			cells := []string{row.GetId()}
			for _, link := range traceCells(row) {
				word, _ := traceWord(link.GetState())
				cells = append(cells, word)
			}
			table = append(table, append(cells, row.GetText()))
		}
		markdown.WriteTable(out, append(append([]string{"Id"}, traceColumns...), "Requirement"), table)
	}
	writeList(out, "Broken", traceReasons(details, pb.LinkState_LINK_STATE_BROKEN))
	writeList(out, "Not Checked", traceReasons(details, pb.LinkState_LINK_STATE_NOT_CHECKED))
}
