package generate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/pins"
)

const summaryName = "contracts-summary.md"

func writeSummary(_ context.Context, pass *check.Pass, job *featureJob) error {
	job.keepTheirFiles()
	files, warnings := lists.Map(job.files, (*pb.Document).GetPath), lists.Map(lists.Map(job.pinFindings, asWarning), quote)
	unparsed := lists.Map(job.Source.GetUnparsedSections(), func(section *pb.Passage) string {
		return fmt.Sprintf("%s (line %d)", quote(section.GetText()), section.GetLocation().GetLine())
	})
	mapped, unresolved := job.requirementRows()
	page := job.newPage("Contracts Summary: " + markdown.Escape(cmp.Or(quote(job.Source.GetTitle()), sourceName(job.Source))))
	writeList(page, "Files", append(files, summaryName))
	writeTable(page, "Mapped requirements", mapped, "Requirement", "Operation", "Method", "Path", "Confidence")
	job.writeAdoption(page)
	writeTable(page, "Unresolved requirements", unresolved, "Requirement", "Reason", "Text")
	if rows := job.questionRows(); len(rows) > 0 {
		writeTable(page, "Questions", rows, "Requirement", "Does it need", "Probability", "Text")
	}
	writeTable(page, "Low-confidence extractions", job.doubts, "Source", "Extraction", "Why", "Text")
	writeTable(page, "Pinned requirements", job.pinnedRows(), "Requirement", "Pinned as", "By")
	writeList(page, "Warnings", warnings)
	job.writePinsToPaste(page)
	if rows := unreadPassages(job.Source); len(rows) > 0 {
		writeTable(page, "Unread passages", rows, "Line", "Reason", "Text")
	}
	writeList(page, "Unparsed sections", unparsed)
	writeList(page, "Skipped", job.skips)
	job.addFile(summaryName, page.String())
	pass.Evidence("%s", job.Summary)
	return nil
}

func (job *featureJob) requirementRows() (mapped, unresolved [][]string) {
	for _, reading := range job.readings {
		if len(reading.Routes) == 0 {
			unresolved = append(unresolved, []string{reading.GetId(), reading.Reason, job.quote(reading.GetText())})
		}
		for _, route := range reading.Routes {
			if route.Doubtful {
				route.Confidence = infer.Low
			}
			operationID := job.byRoute[route.Key()].public.GetOperationId()
			mapped = append(mapped,
				[]string{reading.GetId(), operationID, route.Method, job.byRoute[route.Key()].public.GetPath(), enumWord(route.Confidence)})
		}
	}
	return mapped, unresolved
}

// questionRows lists the operations that were too unlikely for the contract.
func (job *featureJob) questionRows() (rows [][]string) {
	for _, reading := range job.readings {
		for _, route := range reading.Questions {
			text := excerpt(job.quote(reading.GetText()), len(reading.Questions))
			rows = append(rows, []string{reading.GetId(), route.Method + " " + route.Path, fmt.Sprintf("%.2f", route.Probability), text})
		}
	}
	return rows
}

func (job *featureJob) pinnedRows() [][]string {
	var rows [][]string
	for _, reading := range job.readings {
		pin := reading.GetPin()
		if pin == nil {
			continue
		}
		as := "endpoint"
		if len(reading.Routes) == 0 {
			as = "domain rule"
		}
		rows = append(rows, []string{reading.GetId(), as, pinnedBy(pin.GetModel())})
	}
	return append(rows, job.schemaRows()...)
}

// writePinsToPaste offers a pin of the present reading for each requirement that was guessed at or not read.
func (job *featureJob) writePinsToPaste(page *strings.Builder) {
	var entries []string
	for _, reading := range lists.Filter(job.readings, needsPin) {
		pin := &pb.Pin{}
		for _, route := range reading.Routes {
			pin.Operations = append(pin.Operations,
				&pb.PinnedOperation{Method: route.Method, Path: route.Path, OperationId: job.byRoute[route.Key()].public.GetOperationId()})
		}
		for _, route := range reading.Questions {
			pin.Operations = append(pin.Operations, &pb.PinnedOperation{Method: route.Method, Path: route.Path})
		}
		entries = append(entries, pins.Entry(reading.Requirement, pin))
	}
	if !startSection(page, "Pins to paste", len(entries)) {
		return
	}
	text, fence := "requirements:\n"+strings.Join(entries, ""), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	page.WriteString("Correct these, and save them in `" + pins.FileName + "` beside the source. For a requirement that is an endpoint,\n" +
		"replace `kind: rule` with a list such as `operations: [POST /orders]`.\n\n" + fence + "yaml\n" + text + fence + "\n")
}

func needsPin(reading infer.Reading) bool {
	switch {
	case reading.GetRepeatedId():
		return false
	case len(reading.Questions) > 0:
		return true
	case len(reading.Routes) > 0:
		return slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return route.Doubtful || route.Confidence == infer.Low })
	}
	return reading.GetPin() == nil && (reading.GetConfidence() == infer.Low || reading.Standing() == infer.Unread)
}

func writeMapping(_ context.Context, pass *check.Pass, job *useCaseJob) error {
	var operations, internal [][]string
	for _, interaction := range job.Source.GetInteractions() {
		source := []string{interaction.GetId(), strconv.Itoa(int(interaction.GetSourceStep())), interaction.GetSourceFlow()}
		if op := job.operations[interaction]; op != nil {
			operations = append(operations, append([]string{op.public.GetOperationId(), op.Path, op.Method}, source...))
		} else {
			internal = append(internal, append(source, quote(interaction.GetRequestDescription())))
		}
	}
	page := job.newPage("Contract Mapping: " + markdown.Escape(job.stem()))
	writeTable(page, "Operations", operations, "Operation", "Path", "HTTP Method", "Source Interaction", "Source Step", "Source Flow")
	writeTable(page, "Internal operations", internal, "Interaction", "Step", "Flow", "Description")
	writeTable(page, "Error responses", job.errorRows, "Extension", "Anchor Step", "Condition", "Status", "Carried By", "Confidence")
	writeTable(page, "Schemas", job.schemaRows, "Schema", "Properties", "Read From")
	writeList(page, "Warnings", job.warnings)
	name := job.stem() + "-mapping.md"
	job.addFile(name, page.String())
	pass.Evidence("%s", name)
	return nil
}

// startSection writes a heading, and says so where the section is empty.
func startSection(page *strings.Builder, heading string, entries int) (hasEntries bool) {
	page.WriteString("\n## " + heading + "\n\n")
	if entries == 0 {
		page.WriteString("None.\n")
	}
	return entries > 0
}

func writeTable(page *strings.Builder, heading string, rows [][]string, header ...string) {
	if startSection(page, heading, len(rows)) {
		markdown.WriteTable(page, header, rows)
	}
}

func writeList(page *strings.Builder, heading string, items []string) {
	startSection(page, heading, len(items))
	for _, item := range items {
		page.WriteString("- " + markdown.Escape(item) + "\n")
	}
}

func asWarning(finding *pb.Finding) string { return finding.GetMessage() + " " + finding.GetRemedy() }
