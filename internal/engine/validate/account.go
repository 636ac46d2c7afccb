package validate

import (
	"slices"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

const pinRemedy = "Pin it in " + pins.FileName + " as a rule or to its operations, and generate again; the summary has a pin to paste."

// share records a step's figure and words it. With nothing to count there is no figure.
func share(pass *check.Pass, count, total int, things, claim string) string {
	if total == 0 {
		return "no " + things
	}
	return pass.Measure(count, total) + " of " + things + " " + claim
}

// accountForContract is step 1's part: every operation is held to OpenAPI, unless it could not be read.
func accountForContract(pass *check.Pass, j *job) {
	judge := func(name string, operation *openapi.Operation) {
		pass.Judged(check.Item{Kind: check.Operation, Name: name, Location: operation.Model.GetLocation()})
	}
	for _, operation := range j.contract.Operations {
		judge(operation.Route(), operation)
	}
	for _, webhook := range j.contract.Webhooks {
		judge("webhook "+webhook.Route(), webhook)
	}
	for _, unread := range j.contract.Unread {
		item := check.Item{Kind: check.Operation, Name: unread.Name, Location: unread.Location}
		pass.Unread(item, pb.Reason_REASON_MALFORMED, unread.Cause, "Correct it, or remove it from the contract.")
	}
}

// accountForSource is step 2's part, which must know of all that the source says whether it needs an operation.
func accountForSource(pass *check.Pass, j *job) {
	source := check.Item{Kind: check.Spec, Name: j.source.GetPath(), Location: &pb.Location{Path: j.source.GetPath()}}
	pass.Judged(source)
	if len(j.source.GetRequirements())+len(j.source.GetInteractions()) == 0 {
		pass.Unread(source, pb.Reason_REASON_NOT_UNDERSTOOD, "no requirement could be read from it",
			"List its requirements as FR-001 and so on.")
	}
	for _, interaction := range j.source.GetInteractions() {
		pass.Judged(check.Item{Kind: check.Requirement, Name: interaction.GetId(), Location: interaction.GetLocation()})
	}
	for _, reading := range j.readings {
		accountForReading(pass, j, reading)
	}
	routes := sync.OnceValue(func() map[string]bool { return lists.Set(lists.Map(lists.Map(j.contract.Operations, modelOf), keyOf)) })
	for _, guess := range j.guesses {
		if item := spec.RequirementItem(guess.Requirement); hasRoutes(guess, routes()) {
			pass.Judged(item)
		} else {
			pass.Forgone(item, pb.Reason_REASON_UNKNOWN_SECTION, "it is a route that no requirement asks for, and the contract lacks it",
				"Add the operation, or move the route under an Out of Scope heading.")
		}
	}
	// passedOver blocks the step if the text offers an operation that the contract may lack.
	passedOver := func(item check.Item, text string, reason pb.Reason, cause, remedy string) {
		if reading := infer.ReadAlone(text); reading.OffersOperation() && !hasRoutes(reading, routes()) {
			pass.Unread(item, reason, cause, remedy)
		} else {
			pass.Forgone(item, reason, cause, remedy)
		}
	}
	for _, requirement := range lists.Filter(j.source.GetRequirements(), (*pb.Requirement).GetRepeatedId) {
		passedOver(spec.RequirementItem(requirement), requirement.GetText(), pb.Reason_REASON_MALFORMED,
			"an earlier requirement has its id", "Give it an id of its own.")
	}
	for _, skipped := range j.source.GetSkipped() {
		item := check.Item{Kind: skipped.GetKind(), Name: spec.SkippedName(skipped), Location: skipped.GetLocation()}
		switch {
		case skipped.GetKind() != check.Requirement: // No step judges scenarios.
		case skipped.GetReason() == pb.Reason_REASON_RETIRED:
			pass.LeftOut(item, skipped.GetReason(), skipped.GetCause())
		default:
			passedOver(item, skipped.GetText(), skipped.GetReason(), skipped.GetCause(), spec.SkippedRemedy(skipped))
		}
	}
}

// accountForReading takes the contract's word for a rule, unless generation listed it only because it could not read it.
func accountForReading(pass *check.Pass, j *job, reading infer.Reading) {
	item := spec.RequirementItem(reading.Requirement)
	isMarked, _ := j.documented[ids.Key(reading.GetId())].Get("unread").Bool()
	switch {
	case isMarked && reading.NamesOperation() && reading.GetPin() == nil && !j.isEndpoint(reading):
		pass.Forgone(item, pb.Reason_REASON_NOT_UNDERSTOOD, "it may ask for an operation that the feature's other files lack", pinRemedy)
	case !isMarked || reading.Standing() != infer.Unread || j.isEndpoint(reading):
		pass.Judged(item)
	case reading.Cause() == pb.Reason_REASON_NOT_UNDERSTOOD:
		pass.Forgone(item, reading.Cause(), reading.Reason, pinRemedy)
	default:
		pass.Unread(item, reading.Cause(), reading.Reason, pinRemedy)
	}
}

// hasRoutes reports whether the contract has every route that a reading states.
func hasRoutes(reading infer.Reading, keys map[string]bool) bool {
	return !slices.ContainsFunc(reading.Routes, func(route infer.Route) bool { return !route.Implied && !keys[route.Key()] })
}
