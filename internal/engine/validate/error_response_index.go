package validate

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/base/yamltree"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const errorResponseRef = "#/components/schemas/ErrorResponse"

// responseState says how well a failure is answered, from worst to best.
type responseState int

const (
	absent responseState = iota
	wrongSchema
	// unreadable means that a defect which another step reports is in the way.
	unreadable
	carried
)

// bestResponse is the best response that was found for a failure.
type bestResponse struct {
	state     responseState
	operation *openapi.Operation
	status    openapi.Value
}

// or gives the better of two responses, and the first of equals.
func (s bestResponse) or(other bestResponse) bestResponse {
	if other.state > s.state {
		return other
	}
	return s
}

// errorResponses tells which responses use the ErrorResponse schema.
type errorResponses struct {
	contract *openapi.Document
	states   map[*yamltree.Node]responseState
	// answers holds what each interaction's operations answer.
	answers map[*pb.Interaction]map[string]bestResponse
}

func newErrorResponses(j *job) *errorResponses {
	e := &errorResponses{
		contract: j.contract, states: map[*yamltree.Node]responseState{}, answers: map[*pb.Interaction]map[string]bestResponse{},
	}
	for schema := j.contract.Root.Get("components", "schemas", "ErrorResponse"); schema.Exists(); schema = j.contract.Target(schema) {
		e.states[schema.Node] = carried
		if schema.Len() > 1 {
			break // It is more than another name for its target.
		}
	}
	return e
}

// forStatus gives the best response with a status, or with its range.
func (e *errorResponses) forStatus(wanted string, operations []*openapi.Operation) (best bestResponse) {
	for _, operation := range operations {
		for status, response := range operation.Get("responses").Pairs() {
			if status.Value == wanted || strings.EqualFold(status.Value, wanted[:1]+"XX") {
				best = best.or(bestResponse{e.ofResponse(response), operation, status})
			}
		}
	}
	return best
}

// anyExtension is the key of a response that dangles, and so may be meant for any.
const anyExtension = ""

// forExtension gives the best error response to an extension among an interaction's operations, which it reads once.
func (e *errorResponses) forExtension(id string, interaction *pb.Interaction, operations []*openapi.Operation) bestResponse {
	answers, known := e.answers[interaction]
	if !known {
		answers = map[string]bestResponse{}
		for _, operation := range operations {
			e.addAnswers(answers, operation)
		}
		e.answers[interaction] = answers
	}
	return answers[ids.Key(id)].or(answers[anyExtension])
}

func (e *errorResponses) addAnswers(answers map[string]bestResponse, operation *openapi.Operation) {
	for status, response := range operation.Get("responses").Pairs() {
		if !text.HasAnyPrefix(status.Value, "4", "5") {
			continue
		}
		cited := e.contract.Lookup(response, "x-source-extension").IDs()
		if !e.contract.Resolve(response).Exists() {
			cited = []string{anyExtension}
		}
		for _, id := range cited {
			answers[ids.Key(id)] = answers[ids.Key(id)].or(bestResponse{e.ofResponse(response), operation, status})
		}
	}
}

func (e *errorResponses) ofResponse(response openapi.Value) responseState {
	response = e.contract.Resolve(response)
	if !response.Exists() {
		return unreadable
	}
	return slices.Max(append(lists.Map(schemasOf(response), e.ofSchema), wrongSchema))
}

func (e *errorResponses) ofSchema(schema openapi.Value) responseState {
	if state, known := e.states[schema.Node]; known {
		return state
	}
	state := wrongSchema
	e.states[schema.Node] = state // An allOf may include itself.
	switch ref, target := schema.Get("$ref"), e.contract.Target(schema); {
	case !ref.IsString():
	case !target.Exists():
		state = unreadable
	case strings.HasSuffix(ref.Text(), errorResponseRef):
		state = carried
	default:
		state = e.ofSchema(target)
	}
	for _, part := range schema.Get("allOf").Items() {
		state = max(state, e.ofSchema(part))
	}
	e.states[schema.Node] = state
	return state
}
