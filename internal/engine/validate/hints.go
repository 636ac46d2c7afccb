package validate

import (
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// maxHints keeps a remedy readable where many routes look alike.
const maxHints = 4

// hints guesses which withoutIDs operation serves which unmapped interaction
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
	withoutIDs := lists.Filter(j.contract.Operations, func(operation *openapi.Operation) bool { return len(j.sourceIDs(operation)) == 0 })
	for _, operation := range withoutIDs {
		key := infer.Route{Method: operation.Model.GetMethod(), Path: operation.Model.GetPath()}.Purpose()
		unlinked[key] = append(unlinked[key], operation)
		for _, id := range citedRequirements(j, operation) {
			h.link(id, operation)
		}
	}
	for _, row := range j.demands() {
		for _, route := range h.routes[ids.Key(row.GetSourceId())] {
			if alike := unlinked[route.Purpose()]; len(alike) <= maxHints {
				for _, operation := range alike {
					h.link(row.GetSourceId(), operation)
				}
			}
		}
	}
	// Wording is for operations that no route resembles, as is usual in a contract written by hand.
	index := newWordIndex(j.readings)
	for _, operation := range withoutIDs {
		if model := operation.Model; len(h.idsFor[operation]) == 0 {
			h.link(index.closest(model.GetSummary()+" "+model.GetOperationId()+" "+model.GetPath()), operation)
		}
	}
	return h
}

func (h *hints) link(id string, operation *openapi.Operation) {
	key := ids.Key(id)
	if id != "" && len(h.idsFor[operation]) < maxHints && len(h.operationsFor[key]) < maxHints && !slices.Contains(h.idsFor[operation], id) {
		h.idsFor[operation] = append(h.idsFor[operation], id)
		h.operationsFor[key] = append(h.operationsFor[key], operation)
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

const (
	// A word that more requirements than this use tells none of them apart.
	maxUses = 6
	// A word counts by its rarity, and a suggestion needs more than one unique word's worth.
	uniqueWordScore = 60
	stemLength      = 6
)

// wordIndex finds the requirement whose words a text shares most.
type wordIndex struct {
	readings []infer.Reading
	users    map[string][]int
}

func newWordIndex(readings []infer.Reading) wordIndex {
	index := wordIndex{readings, map[string][]int{}}
	for i, reading := range readings {
		for _, stem := range stems(reading.GetText()) {
			index.users[stem] = append(index.users[stem], i)
		}
	}
	return index
}

// closest gives a requirement's id, or nothing if none stands out.
func (w wordIndex) closest(text string) string {
	scores := map[int]int{}
	for _, stem := range stems(text) {
		if users := w.users[stem]; len(users) <= maxUses {
			for _, i := range users {
				scores[i] += uniqueWordScore / len(users)
			}
		}
	}
	id, best := "", uniqueWordScore
	for _, i := range slices.Sorted(maps.Keys(scores)) {
		if scores[i] > best {
			id, best = w.readings[i].GetId(), scores[i]
		}
	}
	return id
}

func stems(text string) []string {
	var found []string
	for _, word := range english.NameOf(text) {
		if english.IsContent(word) && len(word) > 3 {
			word = english.Singular(word)
			found = append(found, word[:min(len(word), stemLength)])
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
