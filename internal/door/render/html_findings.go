package render

import (
	"cmp"
	"encoding/base64"
	"html/template"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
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
		shown := pageCheck{Step: result.GetStep(), Title: cmp.Or(result.GetTitle(), result.GetId()), Evidence: result.GetEvidence()}
		shown.badge = badge{cmp.Or(classes[result.GetStatus()], classUnknown), strings.ReplaceAll(Word(result.GetStatus()), "-", " ")}
		if report.GetBehavior() != nil {
			shown.Step = result.GetId()
		}
		shown.Attachments = lists.Map(result.GetAttachments(), pageAttachmentOf)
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
		shown := pageFinding{Finding: finding, Check: checkTitle}
		shown.badge = badge{cmp.Or(classes[finding.GetSeverity()], classBad), severityName(finding.GetSeverity())}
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

const (
	excerptReach = 2
	excerptWidth = 240
)

var (
	secretFileName = lazy.Regexp(
		`(?i)(^|/)(\.env[^/]*|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd)|id_(rsa|dsa|ecdsa|ed25519)[^/]*|kubeconfig)$` +
			`|\.(env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate)$|(^|/)\.(ssh|aws|` +
			`kube|docker|git)/|(^|[/._-])(secrets?|credentials?|passwords?)([/._-]|$)`)
	// A behavior contract's steps hold passwords in plain words, which no pattern finds.
	secretFileText = lazy.Regexp(
		`(?im)PRIVATE KEY( BLOCK)?-----|^[#*\s]*(behaviou?r contract|user tasks|expected observable behaviou?r|anti-cheat probes)`)
)

type excerptLine struct {
	Number   int
	Text     string
	IsMarked bool
}

// excerpts reads and masks each file once.
type excerpts struct {
	source func(path string) (string, bool)
	lines  map[string][]string
}

func newExcerpts(report *pb.Report, options Options) *excerpts {
	e := &excerpts{source: options.Source, lines: map[string][]string{}}
	if report.GetBehavior() != nil {
		e.source = nil // Its findings all point into its contract.
	}
	for _, finding := range lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings) {
		if rule := finding.GetRule(); strings.Contains(rule, "secret") || strings.Contains(rule, "credential") {
			e.lines[finding.GetLocation().GetPath()] = nil
		}
	}
	return e
}

func (e *excerpts) around(location *pb.Location) (excerpt []excerptLine) {
	path, marked := location.GetPath(), int(location.GetLine())
	if e.source == nil || marked < 1 {
		return nil
	}
	lines, isRead := e.lines[path]
	if !isRead {
		lines = e.read(path)
		e.lines[path] = lines
	}
	if marked > len(lines) {
		return nil
	}
	for number := max(1, marked-excerptReach); number <= min(len(lines), marked+excerptReach); number++ {
		text := strings.TrimRight(lines[number-1], "\r")
		if len(text) > excerptWidth {
			text = text[:excerptWidth] + "…"
		}
		excerpt = append(excerpt, excerptLine{number, strings.ToValidUTF8(text, ""), number == marked})
	}
	return excerpt
}

func (e *excerpts) read(path string) []string {
	if secretFileName().MatchString(strings.ReplaceAll(path, `\`, "/")) {
		return nil
	}
	text, ok := e.source(path)
	if text = strings.TrimPrefix(text, "\uFEFF"); !ok || strings.ContainsRune(text, 0) || secretFileText().MatchString(text) {
		return nil
	}
	// The whole file is masked, as a secret may start outside an excerpt. One that spans lines would shift their numbers.
	masked := redact.Text(text)
	if strings.Count(masked, "\n") != strings.Count(text, "\n") {
		return nil
	}
	return strings.Split(strings.TrimSuffix(masked, "\n"), "\n")
}
