package mcp

import (
	"cmp"
	"context"
	"maps"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// behaviorInput holds the arguments of the behavior tool.
type behaviorInput struct {
	Contract     string              `json:"contract,omitempty" jsonschema:"a Markdown file; or give contract_text, openapi or request"`
	ContractText string              `json:"contract_text,omitempty" jsonschema:"a contract's text; its paths start at the folder"`
	OpenAPI      string              `json:"openapi,omitempty" jsonschema:"an OpenAPI file, from which a contract is written"`
	Request      string              `json:"request,omitempty" jsonschema:"what the product should do, to write a contract from"`
	Source       string              `json:"source,omitempty" jsonschema:"a spec or .feature file; alone, its OpenAPI file is found"`
	Disposable   bool                `json:"disposable,omitempty" jsonschema:"only if the user said that the target's data is throwaway"`
	Steps        map[string][]string `json:"steps,omitempty" jsonschema:"step lines by the id of a clause or statement that lacks them"`
	URL          string              `json:"url,omitempty" jsonschema:"where the target answers: loopback, or as --allow-target permits"`
	Launch       string              `json:"launch,omitempty" jsonschema:"the command that starts the API or web app, or that names the CLI"`
	Type         string              `json:"type,omitempty" jsonschema:"api, cli, web or artifact, if the contract does not say"`
	AuthEnv      string              `json:"auth_env,omitempty" jsonschema:"with openapi, the name of the credential's environment variable"`
	Only         []string            `json:"only,omitempty" jsonschema:"run just the clauses with these ids, and what they need"`
	Exclude      []string            `json:"exclude,omitempty" jsonschema:"clause ids or operations (POST /feedback) the user said to skip"`
	ReadOnly     bool                `json:"read_only,omitempty" jsonschema:"send only safe HTTP methods"`
	Persistent   bool                `json:"persistent,omitempty" jsonschema:"with openapi and launch, probe that the data survives a restart"`
	Timeout      string              `json:"timeout,omitempty" jsonschema:"the longest that one step may take, such as 30s"`
	Dir          string              `json:"dir,omitempty" jsonschema:"the product's code base, as trace will be given it (default: .)"`
	Seed         *int64              `json:"seed,omitempty" jsonschema:"replay the fresh values of the run that had this seed"`
}

type behaviorResult struct {
	Outcome
	Seed int64        `json:"seed" jsonschema:"gives the same fresh values again"`
	Spec *SpecOutcome `json:"spec,omitempty" jsonschema:"with a source, what was not tried of it"`
}

func behaviorTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "behavior", Title: "Judge running behavior",
		Description: `Judges a running API, CLI, web app or generated file from outside, against a behavior contract.
It runs the contract's commands, and creates, changes and deletes data on the target.
A contract is Markdown: "## Target" with "- Type: API" and "- URL: ...", then list items (clauses)
under "## User Tasks", each with an indented code block of language steps, and an id such as task-1.
A clause that cites FR-001 is evidence for it in a trace; one without steps is BLOCKED.
With a source, the result lists the requirements and scenarios that nothing tried. Steps given for
their ids are saved beside the spec, and count only if a stateless mock would fail them.
Put fresh values in and read them back another way. Steps, one a line:
API: POST /notes {"title": "{{random}}"} | expect status 201 | save note = $.id | GET /notes/{{note}}
  | expect $.title == "{{random}}" | header NAME: VALUE
CLI: write in.txt "text" | run COMMAND | expect exit 0 | expect stdout contains "text" | expect file out.txt exists
Web: open / | fill "Label" with "text" | click "Save" | reload | expect text "text"`,
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
	}
}

func (s *session) behavior(ctx context.Context, shown *progress, in behaviorInput) (*behaviorResult, error) {
	if bases := given(in.Contract, in.ContractText, in.OpenAPI, in.Request); bases > 1 || bases == 0 && in.Source == "" {
		return nil, refusal.Invalid("give one of contract, contract_text, openapi and request, or a source alone")
	}
	if err := s.folder.localize(&in.Contract, &in.OpenAPI, &in.Source, &in.Dir); err != nil {
		return nil, err
	}
	call, err := s.gather.Behavior(ctx, inputs.Behavior{
		Contract: in.Contract, ContractText: in.ContractText, OpenAPI: in.OpenAPI, Request: in.Request, Source: in.Source,
		URL: in.URL, Launch: in.Launch, Type: in.Type, AuthEnv: in.AuthEnv, Timeout: in.Timeout, Tree: cmp.Or(in.Dir, "."),
		Only: in.Only, Exclude: in.Exclude, Seed: in.Seed, ReadOnly: in.ReadOnly, Persistent: in.Persistent, Disposable: in.Disposable,
	})
	if err != nil {
		return nil, err
	}
	request := call.ValidateBehaviorRequest
	forClauses, err := s.saveSteps(ctx, call, in.Steps)
	if err != nil {
		return nil, err
	}
	clauseLines, err := addSteps(ctx, request, forClauses)
	if err != nil {
		return nil, err
	}
	report, err := run(ctx, shown, pb.NewBehaviorServiceClient(s.service).ValidateBehavior, request)
	if err != nil {
		return nil, err
	}
	call.Complete(ctx, report)
	pointAtClauses(report, clauseLines)
	s.evidence.addBehavior(report)
	return &behaviorResult{Outcome: outcomeOf(report), Seed: report.GetBehavior().GetSeed(), Spec: specOutcomeOf(report, call.StepsPath)}, nil
}

// addSteps puts steps under the clauses of a request's contract, and gives where each clause stood before that.
func addSteps(ctx context.Context, request *pb.ValidateBehaviorRequest, steps map[string][]string) (map[string]*pb.Location, error) {
	places := map[string]*pb.Location{}
	if len(steps) == 0 {
		return places, nil
	}
	document := request.GetContract()
	parsed, err := behaviordoc.Parse(ctx, document)
	if err != nil {
		return nil, err
	}
	var drafts []drafting.Draft
	for _, clause := range parsed.Clauses {
		id := clause.GetId()
		places[id] = clause.GetLocation()
		switch {
		case len(steps[id]) == 0:
		case len(clause.Steps) > 0:
			return nil, refusal.Invalid("%s has steps already, which steps cannot replace", id)
		case !clause.TakesSteps():
			return nil, refusal.Invalid("%s can take no steps until it is a list item", id)
		default:
			drafts = append(drafts, drafting.Draft{Clause: id, Model: author, Steps: steps[id]})
		}
	}
	for _, id := range slices.Sorted(maps.Keys(steps)) {
		if places[id] == nil {
			return nil, refusal.Invalid("the contract has no clause %q; a call without steps lists those that need some", id)
		}
	}
	text, err := behaviordoc.WithDrafts(ctx, document, drafts)
	request.Basis = &pb.ValidateBehaviorRequest_Contract{Contract: workspace.TextDocument(document.GetPath(), text)}
	return places, err
}

// pointAtClauses takes a report's places back to the file, whose lines the added steps have shifted.
func pointAtClauses(report *pb.Report, places map[string]*pb.Location) {
	for _, clause := range report.GetBehavior().GetClauses() {
		if place := places[clause.GetId()]; place != nil {
			clause.Location = place
		}
	}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if place := places[result.GetId()]; place != nil {
				finding.Location = place
			}
		}
	}
}
