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
	var files, unparsed []string
	for _, file := range job.files {
		files = append(files, file.GetPath())
	}
	for _, section := range job.src.GetUnparsedSections() {
		unparsed = append(unparsed, fmt.Sprintf("%s (line %d)", quote(section.GetText()), section.GetLocation().GetLine()))
	}
	page := newPage()
	page.WriteString("# Contracts Summary: " + markdown.Escape(cmp.Or(quote(job.src.GetTitle()), job.sourceName())) + "\n\n")
	page.WriteString("Source: " + markdown.Escape(job.sourceName()) + "\n\n" + job.summary + "\n")
	writeList(page, "Files", append(files, summaryName))
	writeTable(page, "Mapped requirements", job.mappedRows(), "Requirement", "Operation", "Method", "Path", "Confidence")
	writeTable(page, "Unresolved requirements", job.unresolvedRows(), "Requirement", "Reason", "Text")
	writeTable(page, "Low-confidence extractions", job.doubts, "Source", "Extraction", "Why", "Text")
	writeTable(page, "Pinned requirements", job.pinnedRows(), "Requirement", "Pinned as", "By")
	writeList(page, "Warnings", job.pinWarnings())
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

func (job *featureJob) mappedRows() [][]string {
	var rows [][]string
	mapped := job.rows
	for _, reading := range job.readings {
		for i, route := range reading.Routes {
			if route.Doubtful {
				route.Confidence = infer.Low
			}
			rows = append(rows, []string{
				reading.Requirement.GetId(), mapped[0].GetOperations()[i].GetOperationId(), route.Method, route.Path, confidenceName(route.Confidence),
			})
		}
		if len(reading.Routes) > 0 {
			mapped = mapped[1:]
		}
	}
	return rows
}

func (job *featureJob) unresolvedRows() [][]string {
	var rows [][]string
	for _, reading := range job.readings {
		if requirement := reading.Requirement; len(reading.Routes) == 0 {
			rows = append(rows, []string{requirement.GetId(), reading.Reason, job.quote(requirement.GetText())})
		}
	}
	return rows
}
