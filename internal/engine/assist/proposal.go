package assist

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/pins"
)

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
