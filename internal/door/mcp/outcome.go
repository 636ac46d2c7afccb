package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/render"
)

// A result goes into a model's context, so every list and text in it has a bound.
const (
	maxItems       = 30
	maxTextLength  = 600
	findingsInText = 5
)

// Outcome is the part of a result that every tool gives.
type Outcome struct {
	Verdict      string    `json:"verdict" jsonschema:"PASS, CONDITIONAL_PASS, FAIL, or BLOCKED if something could not be checked"`
	Passed       int       `json:"passed" jsonschema:"how many checks passed"`
	Checks       []Check   `json:"checks,omitempty" jsonschema:"the checks that did not pass, the worst first"`
	MoreChecks   int       `json:"more_checks,omitempty" jsonschema:"how many such checks were left out"`
	Findings     []Finding `json:"findings,omitempty" jsonschema:"defects and remarks, the gravest first"`
	MoreFindings int       `json:"more_findings,omitempty" jsonschema:"how many findings were left out"`

	Account       string     `json:"account,omitempty" jsonschema:"how many items were judged, left out and unread"`
	Omissions     []Omission `json:"omissions,omitempty" jsonschema:"the items that were not judged, the unread first"`
	MoreOmissions int        `json:"more_omissions,omitempty"`
}

// Omission is an item that was not judged.
type Omission struct {
	Name string `json:"name"`
	Place
	Disposition string `json:"disposition" jsonschema:"unread blocks, forgone makes a pass conditional, and left-out is at the user's word"`
	Reason      string `json:"reason"`
	Cause       string `json:"cause"`
	Remedy      string `json:"remedy,omitempty"`
}

// Check is a check that did not pass.
type Check struct {
	ID       string `json:"id"`
	Status   string `json:"status" jsonschema:"FAIL, BLOCKED, WARN, SKIP or OUT_OF_SCOPE"`
	Evidence string `json:"evidence,omitempty" jsonschema:"what was counted or seen"`
}

// Place is where to look.
type Place struct {
	File string `json:"file,omitempty"`
	Line int32  `json:"line,omitempty"`
}

// Finding is one defect or remark.
type Finding struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity" jsonschema:"critical, error, warning or note"`
	Check    string `json:"check,omitempty" jsonschema:"the id of the check or clause that found it"`
	Place
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

func outcomeOf(report *pb.Report) Outcome {
	out := Outcome{Verdict: strings.TrimPrefix(report.GetVerdict().String(), "VERDICT_")}
	var unpassed []*pb.CheckResult
	var findings []*pb.Finding
	foundBy := map[*pb.Finding]string{}
	for _, result := range report.GetChecks() {
		if result.GetStatus() == pb.Status_STATUS_PASS {
			out.Passed++
		} else {
			unpassed = append(unpassed, result)
		}
		for _, finding := range result.GetFindings() {
			findings, foundBy[finding] = append(findings, finding), result.GetId()
		}
	}
	findings = append(findings, report.GetNotices()...)
	mildestFirst := []pb.Status{pb.Status_STATUS_WARN, pb.Status_STATUS_BLOCKED, pb.Status_STATUS_FAIL}
	slices.SortStableFunc(unpassed, func(a, b *pb.CheckResult) int {
		return cmp.Compare(slices.Index(mildestFirst, b.GetStatus()), slices.Index(mildestFirst, a.GetStatus()))
	})
	slices.SortStableFunc(findings, func(a, b *pb.Finding) int { return cmp.Compare(a.GetSeverity(), b.GetSeverity()) })
	out.Checks, out.MoreChecks = bounded(unpassed, func(c *pb.CheckResult) Check {
		return Check{ID: c.GetId(), Status: render.StatusName(c.GetStatus()), Evidence: brief(c.GetEvidence())}
	})
	out.Findings, out.MoreFindings = bounded(findings, func(f *pb.Finding) Finding {
		shown := findingOf(f)
		shown.Check = foundBy[f]
		return shown
	})
	out.Account = render.AccountTally(report)
	out.Omissions, out.MoreOmissions = bounded(report.GetAccount().GetOmissions(), func(o *pb.Omission) Omission {
		return Omission{
			Name: brief(o.GetName()), Place: placeOf(o.GetLocation()), Disposition: render.Word(o.GetDisposition()),
			Reason: render.Word(o.GetReason()), Cause: brief(o.GetCause()), Remedy: brief(o.GetRemedy()),
		}
	})
	return out
}

func findingOf(f *pb.Finding) Finding {
	return Finding{
		Rule: f.GetRule(), Severity: render.Word(f.GetSeverity()),
		Place: placeOf(f.GetLocation()), Message: brief(f.GetMessage()), Remedy: brief(f.GetRemedy()),
	}
}

func (o Outcome) text() string {
	lines := []string{fmt.Sprintf("%s: %d of %s passed.", o.Verdict, o.Passed, check.Count(o.Passed+len(o.Checks)+o.MoreChecks, "check"))}
	shown := o.Findings[:min(len(o.Findings), findingsInText)]
	for _, finding := range shown {
		place := refusal.Place(&pb.Location{Path: finding.File, Line: finding.Line})
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s: %s %s", place, finding.Severity, finding.Message, finding.Remedy)))
	}
	if rest := len(o.Findings) + o.MoreFindings - len(shown); rest > 0 {
		lines = append(lines, "And "+check.Count(rest, "more finding")+".")
	}
	if at := slices.IndexFunc(o.Checks, func(c Check) bool { return c.Status == "BLOCKED" }); at >= 0 {
		lines = append(lines, o.Checks[at].ID+" is blocked: "+o.Checks[at].Evidence)
	}
	if len(o.Omissions) > 0 {
		lines = append(lines, "Account: "+o.Account+".")
	}
	return strings.Join(lines, "\n")
}

func placeOf(location *pb.Location) Place {
	return Place{File: location.GetPath(), Line: location.GetLine()}
}

// bounded converts the first items of a list, and counts the rest.
func bounded[From, To any](all []From, convert func(From) To) (first []To, rest int) {
	first = lists.Map(all[:min(len(all), maxItems)], convert)
	return first, len(all) - len(first)
}

// brief masks before it cuts, since half a secret would not be recognised.
func brief(text string) string { return check.Excerpt(redact.Text(text), maxTextLength) }
