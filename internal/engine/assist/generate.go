package assist

import (
	"context"
	_ "embed" // For the instructions.
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/pins"
)

//go:embed pins.txt
var pinInstructions string

// Generator derives contracts by rules and pins alone.
type Generator func(context.Context, *pb.GenerateContractsRequest, *check.Stream) (*pb.Report, error)

// Generate has the model propose pins, and generates with them. The generator is
// given nothing else of the answer, so the saved pins give the same files again.
func (m *Model) Generate(
	ctx context.Context, request *pb.GenerateContractsRequest, events *check.Stream, generate Generator,
) (*pb.Report, error) {
	request = proto.CloneOf(request)
	request.Assist = false
	byRules, err := generate(ctx, request, nil)
	if err != nil {
		return nil, err
	}
	var told notices
	merged, err := m.proposePins(ctx, request, byRules.GetGeneration(), &told)
	if err != nil {
		return nil, err
	}
	if merged != nil {
		request.Pins = merged
	}
	report, err := generate(ctx, request, events)
	if err != nil {
		return nil, err
	}
	if details := report.GetGeneration(); details != nil {
		details.Pins = merged
	}
	report.Notices = append(report.Notices, told.settled()...)
	return report, nil
}

// proposePins gives the request's pins with the new proposals, or nil if there are none.
func (m *Model) proposePins(
	ctx context.Context, request *pb.GenerateContractsRequest, byRules *pb.GenerationDetails, told *notices,
) (*pb.Document, error) {
	src, existing := byRules.GetSource(), pins.Choose(request.GetPins(), request.GetFiles())
	if src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE {
		told.add(unasked, "", "Assistance does not apply to a use case, whose interactions give its operations. Nothing was sent.")
		return nil, nil
	}
	data := m.describe(request, byRules)
	if len(data.Open) == 0 {
		told.add(unasked, "", "No requirement is without a pin, so nothing was sent.")
		return nil, nil
	}
	// Pins that cannot take an answer are refused before it is paid for.
	if _, err := pins.WithProposals(ctx, existing, src); err != nil {
		return nil, err
	}
	proposals, err := ask[proposal](ctx, m, question{instructions: pinInstructions, data: data, list: "proposals"})
	if err != nil {
		told.add(failed, "The rules' result and the existing pins were kept.", "Assistance failed: %v.", err)
		return nil, ctx.Err()
	}
	kept := m.pin(src, proposals, told)
	if kept == 0 {
		return nil, nil
	}
	told.add(proposed, "Review them under proposals in "+pins.FileName+".", "%s proposed %s.", m.name, check.Count(kept, "pin"))
	return pins.WithProposals(ctx, existing, src)
}

type pinsData struct {
	Source string `json:"source"`
	// Open holds the requirements to answer for, and Settled those that have a pin.
	Open    []requirementData `json:"open_requirements"`
	Settled []requirementData `json:"settled_requirements"`
}

type requirementData struct {
	ID         string   `json:"id"`
	Text       string   `json:"text"`
	Operations []string `json:"operations"`
}

// describe gives the source and the rules' result, masked.
func (m *Model) describe(request *pb.GenerateContractsRequest, byRules *pb.GenerationDetails) pinsData {
	source, _ := workspace.Text(request.GetSource()) // The generator has read it.
	data := pinsData{Source: m.secrets.Text(source + request.GetDescription()), Settled: []requirementData{}}
	operations := map[string][]string{}
	for _, operation := range byRules.GetContract().GetOperations() {
		for _, id := range operation.GetRequirementIds() {
			line := operation.GetMethod() + " " + operation.GetPath() + " " + operation.GetOperationId()
			operations[id] = append(operations[id], m.secrets.Text(line))
		}
	}
	for _, requirement := range byRules.GetSource().GetRequirements() {
		id := requirement.GetId()
		entry := requirementData{id, m.secrets.Text(requirement.GetText()), append([]string{}, operations[id]...)}
		switch {
		case requirement.GetRepeatedId():
		case requirement.GetPin() == nil:
			data.Open = append(data.Open, entry)
		default:
			data.Settled = append(data.Settled, entry)
		}
	}
	return data
}

// The most operations for one requirement, and in one answer.
const (
	mostOperations      = 20
	mostOperationsInAll = 500
)

// proposal is a pin as the model wrote it.
type proposal struct {
	Requirement string `json:"requirement"`
	Kind        string `json:"kind" enum:"endpoint,rule"`
	Operations  []struct {
		Method      string `json:"method" enum:"GET,POST,PUT,PATCH,DELETE,HEAD,OPTIONS"`
		Path        string `json:"path"`
		OperationID string `json:"operation_id"`
	} `json:"operations"`
}

// pin puts the proposals that pass their checks on the source's requirements, and counts them.
func (m *Model) pin(src *pb.Source, proposals []proposal, told *notices) (kept int) {
	requirements, answered := pins.Pinnable(src), map[*pb.Requirement]bool{}
	room := mostOperationsInAll
	for _, p := range proposals {
		requirement := requirements[ids.Key(p.Requirement)]
		if requirement == nil {
			told.drop(m.quote(p.Requirement, 60), nil, "the source has no such requirement")
			continue
		}
		answered[requirement] = true
		pin, cause := m.checked(p, requirement.GetPin(), room)
		if pin == nil {
			told.drop(requirement.GetId(), requirement.GetLocation(), cause)
			continue
		}
		requirement.Pin, room, kept = pin, room-len(pin.GetOperations()), kept+1
	}
	var left []string
	for _, requirement := range src.GetRequirements() {
		if !requirement.GetRepeatedId() && requirement.GetPin() == nil && !answered[requirement] {
			left = append(left, requirement.GetId())
		}
	}
	told.unanswered(left)
	return kept
}

// checked gives a proposal's pin, or says why there is none. One bad operation costs the
// whole proposal, since a pin with the rest would settle the requirement wrongly.
func (m *Model) checked(p proposal, existing *pb.Pin, room int) (pin *pb.Pin, cause string) {
	switch count := len(p.Operations); {
	case existing != nil && existing.GetModel() == "":
		return nil, "a person has pinned it"
	case existing != nil:
		return nil, "it has a pin already"
	case p.Kind == "rule" && count == 0:
		return &pb.Pin{Kind: pb.RequirementKind_REQUIREMENT_KIND_RULE, Model: m.name}, ""
	case p.Kind != "endpoint" || count == 0:
		return nil, "it is neither an endpoint with operations nor a rule without"
	case count > mostOperations:
		return nil, fmt.Sprintf("it has %d operations, and the limit is %d", count, mostOperations)
	case count > room:
		return nil, fmt.Sprintf("the answer has passed its limit of %d operations", mostOperationsInAll)
	}
	pin = &pb.Pin{Kind: pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT, Model: m.name}
	seen := map[string]bool{}
	for _, written := range p.Operations {
		line := written.Method + " " + written.Path + " " + written.OperationID
		operation, err := pins.ParseOperation(line)
		if err != nil || operation.GetPath() != written.Path {
			return nil, m.quote(line, 80) + " is no valid operation"
		}
		if m.secrets.Text(line) != line {
			return nil, "an operation holds what looks like a secret"
		}
		if route := operation.GetMethod() + operation.GetPath(); !seen[route] {
			pin.Operations, seen[route] = append(pin.Operations, operation), true
		}
	}
	return pin, ""
}
