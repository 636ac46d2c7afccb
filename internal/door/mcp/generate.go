package mcp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/service/rules"
	"github.com/specreferee/referee/internal/spec/pins"
)

// generateInput holds the arguments of the generate tool.
type generateInput struct {
	Source      string         `json:"source,omitempty" jsonschema:"a feature spec or use case in Markdown; give this or description"`
	Description string         `json:"description,omitempty" jsonschema:"the feature in plain words, where there is no source"`
	Out         string         `json:"out,omitempty" jsonschema:"the output folder (default: contracts/ beside a spec, or work/contracts/)"`
	SchemaDraft string         `json:"schema_draft,omitempty" jsonschema:"the JSON Schema draft: 2020-12 (default) or 07"`
	Pins        string         `json:"pins,omitempty" jsonschema:"YAML that settles requirements of a feature spec"`
	Answers     map[string]any `json:"answers,omitempty" jsonschema:"operations, statuses and entities, as how_to_answer describes them"`
}

type generateResult struct {
	Outcome
	Summary        string       `json:"summary"`
	Written        []string     `json:"written,omitempty" jsonschema:"the files that were made or changed; the others were up to date"`
	MoreWritten    int          `json:"more_written,omitempty"`
	Removed        []string     `json:"removed,omitempty" jsonschema:"an earlier run's files that are no longer made"`
	MoreRemoved    int          `json:"more_removed,omitempty"`
	Unresolved     []unresolved `json:"unresolved,omitempty" jsonschema:"the requirements that gave no operation; pins settle them"`
	MoreUnresolved int          `json:"more_unresolved,omitempty"`
	Questions      []question   `json:"questions,omitempty" jsonschema:"what the rules guessed at or could not read; answers settle them"`
	MoreQuestions  int          `json:"more_questions,omitempty"`
	HowToAnswer    string       `json:"how_to_answer,omitempty"`
}

type unresolved struct {
	ID string `json:"id"`
	Place
	Reason string `json:"reason"`
}

func generateTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "generate", Title: "Generate contracts",
		Description: "Derives OpenAPI, JSON Schemas and Gherkin from a feature spec, a use case or a description, and writes them. " +
			"It replaces and removes only unedited files that it wrote for the same source. " +
			"Where it has questions, or a requirement has the wrong operation, " +
			"call again with answers or pins: they are saved as proposals in referee.pins.yaml beside the source, where a person's pins win. " +
			"An example of answers: {proposals: [{requirement: FR-001, operations: [{method: POST, path: /orders, statuses: [201, 409]}]}], " +
			"entities: [{name: Order, fields: [{name: total, type: number, required: true}]}]}. " +
			"An example of pins, where a rule needs no operation: " +
			"{requirements: {FR-001: ['POST /orders/{id}/cancel cancelOrder'], FR-002: rule}}",
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
	}
}

func (s *session) generate(ctx context.Context, shown *progress, in generateInput) (*generateResult, error) {
	if given(in.Source, in.Description) != 1 {
		return nil, refusal.Invalid("give one of source and description")
	}
	select {
	case s.generating <- struct{}{}:
		defer func() { <-s.generating }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if err := s.folder.localize(&in.Source, &in.Out); err != nil {
		return nil, err
	}
	args := inputs.Generate{Source: in.Source, Description: in.Description, Out: in.Out, SchemaDraft: in.SchemaDraft}
	job, err := s.gather.Generate(ctx, args, outputs.CheckWritable)
	if err != nil {
		return nil, err
	}
	var merged *pb.Document
	var overruled []*pb.Finding
	if in.Pins != "" {
		if merged, overruled, err = mergePins(ctx, job.Request, in.Pins); err != nil {
			return nil, err
		}
		merged.Path, job.Request.Pins = job.PinsPath, merged
	}
	if err := addAnswers(job.Request, in.Answers); err != nil {
		return nil, err
	}
	report, err := run(ctx, shown, pb.NewContractServiceClient(s.service).GenerateContractsStream, job.Request)
	if err != nil {
		return nil, err
	}
	plan, err := job.Plan(report, s.folder.Confine)
	if err != nil {
		return nil, err
	}
	if err := plan.RefuseLosses("choose another out, or ask a person to run `referee generate --force`"); err != nil {
		return nil, err
	}
	written, removed, err := plan.Save(cmp.Or(report.GetGeneration().GetPins(), merged))
	if err != nil {
		return nil, err
	}
	report.Notices = slices.Concat(overruled, report.GetNotices())
	out := &generateResult{Outcome: outcomeOf(report), Summary: brief(report.GetGeneration().GetSummary())}
	out.Written, out.MoreWritten = bounded(written, filepath.ToSlash)
	out.Removed, out.MoreRemoved = bounded(removed, filepath.ToSlash)
	out.Unresolved, out.MoreUnresolved = bounded(report.GetGeneration().GetUnresolved(), func(u *pb.UnresolvedRequirement) unresolved {
		return unresolved{ID: u.GetId(), Place: placeOf(u.GetLocation()), Reason: brief(u.GetReason())}
	})
	out.addQuestions(report.GetGeneration().GetQuestions())
	return out, nil
}

func (r *generateResult) text() string {
	text := fmt.Sprintf("%s\n%s. Wrote %s.", r.Outcome.text(), r.Summary, check.Count(len(r.Written)+r.MoreWritten, "file"))
	if open := len(r.Questions) + r.MoreQuestions; open > 0 {
		text += fmt.Sprintf("\nOpen: %s. Read the source, and call again with answers.", check.Count(open, "question"))
	}
	return text
}

// author marks the pins and steps that come from the caller.
const author = "an MCP client"

// mergePins adds the caller's pins to a request's, as proposals. It warns of each that a person's pin overrules.
func mergePins(
	ctx context.Context, request *pb.GenerateContractsRequest, text string,
) (merged *pb.Document, overruled []*pb.Finding, err error) {
	src, _, err := generate.ReadSource(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	proposed := proto.CloneOf(src)
	if err := propose(ctx, proposed, text); err != nil {
		return nil, nil, err
	}
	// The earlier proposals stay unless they are replaced.
	if _, err := pins.Apply(ctx, src, request.GetPins()); err != nil {
		return nil, nil, err
	}
	for i, requirement := range src.GetRequirements() {
		switch pin, earlier := proposed.GetRequirements()[i].GetPin(), requirement.GetPin(); {
		case pin == nil:
		case earlier != nil && earlier.GetModel() == "":
			overruled = append(overruled, &pb.Finding{
				Rule: rules.PinOverruled.ID, Severity: rules.PinOverruled.Severity, Location: earlier.GetLocation(),
				Message: "A person has pinned " + requirement.GetId() + ", so the pin that was passed was not used.",
				Remedy:  "Ask them to change theirs.",
			})
		default:
			pin.Model, requirement.Pin = author, pin
		}
	}
	merged, err = pins.WithProposals(ctx, request.GetPins(), src)
	return merged, overruled, err
}

// propose puts the caller's pins on a source, and refuses any that would do nothing.
func propose(ctx context.Context, src *pb.Source, text string) error {
	faults, err := pins.ApplyWithSchemas(ctx, src, workspace.TextDocument("pins", text))
	switch {
	case err != nil:
		return err
	case src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE:
		return refusal.Invalid("pins do not apply to a use case, whose interactions give its operations")
	case len(faults) > 0:
		return refusal.At(refusal.RequestInvalid, faults[0].GetLocation(), "%s %s", faults[0].GetMessage(), faults[0].GetRemedy())
	case slices.ContainsFunc(src.GetEntities(), func(entity *pb.Entity) bool { return len(entity.GetPinnedFields()) > 0 }):
		return refusal.Invalid("only requirements can be pinned here; an entity's fields go in answers")
	case !slices.ContainsFunc(src.GetRequirements(), func(requirement *pb.Requirement) bool { return requirement.GetPin() != nil }):
		return refusal.Invalid("the pins name no requirement")
	}
	return nil
}
