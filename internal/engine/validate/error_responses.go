package validate

import (
	"fmt"
	"slices"
	"strconv"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
)

var (
	anchorUnmatched = rules.Error("contract.anchor-unmatched", "A failure extension is anchored to a step with no interaction.",
		"The failure belongs to no operation, so no response can stand for it. In the use case, anchor the extension to a step that has"+
			" an interaction.")
	errorResponseMissing = rules.Error("contract.error-response-missing", "A failure that the source states has no error response.",
		"Clients will not expect a failure that the source promises. Add a response with a fitting 4xx or 5xx status to the operation.")
	errorSchemaWrong = rules.Error("contract.error-schema-wrong", "An error response does not use ErrorResponse.",
		"With one shape for errors, a client handles them all in one place. Refer to `#/components/schemas/ErrorResponse`.")
)

// tally counts the failures of a source by what became of them.
type tally struct {
	total, carried int
	// deferred ones hang on a defect that another step reports.
	deferred []string
}

func (t *tally) evidence(pass *check.Pass, what string) {
	pass.Evidence("%s%s", share(pass, t.carried, t.total, what, "have an error response"),
		listing("; left until the defects of other steps are mended: ", t.deferred))
}

func checkFailureExtensions(pass *check.Pass, j *job) {
	var count tally
	carriers, responses := spec.Carriers(j.source), newErrorResponses(j)
	for _, extension := range j.source.GetExtensions() {
		if extension.GetOutcome() != pb.Outcome_OUTCOME_FAILURE {
			continue
		}
		count.total++
		switch found := findExtension(j, responses, extension, carriers[extension]); found.state {
		case carried:
			count.carried++
		case unreadable:
			count.deferred = append(count.deferred, extension.GetId())
		case wrongSchema:
			reportWrongSchema(pass, found, extension.GetId())
		case absent:
			reportUncarried(pass, j, extension, carriers[extension])
		}
	}
	count.evidence(pass, "failure extensions")
}

func findExtension(j *job, responses *errorResponses, extension *pb.Extension, carriers []*pb.Interaction) (best bestResponse) {
	isIt := func(id string) bool { return ids.Key(id) == ids.Key(extension.GetId()) }
	present := 0
	for _, carrier := range carriers {
		if spec.IsConsumer(carrier) {
			operations := j.operationsNaming(carrier.GetId())
			present += len(operations)
			best = best.or(responses.forExtension(extension.GetId(), carrier, operations))
		} else if entry, ok := j.documented[ids.Key(carrier.GetId())]; ok {
			present++
			if slices.ContainsFunc(entry.Get("x-source-extension").IDs(), isIt) {
				return bestResponse{state: carried}
			}
		}
	}
	if len(carriers) > 0 && present == 0 {
		return bestResponse{state: unreadable}
	}
	return best
}

func reportUncarried(pass *check.Pass, j *job, extension *pb.Extension, carriers []*pb.Interaction) {
	id := extension.GetId()
	status, _ := infer.FailureStatus(extension.GetCondition())
	failure := fmt.Sprintf("%s (anchor step %d, %s, expected status %d)",
		id, extension.GetAnchorStep(), quote(extension.GetCondition()), status)
	finding := &pb.Finding{Subjects: []string{id}, Location: extension.GetLocation()}
	if len(carriers) == 0 {
		finding.Message = failure + " is anchored to a step that no interaction has, so no operation can carry it."
		finding.Remedy = fmt.Sprintf("In the use case, add an interaction with source_step: %d, or correct the anchor_step.",
			extension.GetAnchorStep())
		pass.Report(anchorUnmatched, finding)
		return
	}
	for _, carrier := range carriers {
		entry, isInternal := j.documented[ids.Key(carrier.GetId())]
		if operations := j.operationsNaming(carrier.GetId()); len(operations) > 0 && spec.IsConsumer(carrier) {
			finding.Message = fmt.Sprintf("%s has no error response on %s.", failure, operations[0].Route())
			finding.Remedy = fmt.Sprintf("Add a %d response there with x-source-extension: %s and the schema %s.", status, id, errorResponseRef)
			finding.Location = operations[0].At("responses")
		} else if isInternal {
			finding.Message = fmt.Sprintf("%s is not named by the x-internal-operations entry of %s.", failure, carrier.GetId())
			finding.Remedy = fmt.Sprintf("Add x-source-extension: %s to that entry.", id)
			finding.Location = entry.Location()
		} else {
			continue
		}
		finding.Subjects, finding.RelatedLocations = []string{id, carrier.GetId()}, []*pb.Location{extension.GetLocation()}
		break
	}
	pass.Report(errorResponseMissing, finding)
}

func checkStatedStatuses(pass *check.Pass, j *job) {
	var count tally
	responses := newErrorResponses(j)
	for _, reading := range lists.Filter(j.readings, j.isEndpoint) {
		id := reading.GetId()
		operations := j.operationsNaming(id)
		for _, number := range reading.ErrorStatuses {
			count.total++
			stated := strconv.Itoa(number)
			found := responses.forStatus(stated, operations)
			switch {
			case found.state == carried:
				count.carried++
			case found.state == unreadable || len(operations) == 0:
				count.deferred = append(count.deferred, id+" ("+stated+")")
			case found.state == wrongSchema:
				reportWrongSchema(pass, found, id)
			default:
				pass.Report(errorResponseMissing, &pb.Finding{
					Message:  fmt.Sprintf("%s states the status %s, which %s lacks.", id, stated, operations[0].Route()),
					Remedy:   fmt.Sprintf("Add a %s response with the schema %s to an operation of %s.", stated, errorResponseRef, id),
					Subjects: []string{id, stated},
					Location: operations[0].At("responses"), RelatedLocations: []*pb.Location{reading.GetLocation()},
				})
			}
		}
	}
	count.evidence(pass, "stated error statuses")
}

func reportWrongSchema(pass *check.Pass, found bestResponse, id string) {
	pass.Report(errorSchemaWrong, &pb.Finding{
		Message: fmt.Sprintf("The %s response of %s, for %s, does not have the schema ErrorResponse.",
			found.status.Value, found.operation.Route(), id),
		Remedy:   "Give it the schema $ref: '" + errorResponseRef + "', or an allOf that includes it.",
		Subjects: []string{id, found.operation.Route(), found.status.Value}, Location: found.status.Location(),
	})
}
