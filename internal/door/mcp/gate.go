package mcp

import (
	"cmp"
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/gate"
)

// gateInput holds the arguments of the gate tool.
type gateInput struct {
	Dir        string   `json:"dir,omitempty" jsonschema:"the code base, to which the result's files are relative (default: .)"`
	Mode       string   `json:"mode,omitempty" jsonschema:"the coverage needed: eco 70% (default), pro 80%, spec 85% or max 90%"`
	Base       string   `json:"base,omitempty" jsonschema:"judge what changed since this git revision; by default the default branch"`
	All        bool     `json:"all,omitempty" jsonschema:"judge every file, changed or not"`
	Only       []string `json:"only,omitempty" jsonschema:"run just the checks with these ids, and what they need"`
	Skip       []string `json:"skip,omitempty" jsonschema:"leave the checks with these ids out of the verdict"`
	Exclude    []string `json:"exclude,omitempty" jsonschema:"patterns of files to leave out, as in .gitignore; the result names them"`
	Acceptance string   `json:"acceptance,omitempty" jsonschema:"the acceptance file or feature spec whose criteria need tests"`
	Task       string   `json:"task,omitempty" jsonschema:"counts calls as attempts at this task; the third failure in a row escalates"`
}

type gateResult struct {
	Outcome
	FixRequest *fixRequest `json:"fix_request,omitempty" jsonschema:"what to mend for the gate to pass"`
	Escalation string      `json:"escalation,omitempty" jsonschema:"if set, why to stop retrying and ask a person"`
	ForReview  []Finding   `json:"for_review,omitempty" jsonschema:"the findings that only a person can accept; no tool can"`
	Accepted   []string    `json:"accepted,omitempty" jsonschema:"the findings that a person has accepted, with who and when"`
	DebtFile   string      `json:"debt_file,omitempty" jsonschema:"the file to which the warnings of a conditional pass were written"`
}

type fixRequest struct {
	Attempt    int32      `json:"attempt" jsonschema:"how many failures in a row the task has had"`
	MaxRetries int32      `json:"max_retries"`
	Issues     []fixIssue `json:"issues,omitempty"`
	MoreIssues int        `json:"more_issues,omitempty"`
}

type fixIssue struct {
	Check string `json:"check"`
	Place
	Issue  string `json:"issue"`
	Action string `json:"action"`
}

func gateTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "gate", Title: "Gate a change",
		Description: "Decides whether a change to a code base may go on, and on FAIL says what to mend. " +
			"It runs the project's own build, tests and linter. The checks are " + strings.Join(gate.CheckIDs(), ", ") + ".",
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
	}
}

func (s *session) gate(ctx context.Context, shown *progress, in gateInput) (*gateResult, error) {
	if in.All && in.Base != "" {
		return nil, refusal.Invalid("give base or all, not both")
	}
	in.Dir = cmp.Or(in.Dir, ".")
	if err := s.folder.localize(&in.Dir, &in.Acceptance); err != nil {
		return nil, err
	}
	request, _, err := s.gather.Gate(inputs.Gate{
		Dir: in.Dir, Mode: in.Mode, Base: in.Base, All: in.All, Only: in.Only, Skip: in.Skip, Exclude: in.Exclude,
		Acceptance: in.Acceptance, Task: in.Task, DebtFile: gate.DefaultDebtFile,
	})
	if err != nil {
		return nil, err
	}
	report, err := run(ctx, shown, pb.NewGateServiceClient(s.service).RunGate, request)
	if err != nil {
		return nil, err
	}
	s.evidence.addGate(request, report)
	details := report.GetGate()
	out := &gateResult{Outcome: outcomeOf(report), DebtFile: details.GetDebtFile(), Escalation: render.Word(details.GetEscalation())}
	out.Accepted, _ = bounded(details.GetAccepted(), func(given *pb.Acceptance) string { return brief(render.AcceptedLine(given)) })
	out.ForReview, _ = bounded(lists.Filter(lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings), needsReview), findingOf)
	if details.GetFixRequest() != nil {
		out.FixRequest = &fixRequest{Attempt: details.GetAttempt(), MaxRetries: details.GetMaxRetries()}
		out.FixRequest.Issues, out.FixRequest.MoreIssues = bounded(details.GetFixRequest().GetIssues(), func(i *pb.FixIssue) fixIssue {
			return fixIssue{Check: i.GetCheck(), Place: Place{i.GetFile(), i.GetLine()}, Issue: brief(i.GetIssue()), Action: brief(i.GetAction())}
		})
	}
	return out, nil
}

func needsReview(finding *pb.Finding) bool { return finding.GetReview() == pb.Review_REVIEW_NEEDED }

func (r *gateResult) text() string {
	lines := append([]string{r.Outcome.text()}, r.Accepted[:min(len(r.Accepted), findingsInText)]...)
	switch {
	case len(r.ForReview) > 0:
		lines = append(lines, "A person is needed. Only a person can tell whether these are right, and you cannot accept them:")
		for _, finding := range r.ForReview[:min(len(r.ForReview), findingsInText)] {
			lines = append(lines, "- "+refusal.Place(&pb.Location{Path: finding.File, Line: finding.Line})+": "+finding.Message)
		}
		lines = append(lines, "Undo that part of the change, or stop and ask a person to run `referee accept`. Do not run it yourself.")
	case r.Escalation != "":
		lines = append(lines, "Stop retrying and ask a person: "+r.Escalation+".")
	}
	return strings.Join(lines, "\n")
}
