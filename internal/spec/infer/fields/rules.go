package fields

import (
	"cmp"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// OfEntities reads every entity's fields, within the limits that the requirements put on them.
func OfEntities(src *pb.Source, readings []infer.Reading) map[*pb.Entity]*Set {
	entities := infer.IndexEntities(src)
	sets := make(map[*pb.Entity]*Set, len(src.GetEntities()))
	// unshared has nil for a name that several entities use.
	unshared := Set{byName: map[string]*Field{}}
	for _, entity := range src.GetEntities() {
		sets[entity] = ofEntity(entity, entities)
		for _, field := range sets[entity].All {
			key := field.Name.Camel()
			if _, shared := unshared.byName[key]; shared {
				field = nil
			}
			unshared.byName[key] = field
		}
	}
	for _, reading := range readings {
		addGiven(reading, entities, sets)
		scope := []*Set{&unshared}
		if len(reading.Entities) > 0 {
			scope = []*Set{sets[reading.Entities[0]], sets[reading.Entities[len(reading.Entities)-1]]}
		}
		for _, sentence := range reading.Words.Sentences() {
			constrain(sentence, scope)
		}
	}
	for _, entity := range src.GetEntities() {
		sets[entity].pin(entity.GetPinnedFields())
	}
	unlink(src.GetEntities(), sets)
	return sets
}

// addGiven adds what a requirement has callers create an entity with, unless a data model has said what it holds.
func addGiven(reading infer.Reading, entities infer.Entities, sets map[*pb.Entity]*Set) {
	given := sync.OnceValue(func() map[string][]*Field { return Given(reading.Words) })
	for _, route := range reading.Routes {
		entity := entities.Find(route.Resource)
		if details := entity.GetDetails(); entity == nil || route.Kind != infer.Create ||
			len(details) > 0 && strings.HasPrefix(details[len(details)-1], declarationLead) {
			continue
		}
		for _, field := range given()[route.Resource.Head()] {
			sets[entity].Add(*field)
		}
	}
}

// constrain applies a sentence that always holds and names exactly one field.
func constrain(sentence english.Words, scope []*Set) {
	if sentence.Has("if", "when", "unless", "while", "per") || english.List("sign.refusal").In(sentence) {
		return
	}
	field := onlyField(sentence.Name(), scope)
	modal := sentence.Index(english.Modal.Has)
	if field == nil || modal < 0 {
		return
	}
	rest := sentence[modal+1:]
	field.bound(sentence[modal:])
	if rest.Is(0, "be") && rest.Is(1, "one", "either") && len(field.Enum) == 0 {
		field.refine(rest[1:])
	}
	demanded := rest.Is(0, "have", "contain", "include", "require") || rest.Is(0, "not") && rest.Is(2, "empty", "blank")
	if demanded && sentence.Is(modal, "must", "shall") && !rest.Has("optional", "most", "up", "no") {
		field.Required = true
	}
}

func onlyField(name english.Name, scope []*Set) *Field {
	var only *Field
	for end := len(name); end > 0; end-- {
		field, length := fieldEndingAt(name[:end], scope)
		if field == nil {
			continue
		}
		// In "line item quantity", the first words only say whose quantity it is.
		if only != nil && only != field && field.Entity == nil {
			return nil
		}
		if only == nil {
			only = field
		}
		end -= length - 1
	}
	return only
}

func fieldEndingAt(name english.Name, scope []*Set) (*Field, int) {
	for length := min(len(name), maxNameWords); length > 0; length-- {
		key := name.Last(length).Camel()
		for _, set := range scope {
			if field := cmp.Or(set.byName[key], set.byName[key+"s"]); field != nil {
				return field, length
			}
		}
	}
	return nil, 0
}
