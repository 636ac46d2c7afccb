package generate

import (
	"context"
	"fmt"
	"net/http"
	"strconv"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
)

var unanchoredExtension = rules.Warning("generate.extension-unanchored",
	"A failure is anchored to a step with no interaction, so the contract will not pass validation.",
	"No operation can carry the failure's response. Anchor the extension to a step that has an interaction.")

func mapExtensions(ctx context.Context, pass *check.Pass, job *useCaseJob) error {
	carriers := spec.Carriers(job.src)
	failures, carried := 0, 0
	for _, extension := range job.src.GetExtensions() {
		switch {
		case ctx.Err() != nil:
		case extension.GetOutcome() == pb.Outcome_OUTCOME_SUCCESS:
			job.addSuccess(extension, carriers[extension])
		case extension.GetOutcome() == pb.Outcome_OUTCOME_FAILURE:
			job.addFailure(pass, extension, carriers[extension])
			failures, carried = failures+1, carried+min(len(carriers[extension]), 1)
		}
	}
	pass.Evidence("%s of failure extensions carried", pass.Measure(carried, failures))
	return nil
}

// addSuccess adds a 2xx beside the usual one.
func (job *useCaseJob) addSuccess(extension *pb.Extension, carriers []*pb.Interaction) {
	for _, carrier := range carriers {
		op := job.operations[carrier]
		if op == nil {
			continue
		}
		status := http.StatusOK
		if usual := op.responses[status]; usual != nil && len(usual.sources) == 0 {
			status = http.StatusAccepted
		}
		op.respond(status, quote(extension.GetCondition()), extension.GetId(), reference(job.resources[op.Resource.String()].schema))
	}
}

func (job *useCaseJob) addFailure(pass *check.Pass, extension *pb.Extension, carriers []*pb.Interaction) {
	id, condition := extension.GetId(), quote(extension.GetCondition())
	status, confidence := infer.FailureStatus(condition)
	finding := &pb.Finding{Subjects: []string{id}, Location: extension.GetLocation()}
	switch {
	case len(carriers) == 0:
		finding.Message = fmt.Sprintf("The contract will not pass validation: %s is anchored to step %d, which has no interaction.",
			id, extension.GetAnchorStep())
		finding.Remedy = "Add an interaction for that step, or anchor the extension to a step that has one."
		job.warn(pass, unanchoredExtension, finding)
	case confidence == infer.Low:
		finding.Message = fmt.Sprintf("The condition of %s, %q, suggests no status, so %d is a guess.", id, condition, status)
		finding.Remedy = "Say in the condition what is invalid, denied, absent, in conflict or unavailable."
		job.warn(pass, lowConfidence, finding)
	}
	for _, carrier := range carriers {
		carriedBy := carrier.GetId() + " (internal)"
		if op := job.operations[carrier]; op != nil {
			op.fail(status, condition, id, confidence)
			carriedBy = op.public.GetOperationId()
		} else {
			job.internalFailures[carrier] = append(job.internalFailures[carrier], id)
		}
		job.errorRows = append(job.errorRows,
			[]string{id, strconv.Itoa(int(extension.GetAnchorStep())), condition, strconv.Itoa(status), carriedBy, enumWord(confidence)})
	}
}
