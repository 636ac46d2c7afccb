package validate

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// maxHints keeps a remedy readable where many routes look alike.
const maxHints = 4

// hints guesses which unannotated operation serves which unmapped interaction
// or requirement. A guess only ever shapes a remedy.
type hints struct {
	// routes and operationsFor are keyed by the keys of ids.
	routes        map[string][]infer.Route
	operationsFor map[string][]*openapi.Operation
	idsFor        map[*openapi.Operation][]string
}

func newHints(j *job) *hints {
	h := &hints{
		routes: map[string][]infer.Route{}, operationsFor: map[string][]*openapi.Operation{}, idsFor: map[*openapi.Operation][]string{},
	}
	for interaction, route := range infer.InteractionRoutes(j.source) {
		h.routes[ids.Key(interaction.GetId())] = []infer.Route{route}
	}
	for id, reading := range j.requirements {
		h.routes[id] = reading.Routes
	}
	unlinked := map[string][]*openapi.Operation{}
	for _, operation := range j.contract.Operations {
		if len(j.sourceIDs(operation)) > 0 {
			continue
		}
		key := likeness(operation.Model.GetMethod(), operation.Model.GetPath())
		unlinked[key] = append(unlinked[key], operation)
		for _, id := range citedRequirements(j, operation) {
			h.link(id, operation)
		}
	}
	for _, row := range j.demands() {
		for _, route := range h.routes[ids.Key(row.GetSourceId())] {
			if alike := unlinked[likeness(route.Method, route.Path)]; len(alike) <= maxHints {
				for _, operation := range alike {
					h.link(row.GetSourceId(), operation)
				}
			}
		}
	}
	h.linkByWording(j)
	return h
}

// linkByWording is for operations that no route resembles, as is usual in a contract written by hand.
func (h *hints) linkByWording(j *job) {
	index := newWordIndex(j.readings)
	for _, operation := range j.contract.Operations {
		if len(j.sourceIDs(operation)) == 0 && len(h.idsFor[operation]) == 0 {
			model := operation.Model
			if id := index.closest(model.GetSummary() + " " + model.GetOperationId() + " " + model.GetPath()); id != "" {
				h.link(id, operation)
			}
		}
	}
}

func (h *hints) link(id string, operation *openapi.Operation) {
	folded := ids.Key(id)
	if len(h.idsFor[operation]) < maxHints && len(h.operationsFor[folded]) < maxHints && !slices.Contains(h.idsFor[operation], id) {
		h.idsFor[operation] = append(h.idsFor[operation], id)
		h.operationsFor[folded] = append(h.operationsFor[folded], operation)
	}
}

// citedRequirements finds the ids that an operation's prose mentions.
func citedRequirements(j *job, operation *openapi.Operation) []string {
	var named []string
	prose := operation.Model.GetSummary() + " " + operation.Get("description").Text()
	for word := range strings.FieldsFuncSeq(prose, func(r rune) bool { return !isWordRune(r) && r != '-' && r != '.' }) {
		if reading, ok := j.requirements[ids.Key(strings.Trim(word, ".-"))]; ok {
			named = append(named, reading.GetId())
		}
	}
	return named
}

// likeness is equal for routes that do the same to the same kind of thing,
// whatever their prefixes and parents.
func likeness(method, path string) string {
	shape := infer.Shape(strings.TrimSuffix(path, "/"))
	collection := strings.TrimRight(shape, "/{}")
	noun := lettersOf(collection[strings.LastIndexAny(collection, "/-_")+1:])
	if method == "PATCH" {
		method = "PUT"
	}
	if collection != shape {
		method += " one"
	}
	return method + " " + strings.TrimSuffix(noun, "s")
}
