package validate

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

var (
	inputMissing = rules.Error("contract.input-missing", "An operation that needs input declares none.",
		"A client cannot tell what to send. Add a request body or parameters.")
	successMissing = rules.Error("contract.success-missing", "An operation has no success response with a schema, and no 204.",
		"A client cannot tell what comes back. Add a 2xx response with a schema, or a 204.")
)

func checkSchemas(_ context.Context, pass *check.Pass, j *job) error {
	reportDangling(pass, j, true)
	accepted := sync.OnceValue(j.acceptedRequirements)
	for _, operation := range j.contract.Operations {
		if message, remedy := missingInput(j, operation); message != "" {
			pass.Report(inputMissing, &pb.Finding{
				Message: operation.Route() + " " + message, Remedy: remedy, Subjects: j.subjects(operation), Location: operation.Model.GetLocation(),
			})
		}
		if !hasSuccess(j, operation, accepted) {
			pass.Report(successMissing, &pb.Finding{
				Message:  operation.Route() + " has no 200 or 201 response with a schema, and no 204.",
				Remedy:   successRemedy(j, operation.Get("responses")),
				Subjects: j.subjects(operation), Location: operation.At("responses"),
			})
		}
	}
	pass.Evidence("inputs, success responses and references of %s: %s",
		check.Count(len(j.contract.Operations), "operation"), check.Count(pass.Findings(), "defect"))
	return nil
}

func missingInput(j *job, operation *openapi.Operation) (message, remedy string) {
	method, path := operation.Model.GetMethod(), operation.Model.GetPath()
	if operation.Get("requestBody").Exists() {
		return "", ""
	}
	for _, reading := range j.readingsOf(operation) {
		if reading.NeedsBody(method, path) {
			return "creates or updates, but has no requestBody.", "Add a requestBody with the schema of what the caller sends."
		}
	}
	interaction := j.interactionOf(operation)
	if len(interaction.GetPreconditions()) == 0 {
		return "", ""
	}
	cause := fmt.Sprintf("though %s has preconditions, such as %s.", interaction.GetId(), quote(interaction.GetPreconditions()[0]))
	if method == "POST" || method == "PUT" || method == "PATCH" {
		return "has no requestBody, " + cause, "Add a requestBody with the data that the preconditions name."
	}
	// A {name} that is not declared is a defect of structure already.
	if len(operation.Parameters()) > 0 || strings.Contains(path, "{") || isSecured(j, operation) {
		return "", ""
	}
	return "has no parameter, requestBody or security requirement, " + cause,
		"Add the parameter or security requirement that the preconditions call for."
}

func isSecured(j *job, operation *openapi.Operation) bool {
	requirements := operation.Get("security")
	if !requirements.Exists() {
		requirements = j.contract.Root.Get("security")
	}
	for _, requirement := range requirements.Items() {
		if requirement.Len() > 0 {
			return true
		}
	}
	return false
}

func hasSuccess(j *job, operation *openapi.Operation, accepted func() map[string]bool) bool {
	responses := operation.Get("responses")
	for _, status := range []string{"200", "201"} {
		if response := responses.Get(status); response.Exists() {
			// A response that dangles is reported as that.
			if resolved := j.contract.Resolve(response); !resolved.Exists() || len(schemasOf(resolved)) > 0 {
				return true
			}
		}
	}
	if responses.Get("202").Exists() && !j.isUseCase() {
		stated := func(id string) bool { return accepted()[ids.Key(id)] }
		if accepted()[anyRequirement] || slices.ContainsFunc(j.sourceIDs(operation), stated) {
			return true
		}
	}
	return responses.Get("204").Exists()
}

// anyRequirement stands for a statement that is tied to no one endpoint.
const anyRequirement = ""

// acceptedRequirements finds the requirements for which the spec or a pin states a 202.
func (j *job) acceptedRequirements() map[string]bool {
	accepted := map[string]bool{}
	for id, reading := range j.requirements {
		if !j.isEndpoint(reading) {
			id = anyRequirement
		}
		accepted[id] = accepted[id] || slices.Contains(reading.SuccessStatuses, http.StatusAccepted) ||
			slices.ContainsFunc(reading.GetPin().GetOperations(), func(pinned *pb.PinnedOperation) bool {
				return slices.Contains(pinned.GetStatuses(), http.StatusAccepted)
			})
	}
	for _, scenario := range j.source.GetScenarios() {
		if !slices.ContainsFunc(scenario.GetSteps(), func(step *pb.ScenarioStep) bool { return infer.StatesAccepted(step.GetText()) }) {
			continue
		}
		accepted[anyRequirement] = accepted[anyRequirement] || len(scenario.GetRequirementIds()) == 0
		for _, id := range scenario.GetRequirementIds() {
			accepted[ids.Key(id)] = true
		}
	}
	return accepted
}

// schemasOf gives the schema of each media type of a resolved response.
func schemasOf(response openapi.Value) []openapi.Value {
	var schemas []openapi.Value
	for _, mediaType := range response.Get("content").Pairs() {
		if schema := mediaType.Get("schema"); !schema.IsNull() {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

func successRemedy(j *job, responses openapi.Value) string {
	switch {
	case responses.Get("200").Exists() || responses.Get("201").Exists():
		return "Give its success response a schema under content, or answer 204 if it has no body."
	case responses.Get("202").Exists() && !j.isUseCase():
		return "Its 202 counts only where the spec states it: say so in the requirement, and name that in x-fr-id."
	}
	return "Add the response that says it succeeded."
}
