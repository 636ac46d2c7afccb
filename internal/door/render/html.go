package render

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

var (
	//go:embed html/*.tmpl
	pageTemplates embed.FS
	//go:embed html/page.css
	pageStyle string
	//go:embed html/matrix.css
	matrixStyle string
	//go:embed html/filter.js
	pageScript string
)

var pageTemplate = sync.OnceValues(func() (*template.Template, error) {
	functions := template.FuncMap{"place": refusal.Place, "join": strings.Join, "count": check.Count}
	return template.New("page.tmpl").Funcs(functions).ParseFS(pageTemplates, "html/*.tmpl")
})

// page is what the template prints.
type page struct {
	Title, Tally, Version, Time, Policy string
	Verdict                             badge
	Facts                               []pageFact
	Next                                []pageStep
	Matrix                              *pageMatrix
	Checks                              []pageCheck
	Findings, Notes                     []pageFinding
	Lists                               []pageList
	Style                               template.CSS
	Script                              template.JS
}

// badge is a state as a word, and as the class that gives it a shape and a colour.
type badge struct{ Class, Word string }

type pageFact struct{ Name, Value string }

type pageList struct {
	Heading string
	Items   []string
}

// The classes of badges.
const (
	classGood    = "good"
	classBad     = "bad"
	classWarn    = "warn"
	classUnknown = "unknown"
	classIdle    = "idle"
)

// HTML gives one page that needs no other file and makes no request.
func HTML(report *pb.Report, options Options) (string, error) {
	layout, err := pageTemplate()
	if err != nil {
		return "", err
	}
	// A browser hashes these with plain line ends, however the files were checked out.
	style, script := strings.ReplaceAll(pageStyle+matrixStyle, "\r", ""), strings.ReplaceAll(pageScript, "\r", "")
	p := &page{
		Verdict: verdictBadge(report.GetVerdict()), Version: report.GetRefereeVersion(),
		Matrix: pageMatrixOf(report), Checks: pageChecksOf(report),
		Style: template.CSS(style), Script: template.JS(script), //nolint:gosec // Both are embedded files.
		Policy: fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'",
			policyHash(style), policyHash(script)),
	}
	if !options.Time.IsZero() {
		p.Time = options.Time.UTC().Format(time.RFC3339)
	}
	p.describe(report)
	p.Findings, p.Notes = pageFindingsOf(report, options)
	var out strings.Builder
	err = layout.Execute(&out, p)
	return inertHTML(out.String()), err
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func verdictBadge(verdict pb.Verdict) badge {
	classes := map[pb.Verdict]string{
		pb.Verdict_VERDICT_PASS: classGood, pb.Verdict_VERDICT_CONDITIONAL_PASS: classWarn, pb.Verdict_VERDICT_FAIL: classBad,
	}
	return badge{cmp.Or(classes[verdict], classUnknown), strings.ReplaceAll(verdictName(verdict), "_", " ")}
}

// describe fills in what is particular to the engine.
func (p *page) describe(report *pb.Report) {
	switch details := report.GetDetails().(type) {
	case *pb.Report_Feature:
		p.describeFeature(report)
	case *pb.Report_Trace:
		p.describeTrace(details.Trace)
	case *pb.Report_Validation:
		p.Title, p.Tally = "Contract validation", conclusion(report)
		p.fact("Contract", details.Validation.GetContractPath())
		p.fact("Source", details.Validation.GetSourcePath())
		p.list("Success criteria", details.Validation.GetSuccessCriteria())
	case *pb.Report_Generation:
		p.Title, p.Tally = "Contract generation", details.Generation.GetSummary()
		p.fact("Source", details.Generation.GetSource().GetPath())
		p.list("Changes since the last run", changeLines(report))
		p.list("Files no longer generated", details.Generation.GetStaleFiles())
	case *pb.Report_Gate:
		p.Title, p.Tally = fmt.Sprintf("Gate %d", details.Gate.GetGate()), gateTally(report)
		p.fact("Scope", details.Gate.GetScope())
		p.fact("Next", strings.Join(nextSteps(details.Gate), " "))
		p.fact("Review", reviewRequest(report))
		p.list("For a person to review", lists.Map(Acceptable(report), acceptableLine))
		p.list("Accepted", acceptedLines(report))
		p.list("Knock-outs", knockOutLines(report))
	case *pb.Report_Behavior:
		p.Title, p.Tally = "Behavior", behaviorTally(report)
		p.fact("Goal", details.Behavior.GetGoal())
		p.fact("Target", describeTarget(details.Behavior.GetTarget()))
		p.fact("Contract", describeContract(details.Behavior))
		p.fact("Seed", fmt.Sprint(details.Behavior.GetSeed()))
		p.fact("Spec", TrialTally(details.Behavior.GetSpec()))
		p.list("Left behind on the target", details.Behavior.GetLeftBehind())
		p.list("Requirements and scenarios", trialLines(details.Behavior.GetSpec()))
		p.list("Remaining blockers", lists.Map(blockersOf(report), func(b *blocker) string { return b.describe(foldIDs(b.ids)) }))
	default:
		p.Title = "Report"
	}
	p.fact("Account", AccountTally(report))
	p.fact("Commit", report.GetTree().GetCommit())
	p.list("Left out and unread", accountLines(report))
	p.list("Files", lists.Map(report.GetFiles(), (*pb.Document).GetPath))
}

func (p *page) describeTrace(details *pb.TraceDetails) {
	total, done, broken := traceCounts(details)
	p.Title = "Trace"
	p.Tally = fmt.Sprintf("%d of %s done%s, %d broken, %d unproven",
		done, check.Count(total, "requirement"), onClaims(details), broken, total-done-broken)
	p.fact("Evidence", check.Count(int(details.GetGateReports()), "gate report")+
		", "+check.Count(int(details.GetBehaviorReports()), "behavior report"))
	sources := lists.Map(details.GetSources(), func(source *pb.TracedSource) string {
		return source.GetPath() + " → " + cmp.Or(strings.Join(source.GetContracts(), ", "), "no contract")
	})
	p.list("Sources and contracts", sources)
}

func (p *page) fact(name, value string) {
	if value != "" {
		p.Facts = append(p.Facts, pageFact{name, value})
	}
}

func (p *page) list(heading string, items []string) {
	if len(items) > 0 {
		p.Lists = append(p.Lists, pageList{heading, items})
	}
}
