package validate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	summaryMissing = rules.Error("contract.summary-missing", "An operation has no summary.",
		"Reviewers and generated documentation know an operation by its summary. Add one line that says what it does.")
	operationIDMissing = rules.Error("contract.operation-id-missing", "An operation has no operationId.",
		"Generated clients name their methods by it. Give the operation a unique `operationId`.")
	operationIDRepeated = rules.Error("contract.operation-id-repeated", "Two operations share an operationId.",
		"Generated clients would have two methods of one name. Rename one of them.")
	methodMismatch = rules.Error("contract.method-mismatch", "The method contradicts what the source asks for.",
		"Clients, caches and retries go by the method, so a wrong one can repeat or lose a change. Use the method that fits the action,"+
			" or reword the source.")
	methodsUncertain = rules.Error("contract.methods-uncertain", "More than 20% of operations have x-method-inference: low.",
		"Too much of the contract is a guess. Give each request in the source a clear verb, and generate again.")
)

const maxUncertainPercent = 20

func checkOperations(ctx context.Context, pass *check.Pass, j *job) error {
	byID := map[string]*openapi.Operation{}
	var uncertain []string
	var places []*pb.Location
	for _, operation := range j.contract.Operations {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		checkNames(pass, j, operation, byID)
		checkMethod(pass, j, operation)
		if operation.Model.GetMethodInference() == pb.Confidence_CONFIDENCE_LOW {
			uncertain = append(uncertain, cmp.Or(operation.Model.GetOperationId(), operation.Route()))
			places = append(places, operation.At("x-method-inference"))
		}
	}
	for _, webhook := range j.contract.Webhooks {
		checkNames(pass, j, webhook, byID)
	}
	total := len(j.contract.Operations)
	if total == 0 {
		pass.Evidence("no operations")
		return nil
	}
	ratio := pass.Measure(len(uncertain), total)
	if len(uncertain)*100 > total*maxUncertainPercent {
		pass.Report(methodsUncertain, &pb.Finding{
			Message: fmt.Sprintf("%s of operations have x-method-inference: low, and at most %d%% may%s.",
				ratio, maxUncertainPercent, listing(": ", uncertain)),
			Remedy: "Give their descriptions in the source a clear verb and generate again, " +
				"or review each method and raise its x-method-inference.",
			Subjects: uncertain, Location: places[0], RelatedLocations: places[1:],
		})
	}
	pass.Evidence("%s; low method confidence: %s%s", check.Count(pass.Findings(), "defect"), ratio, listing("; review ", uncertain))
	return nil
}

func checkNames(pass *check.Pass, j *job, operation *openapi.Operation, byID map[string]*openapi.Operation) {
	if operation.Model.GetSummary() == "" {
		pass.Report(summaryMissing, &pb.Finding{
			Message: operation.Route() + " has no summary.", Remedy: "Add a summary that says what the caller does.",
			Subjects: j.subjects(operation), Location: operation.At("summary"),
		})
	}
	id := operation.Model.GetOperationId()
	switch first := byID[id]; {
	case id == "":
		pass.Report(operationIDMissing, &pb.Finding{
			Message: operation.Route() + " has no operationId.", Remedy: "Add an operationId that no other operation has.",
			Subjects: j.subjects(operation), Location: operation.At("operationId"),
		})
	case first != nil:
		pass.Report(operationIDRepeated, &pb.Finding{
			Message:  fmt.Sprintf("%s has the operationId %s, which %s has already.", operation.Route(), id, first.Route()),
			Remedy:   "Give one of them another operationId.",
			Subjects: append([]string{id}, j.subjects(operation)...),
			Location: operation.At("operationId"), RelatedLocations: []*pb.Location{first.At("operationId")},
		})
	default:
		byID[id] = operation
	}
}

// mismatch is a statement of the source that an operation's method contradicts.
type mismatch struct {
	id, text, expected string
	location           *pb.Location
}

func checkMethod(pass *check.Pass, j *job, operation *openapi.Operation) {
	found := requirementMismatch(j, operation)
	if interaction := j.interactionOf(operation); interaction != nil {
		text := interaction.GetRequestDescription()
		if action := infer.Intent(text); !action.Accepts(operation.Model.GetMethod(), operation.Model.GetPath()) {
			found = &mismatch{interaction.GetId(), text, action.Expected(), interaction.GetLocation()}
		}
	}
	if found != nil {
		pass.Report(methodMismatch, &pb.Finding{
			Message:  fmt.Sprintf("%s does not suit %s, %s, which calls for %s.", operation.Route(), found.id, quote(found.text), found.expected),
			Remedy:   fmt.Sprintf("Use %s, or reword the %s if the method is right.", found.expected, j.item),
			Subjects: j.subjects(operation), Location: operation.Model.GetLocation(), RelatedLocations: []*pb.Location{found.location},
		})
	}
}

// asked leaves out a requirement's implied routes while no operation serves what it
// states, so that a lone GET cannot stand in for a creation by being its implied listing.
func (j *job) asked(reading infer.Reading) infer.Reading {
	stated := reading
	stated.Routes = slices.DeleteFunc(slices.Clone(reading.Routes), func(route infer.Route) bool { return route.Implied })
	serves := func(operation *openapi.Operation) bool {
		_, contradicts := stated.Contradicts(operation.Model.GetMethod(), operation.Model.GetPath())
		return !contradicts
	}
	if len(stated.Routes) == len(reading.Routes) || len(stated.Routes) == 0 ||
		slices.ContainsFunc(j.operationsNaming(reading.GetId()), serves) {
		return reading
	}
	return stated
}

// requirementMismatch finds none if any endpoint requirement that the
// operation names allows its method: the others may merely bear on it.
func requirementMismatch(j *job, operation *openapi.Operation) *mismatch {
	var found *mismatch
	for _, reading := range j.readingsOf(operation) {
		expected, contradicts := j.asked(reading).Contradicts(operation.Model.GetMethod(), operation.Model.GetPath())
		switch requirement := reading.Requirement; {
		case contradicts && found == nil:
			found = &mismatch{requirement.GetId(), requirement.GetText(), expected, requirement.GetLocation()}
		case !contradicts && len(reading.Routes) > 0:
			return nil
		}
	}
	return found
}
