package fields

import (
	"iter"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const leads english.List = "field-lead"

type entityReader struct {
	entities infer.Entities
	self     *pb.Entity
	set      *Set
	// isSent says that the fields are those with which a requirement has callers do something.
	isSent bool
}

// ofEntity reads an entity's fields from its description and the items under it.
func ofEntity(entity *pb.Entity, entities infer.Entities) *Set {
	reader := entityReader{entities: entities, self: entity, set: &Set{}}
	reader.prose(english.Split(entity.GetDescription()))
	declared := &Set{}
	for _, detail := range entity.GetDetails() {
		if declaration, ok := parseDeclaration(detail); ok {
			declared.Add(reader.declared(declaration))
		} else {
			reader.detail(detail)
		}
	}
	set := withoutDigests(merge(declared, reader.set))
	// An author who marks no field as required still means those that name a thing, and its state.
	if !slices.ContainsFunc(set.All, func(f *Field) bool { return f.Required && f.Key != "id" }) {
		for _, f := range set.All {
			f.Required = f.Required || !f.IsOptional && english.List("essential").Has(f.Name.String())
		}
	}
	return set
}

// dashesAsColons builds its table at the first use.
var dashesAsColons = strings.NewReplacer(" - ", ": ", " — ", ": ", " – ", ": ")

// detail reads "title: at most 200 characters", "Attributes: a, b" and plain sentences.
func (r entityReader) detail(text string) {
	words := english.Split(dashesAsColons.Replace(text))
	parts := splitOutsideBrackets(words, ":")
	label := parts[0].WithoutAsides()
	switch head := label.At(len(label) - 1); {
	case english.List("not-field").HasNoun(head):
	case leads.Has(head) || len(label) > maxNameWords || len(parts) == 1 && contentRun(label) < len(label):
		r.prose(words)
	case head == "states" || head == "statuses":
		r.add(slices.Concat(english.Split("status"), words.From(len(parts[0]))), text)
	default:
		r.add(words, text)
	}
}

func (r entityReader) prose(words english.Words) {
	for _, sentence := range splitOutsideBrackets(words, ".", ";") {
		if sentence.Is(0, "states", "statuses", "status") && sentence.Is(1, ":") {
			r.add(slices.Concat(english.Split("status"), sentence[1:]), "")
			continue
		}
		if at := sentence.Find("belongs"); at >= 0 {
			r.owner(sentence.From(at + 2))
		}
		for _, item := range splitOutsideBrackets(listIn(sentence), ",", "and") {
			r.add(item, "")
		}
	}
}

// owner reads the rest of "belongs to a customer".
func (r entityReader) owner(words english.Words) {
	for words.Is(0, "exactly", "single") || english.Determiner.Has(words.At(0)) {
		words = words[1:]
	}
	if entity := r.entities.Find(words[:contentRun(words)].Name()); entity != nil {
		r.set.Add(Named(append(infer.EntityName(entity), "id")))
	}
}

// listIn gives the part of a sentence that lists fields.
func listIn(sentence english.Words) english.Words {
	start, depth := -1, 0
	for i, word := range sentence {
		depth += bracket(word.Text)
		if depth == 0 && word.Text == "," && start >= 0 {
			break
		}
		if depth == 0 && (leads.Has(word.Text) && !sentence.Is(i-1, "associated", "not", "shared") || word.Text == ":") {
			start = i + 1
		}
	}
	if start >= 0 {
		return withoutPurpose(sentence[start:])
	}
	// A bare list: "id, name, createdAt".
	if items := splitOutsideBrackets(sentence.WithoutAsides(), ","); len(items) > 2 && len(items[0]) <= 2 && len(items[1]) <= 3 {
		return sentence
	}
	return nil
}

func bracket(word string) int {
	switch word {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

func splitOutsideBrackets(words english.Words, marks ...string) []english.Words {
	return slices.Collect(partsOutsideBrackets(words, marks...))
}

func partsOutsideBrackets(words english.Words, marks ...string) iter.Seq[english.Words] {
	return func(yield func(english.Words) bool) {
		start, depth := 0, 0
		for i, word := range words {
			depth = max(depth+bracket(word.Text), 0)
			if depth == 0 && words.Is(i, marks...) && !words.Is(i-1, "e.g", "i.e") && !words.Is(i-2, "between") {
				if !yield(words[start:i]) {
					return
				}
				start = i + 1
			}
		}
		yield(words[start:])
	}
}

// contentRun counts the words before the first mark or grammar word.
func contentRun(words english.Words) int {
	return len(words.Until(func(word string) bool { return !english.IsContent(word) }))
}

// add reads one item, such as "an optional note (at most 200 characters)".
func (r entityReader) add(item english.Words, source string) {
	lead, rest := splitLead(item)
	isCount := lead.Has("number", "count")
	end := contentRun(rest)
	if rest.Is(end, "at") && !rest.Is(end+1, "least", "most") && end > 0 {
		end++
	}
	name := rest[:end].Name()
	if r.addTimestamps(name, rest[end:]) {
		return
	}
	name = r.tidy(name)
	if !isFieldName(rest[:end], name) || isClause(rest[:end]) || english.Auxiliary.Has(rest.At(end)) ||
		english.Modal.Has(rest.At(end)) || english.Determiner.Has(rest.At(end)) {
		return
	}
	field := Named(name)
	if raw := rest[0].Raw; end == 1 && strings.Contains(raw, "_") && strings.EqualFold(raw, strings.Join(name, "_")) {
		field.Key = raw
	}
	if entity := r.entities.Named(name); entity != nil && entity != r.self {
		field.Entity, field.List = entity, english.IsPlural(name.Head()) && name.Pascal() != infer.SchemaName(entity.GetName())
	} else if entity := r.entities.Find(name); entity != nil && entity != r.self && field.List {
		field.Entity = entity
	}
	field.List = field.List || lead.Has("list", "collection", "array", "more", "many", "multiple")
	if field.Entity == nil && field.List && field.Type == "string" && english.List("type.object").Has(english.Singular(name.Head())) {
		field.Type = "object"
	}
	if isCount {
		field.Entity, field.List, field.Type, field.Format, field.Min = nil, false, "integer", "", new(0.0)
	}
	field.IsOptional = lead.Has("optional", "optionally")
	field.Required = (r.isSent || name.String() == "id" || lead.Has("required", "mandatory")) && !field.IsOptional
	field.Source = source
	if lead.Has("more", "least") && lead.Has("one") {
		field.List, field.Required, field.Min = true, true, new(1.0)
	}
	for _, remark := range remarks(rest[end:]) {
		field.refine(remark)
	}
	r.set.Add(field)
}
