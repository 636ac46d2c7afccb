package fields

import (
	"cmp"
	"math"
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
			known := sets[entity].Find(field.Name)
			known.Required = known.Required || field.Required && !known.IsOptional
			if field.Type == "integer" && known.List { // "A number of guests" tells what "guests" is.
				*known = *field
			}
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

// bound reads limits such as "between 1 and 99" and "at most 200 characters".
func (f *Field) bound(words english.Words) {
	for i := range words {
		low, high, above, end := limitsAt(words, i)
		if low == nil && high == nil || !f.measures(words.From(end), i == 0 && words.Is(0, "min", "max")) ||
			!f.IsNumeric() && (!isCount(low) || !isCount(high)) {
			continue
		}
		if low != nil {
			f.Min, f.AboveMin = low, above
		}
		if high != nil {
			f.Max = high
		}
	}
	if f.Min != nil && f.Max != nil && *f.Min > *f.Max {
		f.Min, f.Max = nil, nil
	}
}

func isCount(limit *float64) bool {
	return limit == nil || *limit >= 0 && *limit < math.MaxInt32 && *limit == math.Trunc(*limit)
}

// measures reports whether the unit after a limit is the one that the field is bounded in.
// A bare limit, "max 80", needs none.
func (f *Field) measures(after english.Words, bare bool) bool {
	unit := english.Singular(after.At(0))
	switch {
	case f.List:
		return !english.IsContent(unit) || unit == "item" ||
			after.First(maxNameWords).Name().Has(f.Name.Head(), english.Singular(f.Name.Head()))
	case f.IsNumeric():
		return unit != "character" && unit != "digit" && unit != "decimal" && !english.List("scale").Has(unit)
	}
	return f.Type == "string" && f.Entity == nil && (unit == "character" || unit == "char" || len(after) == 0 && f.Format == "" && bare)
}

// limitsAt reads the limit that starts at i, and gives the index after it.
func limitsAt(words english.Words, i int) (low, high *float64, above bool, end int) {
	negated := words.Is(i-1, "not", "no", "never", "cannot") || words.Is(i-1, "be") && words.Is(i-2, "not", "never", "cannot")
	switch word := words.At(i); {
	case isRange(word):
		from, to, _ := strings.Cut(word, "-")
		return number(from), number(to), false, i + 1
	case word == "between" || word == "from":
		from, next := signed(words, i+1)
		if to, end := signed(words, next+1); from != nil && to != nil && words.Is(next, "and", "to") {
			return from, to, false, end
		}
	case number(word) != nil && words.Is(i+1, "to", "–") && number(words.At(i+2)) != nil && !words.Is(i-1, "-"):
		return number(word), number(words.At(i + 2)), false, i + 3
	case words.Is(i, "least", "min", "minimum"):
		low, end = signed(words, i+1)
	case words.Is(i, "most", "max", "maximum", "up") || word == "limited" || negated && words.Is(i, "exceed", "more", "longer", "greater"):
		high, end = signed(words, i+1)
	case !negated && word == "greater" && words.Is(i+1, "than"):
		low, end = signed(words, i+1)
		above = !words.Is(i+2, "or")
	case word == "positive" && !negated:
		return new(0.0), nil, true, len(words)
	case word == "non-negative" || word == "negative" && negated:
		return new(0.0), nil, false, len(words)
	}
	return low, high, above, end
}

func signed(words english.Words, i int) (*float64, int) {
	i = words.Skip(i, "of", "to", "than", ":", "length", "or", "equal", "$")
	if value := number(words.At(i + 1)); value != nil && words.Is(i, "-") {
		*value = -*value
		return value, i + 2
	}
	return number(words.At(i)), i + 1
}
