package fields

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// splitLead parts the words before an item's name from the rest.
func splitLead(item english.Words) (lead, rest english.Words) {
	i := 0
	for english.Determiner.Has(item.At(i)) && !item.Is(i, "no") || item.Is(i, "of", "or", "more", "at", "least", "zero", "many", "multiple",
		"optional", "required", "mandatory", "unique", "associated", "current", "optionally",
		"own", "other", "relevant", "complete", "custom", "random", "various") ||
		item.Is(i, "list", "collection", "set", "array", "number", "count") && item.Is(i+1, "of") {
		i++
	}
	return item[:i], item[i:]
}

func isFieldName(words english.Words, name english.Name) bool {
	if len(name) == 0 || len(name) > maxNameWords+1 || len(words) > maxNameWords-1 || name[0][0] <= '9' || !words.IsEnglish() {
		return false
	}
	// A verb starts a remark: "used to ...", "belongs to ...".
	first := words.At(0)
	return !english.List("not-field").HasNoun(name.Head()) &&
		!words.Is(0, "used", "belongs", "represents", "linked", "stored") && !leads.Has(first) ||
		english.List("type.object").Has(first) || first == "note" || first == "notes"
}

// remarks gives what is said after a name: each aside, and what stands outside them.
func remarks(words english.Words) []english.Words {
	if words.Is(0, "(", "[") {
		depth := 0
		for i, word := range words {
			depth += bracket(word.Text)
			if depth == 0 {
				return append(splitOutsideBrackets(words[1:i], ";"), words[i+1:])
			}
		}
	}
	if open := words.Find("("); open > 0 {
		return append([]english.Words{words[:open]}, remarks(words[open:])...)
	}
	return []english.Words{words}
}

// tidy gives the name that a designer would. In a session, "session identifier" is id, "session status" is status, "creation timestamp"
// is createdAt, and "device reference" is deviceId.
func (r entityReader) tidy(name english.Name) english.Name {
	name = slices.Clone(name)
	if head := name.Head(); len(name) > 1 && strings.HasSuffix(head, "ed") && typeByName(head) == "" && !name.Has("last", "is", "has") &&
		(english.IsPlural(name[len(name)-2]) || isDatum(name[len(name)-2]) || english.Wrapper.Has(name[len(name)-2])) {
		name = name[:len(name)-1] // "results shown"
	}
	if len(name) == 0 {
		return name
	}
	head, before := name.Head(), name[:len(name)-1]
	isOwn := r.self != nil && len(before) > 0 && slices.Equal(infer.EntityName(r.self).Last(len(before)), before)
	switch event := english.List("happening").Value(before.Head()); {
	case isOwn && head == "identifier":
		return english.Name{"id"}
	case isOwn && head != "id" && english.Attribute.Has(head):
		return english.Name{head}
	case head == "identifier", text.OneOf(head, "reference", "association") && r.entities.Find(before) != nil:
		return append(before, "id")
	case event != "" && text.OneOf(head, "timestamp", "time") && len(name) <= 2:
		return english.Name{event, "at"}
	}
	return name
}

// addTimestamps reads "timestamps" and "timestamps (created, completed)", which are several fields.
func (r entityReader) addTimestamps(name english.Name, after english.Words) bool {
	if name.Head() != "timestamps" {
		return false
	}
	events := lists.Filter(slices.Concat(name[:len(name)-1], after.Name()), func(word string) bool { return strings.HasSuffix(word, "ed") })
	if len(events) == 0 {
		events = english.Name{"created", "updated"}
	}
	for _, event := range events {
		r.set.Add(Named(english.Name{event, "at"}))
	}
	return true
}

// isClause knows "supports translations" and a lone "versioned" for no names.
func isClause(words english.Words) bool {
	first := words.At(0)
	if len(words) == 1 {
		return len(words.Name()) == 1 && typeByName(first) == "" && len(first) > len("speed") && strings.HasSuffix(first, "ed")
	}
	verb := words.VerbAt(0)
	return verb.Inflected && verb.Class != "" && english.EndsInS(first) && !isDatum(words.At(len(words)-1))
}

// withoutPurpose cuts a list where the sentence turns to what it is for: "... to support audits and debugging".
func withoutPurpose(list english.Words) english.Words {
	depth := 0
	for i, word := range list {
		depth += bracket(word.Text)
		purpose := word.Text == "to" && list.VerbAt(i+1).Class != "" ||
			list.Is(i, "that", "which", "so") || word.Text == "used" && list.Is(i+1, "to", "for", "by")
		if depth == 0 && purpose {
			if !list[i:].Has(",") {
				return list[:i]
			}
			break
		}
	}
	return list
}
