package render

import (
	"cmp"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

type pageCheck struct {
	badge
	Step, Title, Evidence string
	Attachments           []pageAttachment
}

type pageAttachment struct {
	Title, Text string
	Image       template.URL
}

type pageFinding struct {
	badge
	*pb.Finding
	Check, Meaning string
	Excerpt        []excerptLine
}

func pageChecksOf(report *pb.Report) (checks []pageCheck) {
	classes := map[pb.Status]string{
		pb.Status_STATUS_PASS: classGood, pb.Status_STATUS_WARN: classWarn, pb.Status_STATUS_FAIL: classBad,
		pb.Status_STATUS_SKIP: classIdle, pb.Status_STATUS_OUT_OF_SCOPE: classIdle,
	}
	for _, result := range report.GetChecks() {
		shown := pageCheck{
			badge: badge{cmp.Or(classes[result.GetStatus()],
				classUnknown), strings.ToLower(strings.ReplaceAll(StatusName(result.GetStatus()), "_", " "))},
			Step: result.GetStep(), Title: cmp.Or(result.GetTitle(), result.GetId()), Evidence: result.GetEvidence(),
		}
		if report.GetBehavior() != nil {
			shown.Step = result.GetId()
		}
		for _, attachment := range result.GetAttachments() {
			shown.Attachments = append(shown.Attachments, pageAttachmentOf(attachment))
		}
		checks = append(checks, shown)
	}
	return checks
}

// pageAttachmentOf goes by the bytes, since a saved report may claim any media type.
func pageAttachmentOf(attachment *pb.Attachment) pageAttachment {
	document := attachment.GetDocument()
	shown := pageAttachment{Title: cmp.Or(attachment.GetTitle(), document.GetPath(), "Attachment")}
	switch kind := http.DetectContentType(document.GetData()); {
	case strings.HasPrefix(kind, "image/"):
		shown.Image = template.URL("data:" + kind + ";base64," +
			base64.StdEncoding.EncodeToString(document.GetData())) //nolint:gosec // A raster type and base64.
	case strings.HasPrefix(kind, "text/"):
		shown.Text = strings.ToValidUTF8(document.GetText()+string(document.GetData()), "\uFFFD")
	default:
		shown.Text = "It is neither text nor a picture. The JSON report has it."
	}
	return shown
}

// pageFindingsOf gives the findings, gravest first, and apart from them the notes and notices.
func pageFindingsOf(report *pb.Report, options Options) (findings, notes []pageFinding) {
	classes := map[pb.Severity]string{check.Warning: classWarn, check.Note: classIdle}
	files := newExcerpts(report, options)
	show := func(finding *pb.Finding, checkTitle string) pageFinding {
		shown := pageFinding{badge: badge{
			cmp.Or(classes[finding.GetSeverity()], classBad), severityName(finding.GetSeverity()),
		}, Finding: finding, Check: checkTitle}
		if options.Rules != nil {
			rule, _ := options.Rules(finding.GetRule())
			shown.Meaning = rule.Summary
		}
		if finding.GetSeverity() != check.Note {
			shown.Excerpt = files.around(finding.GetLocation())
		}
		return shown
	}
	for _, result := range report.GetChecks() {
		for _, finding := range byRule(result.GetFindings()) {
			// The remedy of a blocked check is what its reader needs most.
			if shown := show(finding, cmp.Or(result.GetTitle(), result.GetId())); shown.Class == classIdle &&
				result.GetStatus() != pb.Status_STATUS_BLOCKED {
				notes = append(notes, shown)
			} else {
				findings = append(findings, shown)
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b pageFinding) int { return cmp.Compare(a.GetSeverity(), b.GetSeverity()) })
	for _, notice := range report.GetNotices() {
		shown := show(notice, "")
		shown.badge = badge{classIdle, "notice"}
		findings = append(findings, shown)
	}
	return findings, notes
}
