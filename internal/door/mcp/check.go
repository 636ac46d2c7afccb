package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/door/render"
)

type checkInput struct {
	Feature     string   `json:"feature,omitempty" jsonschema:"the feature's name, number or path (default: the one being worked on, or all)"`
	Dir         string   `json:"dir,omitempty" jsonschema:"the project, to which the result's files are relative (default: .)"`
	Base        string   `json:"base,omitempty" jsonschema:"the revision to compare with (default: the default branch)"`
	Claimed     bool     `json:"claimed,omitempty" jsonschema:"for work in progress: judge only what is ticked and what is broken"`
	AcceptLinks []string `json:"accept_links,omitempty" jsonschema:"the requirements whose suggested links are right; they are saved as pins"`
}

type checkResult struct {
	Outcome
	Summary         string          `json:"summary" jsonschema:"how many requirements are done, broken and unproven"`
	Partial         bool            `json:"partial,omitempty" jsonschema:"only what is ticked and what is broken was judged"`
	NeedsPerson     bool            `json:"needs_person,omitempty" jsonschema:"stop, and have a person run referee accept"`
	NextSteps       []nextStep      `json:"next_steps,omitempty" jsonschema:"what to do, in order"`
	MoreNextSteps   int             `json:"more_next_steps,omitempty"`
	Requirements    []requirement   `json:"requirements,omitempty" jsonschema:"the requirements that are not done, the broken first"`
	MoreUndone      int             `json:"more_requirements,omitempty"`
	Suggestions     []suggestedLink `json:"suggestions,omitempty" jsonschema:"links that look right; confirm them with accept_links"`
	MoreSuggestions int             `json:"more_suggestions,omitempty"`
	Saved           []string        `json:"saved,omitempty" jsonschema:"the pins files that accept_links changed"`
}

type nextStep struct {
	Action   string   `json:"action" jsonschema:"decide (for a person), fix, build, unblock or prove"`
	Subjects []string `json:"subjects,omitempty" jsonschema:"the requirements or tasks"`
	Place
	Problem   string   `json:"problem"`
	Remedy    string   `json:"remedy,omitempty"`
	Reproduce []string `json:"reproduce,omitempty"`
}

type requirement struct {
	ID string `json:"id"`
	Place
	Standing string `json:"standing" jsonschema:"broken or unproven"`
	Summary  string `json:"summary"`
}

type suggestedLink struct {
	Requirement string   `json:"requirement"`
	Operations  []string `json:"operations,omitempty"`
	Tests       []string `json:"tests,omitempty"`
}

func checkTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "check", Title: "Check a feature",
		Description: "Says whether a feature is done. It finds the spec, builds and tests the code, starts the app and probes it, " +
			"all in a copy. Each requirement is done, broken or unproven. An id in a comment or a ticked task proves nothing: " +
			"a rule needs a test that fails without it. Work through next_steps, and call again. " +
			"Do not remove or weaken a requirement, since that needs a person.",
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
}

func (s *session) check(ctx context.Context, shown *progress, in checkInput) (*checkResult, error) {
	args := &inputs.Check{Dir: cmp.Or(in.Dir, "."), Feature: in.Feature, Base: in.Base, Claimed: in.Claimed}
	if err := s.folder.localize(&args.Dir); err != nil {
		return nil, err
	}
	request, err := s.gather.Check(args)
	if err != nil {
		return nil, err
	}
	call, out := pb.NewCheckServiceClient(s.service).CheckFeature, &checkResult{}
	report, err := run(ctx, shown, call, request)
	accepted := lists.Filter(report.GetFeature().GetSuggestions(), func(link *pb.SuggestedLink) bool {
		return slices.Contains(in.AcceptLinks, link.GetRequirementId())
	})
	if accepted != nil {
		if out.Saved, err = outputs.SaveLinks(ctx, args.Dir, accepted, s.folder.Confine); err == nil {
			report, err = run(ctx, &progress{}, call, request)
		}
	}
	if err != nil {
		return nil, err
	}
	out.fill(report)
	return out, nil
}

func (r *checkResult) fill(report *pb.Report) {
	details := report.GetFeature()
	r.Outcome, r.Summary, r.Partial = outcomeOf(report), render.FeatureTally(details), details.GetPartial()
	r.NeedsPerson = details.GetEscalation() != pb.Escalation_ESCALATION_UNSPECIFIED
	if len(details.GetNextSteps()) > 0 { // They say the same, in order.
		r.Findings, r.MoreFindings = nil, 0
	}
	r.NextSteps, r.MoreNextSteps = bounded(details.GetNextSteps(), func(step *pb.NextStep) nextStep {
		reproduce, _ := bounded(step.GetReproductionSteps(), brief)
		return nextStep{
			Action: render.Word(step.GetAction()), Subjects: step.GetSubjects(), Place: placeOf(step.GetLocation()),
			Problem: brief(step.GetProblem()), Remedy: brief(step.GetRemedy()), Reproduce: reproduce,
		}
	})
	undone := lists.Filter(details.GetRequirements(),
		func(v *pb.RequirementVerdict) bool { return v.GetStanding() != pb.Standing_STANDING_DONE })
	slices.SortStableFunc(undone, func(a, b *pb.RequirementVerdict) int { return cmp.Compare(a.GetStanding(), b.GetStanding()) })
	r.Requirements, r.MoreUndone = bounded(undone, func(v *pb.RequirementVerdict) requirement {
		return requirement{ID: v.GetId(), Place: placeOf(v.GetLocation()), Standing: render.Word(v.GetStanding()), Summary: brief(v.GetSummary())}
	})
	r.Suggestions, r.MoreSuggestions = bounded(details.GetSuggestions(), func(link *pb.SuggestedLink) suggestedLink {
		return suggestedLink{link.GetRequirementId(), link.GetOperations(), link.GetTests()}
	})
}

func (r *checkResult) text() string {
	lines := []string{r.Outcome.text(), r.Summary + "."}
	for i, step := range r.NextSteps[:min(len(r.NextSteps), findingsInText)] {
		lines = append(lines, fmt.Sprintf("%d. %s: %s", i+1, step.Action, step.Problem))
	}
	return strings.Join(lines, "\n")
}
