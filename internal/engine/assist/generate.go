package assist

import (
	"context"
	_ "embed" // For the instructions.
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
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
			operations[id] = append(operations[id],
				m.secrets.Text(strings.Join([]string{operation.GetMethod(), operation.GetPath(), operation.GetOperationId()}, " ")))
		}
	}
	for _, requirement := range byRules.GetSource().GetRequirements() {
		entry := requirementData{
			requirement.GetId(), m.secrets.Text(requirement.GetText()), append([]string{}, operations[requirement.GetId()]...),
		}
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
