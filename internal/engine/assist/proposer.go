package assist

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/pins"
)

// The most operations for one requirement, and in one answer.
const (
	mostOperations      = 20
	mostOperationsInAll = 500
)

// proposer checks answers, whoever gave them, and puts those that pass on a source as pins.
type proposer struct {
	*Model
	src          *pb.Source
	told         *notices
	requirements map[string]*pb.Requirement
	entities     map[string]*pb.Entity
	// mayReplace lets an answer replace an earlier run's proposal.
	mayReplace bool
	// awaited has the requirements and entities of later parts. What is said of them sooner is said without their text.
	awaited          map[proto.Message]bool
	answered, pinned map[*pb.Requirement]bool
	shaped           map[*pb.Entity]bool
	// The settled operations and entities, which later parts are shown.
	settledOperations, settledEntities *shelf
	shelved                            map[string]bool
}

func newProposer(m *Model, src *pb.Source, told *notices) *proposer {
	p := &proposer{
		Model: m, src: src, told: told, requirements: pins.Pinnable(src), entities: pins.Entities(src),
		awaited: map[proto.Message]bool{}, answered: map[*pb.Requirement]bool{}, pinned: map[*pb.Requirement]bool{},
		shaped: map[*pb.Entity]bool{}, settledOperations: shelfOf(), settledEntities: shelfOf(), shelved: map[string]bool{},
	}
	for _, requirement := range src.GetRequirements() {
		p.shelve(requirement)
	}
	for _, entity := range src.GetEntities() {
		if entity.GetSchema() != nil {
			p.settledEntities.add(m.secrets.Text(entity.GetName()), entity.GetDescription())
		}
	}
	return p
}

func (p *proposer) shelve(requirement *pb.Requirement) {
	for _, operation := range requirement.GetPin().GetOperations() {
		if route := operation.GetMethod() + " " + operation.GetPath(); !p.shelved[route] {
			p.shelved[route] = true
			p.settledOperations.add(p.secrets.Text(strings.TrimSpace(route+" "+operation.GetOperationId())), requirement.GetText())
		}
	}
}

func (p *proposer) take(answers *pb.Answers) {
	room := mostOperationsInAll
	for _, said := range answers.GetProposals() {
		requirement := p.requirements[ids.Key(said.GetRequirement())]
		if requirement == nil {
			p.told.drop(p.quote(said.GetRequirement(), 60), nil, "the source has no such requirement")
			continue
		}
		if p.awaited[requirement] {
			continue
		}
		p.answered[requirement] = true
		pin, cause := p.checkedPin(said, requirement, room)
		if pin == nil {
			p.told.drop(requirement.GetId(), requirement.GetLocation(), cause)
			continue
		}
		requirement.Pin, p.pinned[requirement], room = pin, true, room-len(pin.GetOperations())
		p.shelve(requirement)
	}
	p.takeEntities(answers.GetEntities())
}

// checkedPin gives a proposal's pin, or says why there is none. One bad operation costs the
// whole proposal, since a pin with the rest would settle the requirement wrongly.
func (p *proposer) checkedPin(said *pb.RequirementAnswer, requirement *pb.Requirement, room int) (pin *pb.Pin, cause string) {
	switch existing, kind, count := requirement.GetPin(), said.GetKind(), len(said.GetOperations()); {
	case existing != nil && existing.GetModel() == "":
		return nil, "a person has pinned it"
	case existing != nil && (!p.mayReplace || p.pinned[requirement]):
		return nil, "it has a pin already"
	case (kind == "rule" || kind == "") && count == 0:
		return &pb.Pin{Kind: pb.RequirementKind_REQUIREMENT_KIND_RULE, Model: p.name}, ""
	case kind != "endpoint" && kind != "" || count == 0:
		return nil, "it is neither an endpoint with operations nor a rule without"
	case count > mostOperations:
		return nil, fmt.Sprintf("it has %d operations, and the limit is %d", count, mostOperations)
	case count > room:
		return nil, fmt.Sprintf("the answer has passed its limit of %d operations", mostOperationsInAll)
	}
	pin = &pb.Pin{Kind: pb.RequirementKind_REQUIREMENT_KIND_ENDPOINT, Model: p.name}
	seen := map[string]bool{}
	for _, written := range said.GetOperations() {
		line := pins.OperationLine(written)
		operation, err := pins.ParseOperation(line)
		if err != nil || operation.GetPath() != written.GetPath() || operation.GetOperationId() != written.GetOperationId() {
			return nil, p.quote(line, 80) + " is no valid operation"
		}
		if p.secrets.Text(line) != line {
			return nil, "an operation holds what looks like a secret"
		}
		if route := operation.GetMethod() + operation.GetPath(); !seen[route] {
			pin.Operations, seen[route] = append(pin.Operations, operation), true
		}
	}
	return pin, ""
}
