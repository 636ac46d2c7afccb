package generate

import (
	"context"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
)

func writeMapping(_ context.Context, pass *check.Pass, job *useCaseJob) error {
	var operations, internal [][]string
	for _, interaction := range job.src.GetInteractions() {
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
