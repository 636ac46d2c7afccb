package render

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/redact"
)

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
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if rule := finding.GetRule(); strings.Contains(rule, "secret") || strings.Contains(rule, "credential") {
				e.lines[finding.GetLocation().GetPath()] = nil
			}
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
