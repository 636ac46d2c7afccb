package generate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
)

const summaryName = "contracts-summary.md"

func writeSummary(_ context.Context, pass *check.Pass, job *featureJob) error {
	var files, unparsed, warnings []string
	for _, finding := range job.pinFindings {
		warnings = append(warnings, quote(finding.GetMessage()+" "+finding.GetRemedy()))
	}
	for _, file := range job.files {
		files = append(files, file.GetPath())
	}
	for _, section := range job.src.GetUnparsedSections() {
		unparsed = append(unparsed, fmt.Sprintf("%s (line %d)", quote(section.GetText()), section.GetLocation().GetLine()))
	}
	mapped, unresolved := job.requirementRows()
	page := job.newPage("Contracts Summary: " + markdown.Escape(cmp.Or(quote(job.src.GetTitle()), sourceName(job.src))))
	writeList(page, "Files", append(files, summaryName))
	writeTable(page, "Mapped requirements", mapped, "Requirement", "Operation", "Method", "Path", "Confidence")
	writeTable(page, "Unresolved requirements", unresolved, "Requirement", "Reason", "Text")
	writeTable(page, "Low-confidence extractions", job.doubts, "Source", "Extraction", "Why", "Text")
	writeTable(page, "Pinned requirements", job.pinnedRows(), "Requirement", "Pinned as", "By")
	writeList(page, "Warnings", warnings)
	job.writePinsToPaste(page)
	if rows := unreadPassages(job.src); len(rows) > 0 {
		writeTable(page, "Unread passages", rows, "Line", "Reason", "Text")
	}
	writeList(page, "Unparsed sections", unparsed)
	writeList(page, "Skipped", job.skips)
	job.addFile(summaryName, page.String())
	pass.Evidence("%s", job.summary)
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
			mapped = append(mapped, []string{reading.GetId(), operationID, route.Method, route.Path, enumWord(route.Confidence)})
		}
	}
	return mapped, unresolved
}
