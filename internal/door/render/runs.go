package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
)

// Word gives conditional-pass for VERDICT_CONDITIONAL_PASS, and nothing for an unspecified value.
func Word(value protoreflect.Enum) string {
	if value.Number() == 0 {
		return ""
	}
	values := value.Descriptor().Values()
	known := values.ByNumber(value.Number())
	if known == nil {
		return strconv.Itoa(int(value.Number()))
	}
	prefix := strings.TrimSuffix(string(values.ByNumber(0).Name()), "UNSPECIFIED")
	return strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(string(known.Name()), prefix)), "_", "-")
}

// Failure says why a run has no report, and where if that is known.
func Failure(failure *pb.Failure) string {
	return refusal.At(failure.GetReason(), failure.GetLocation(), "%s", failure.GetMessage()).Error()
}

var runHeadings = []string{"ID", "Engine", "State", "Verdict", "Created", "Took", "Attempts", "Request ID", "Code", "Task", "Commit"}

func runCells(run *pb.Run) []string {
	var took string
	if run.GetStartTime() != nil && run.GetEndTime() != nil {
		took = run.GetEndTime().AsTime().Sub(run.GetStartTime().AsTime()).Round(time.Millisecond).String()
	}
	const shownDigits = 12
	commit := run.GetCommit()[:min(len(run.GetCommit()), shownDigits)]
	return []string{
		Plain(run.GetId()), Word(run.GetEngine()), Word(run.GetState()), Word(run.GetVerdict()),
		run.GetCreateTime().AsTime().Format(time.RFC3339), took, strconv.Itoa(int(run.GetAttempts())), Plain(run.GetRequestId()),
		Plain(strings.TrimSpace(run.GetRepository() + " " + run.GetFolder())), Plain(run.GetTask()), Plain(commit),
	}
}

// Runs gives a listing as json, or as a table in markdown or text.
func Runs(listing *pb.ListRunsResponse, format string) (string, error) {
	if format == "json" {
		return messageJSON(listing)
	}
	var out strings.Builder
	if format == "markdown" {
		markdown.WriteTable(&out, runHeadings, lists.Map(listing.GetRuns(), runCells))
		return out.String(), nil
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, strings.ToUpper(strings.Join(runHeadings, "\t")))
	for _, run := range listing.GetRuns() {
		cells := lists.Map(runCells(run), func(cell string) string { return cmp.Or(cell, "-") })
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	err := table.Flush()
	return out.String(), err
}

// Run gives a run, and then its report if it has one, as json, markdown or text.
func Run(run *pb.Run, format string, options Options) (string, error) {
	if format == "json" {
		return messageJSON(run)
	}
	line, escape, renderReport := "%-11s %s\n", Plain, Text
	if format == "markdown" {
		line, escape, renderReport = "- **%s** %s\n", markdown.Escape, PullRequest
	}
	var out strings.Builder
	add := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&out, line, label+":", escape(value))
		}
	}
	for i, cell := range runCells(run) {
		add(runHeadings[i], cell)
	}
	add("Events", strconv.Itoa(int(run.GetLastSequence())))
	add("Cause", Plain(Failure(run.GetFailure())))
	head := inert(out.String())
	if format == "markdown" {
		head = withoutMentions(head)
	}
	if run.GetReport() == nil {
		return head, nil
	}
	report, err := renderReport(run.GetReport(), options)
	return head + "\n" + report, err
}
