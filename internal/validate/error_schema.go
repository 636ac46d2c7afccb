package validate

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/yamltree"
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

// sighting is the best response that was found for a failure.
type sighting struct {
	state     responseState
	operation *openapi.Operation
	status    openapi.Value
}

// errorResponses tells which responses use the ErrorResponse schema.
type errorResponses struct {
	contract *openapi.Document
	states   map[*yamltree.Node]responseState
}

func newErrorResponses(j *job) *errorResponses {
	e := &errorResponses{contract: j.contract, states: map[*yamltree.Node]responseState{}}
	for schema := j.contract.Root.Get("components", "schemas", "ErrorResponse"); schema.Exists(); schema = j.contract.Target(schema) {
		if e.states[schema.Node] = carried; schema.Len() > 1 {
			break // It is more than another name for its target.
		}
	}
	return e
}

func (e *errorResponses) find(operations []*openapi.Operation, matches func(status string, response openapi.Value) bool) sighting {
	var best sighting
	for _, operation := range operations {
		for status, response := range operation.Get("responses").Pairs() {
			if !matches(status.Value, response) {
				continue
			}
			if state := e.ofResponse(response); state > best.state {
				best = sighting{state, operation, status}
			}
		}
	}
	return best
}

func (e *errorResponses) ofResponse(response openapi.Value) responseState {
	if response = e.contract.Resolve(response); !response.Exists() {
		return unreadable
	}
	states := []responseState{wrongSchema}
	for _, schema := range schemasOf(response) {
		states = append(states, e.ofSchema(schema))
	}
	return slices.Max(states)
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
