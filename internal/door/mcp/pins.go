package mcp

import (
	"context"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
	"github.com/specreferee/referee/internal/service/rules"
	"github.com/specreferee/referee/internal/spec/pins"
)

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
	faults, err := pins.Apply(ctx, src, workspace.TextDocument("pins", text))
	switch {
	case err != nil:
		return err
	case src.GetKind() == pb.SourceKind_SOURCE_KIND_USE_CASE:
		return refusal.Invalid("pins do not apply to a use case, whose interactions give its operations")
	case len(faults) > 0:
		return refusal.At(refusal.RequestInvalid, faults[0].GetLocation(), "%s %s", faults[0].GetMessage(), faults[0].GetRemedy())
	case slices.ContainsFunc(src.GetEntities(), func(entity *pb.Entity) bool { return len(entity.GetPinnedFields()) > 0 }):
		return refusal.Invalid("only requirements can be pinned here; an entity's fields go in the source, or under entities in %s",
			pins.FileName)
	case !slices.ContainsFunc(src.GetRequirements(), func(requirement *pb.Requirement) bool { return requirement.GetPin() != nil }):
		return refusal.Invalid("the pins name no requirement")
	}
	return nil
}
