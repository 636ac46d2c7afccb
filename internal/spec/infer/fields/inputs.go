package fields

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Inputs gives the data that preconditions name: "holds a valid card number",
// or the id of a thing that must exist.
func Inputs(conditions []string) []Field {
	var found []Field
	for _, condition := range conditions {
		words := english.Split(condition)
		named := data(condition)
		for _, field := range named {
			// A state is the system's to know, not the caller's to send.
			if !field.Name.Last(1).Has("status", "state", "balance", "limit") {
				field.Required, field.ReadOnly = !words.Has("optional", "may"), false
				found = append(found, field)
			}
		}
		if subject := existing(words); len(named) == 0 && len(subject) > 0 {
			field := Named(append(subject, "id"))
			field.Required, field.Source = true, condition
			found = append(found, field)
		}
	}
	return found
}

// existing gives the subject of "the room exists" and "a seat is selected".
func existing(words english.Words) english.Name {
	if english.Determiner.Has(words.At(0)) && !words.Is(0, "no") {
		words = words[1:]
	}
	end := words.Find("exists", "is")
	if end <= 0 || end > contentRun(words) || end >= maxNameWords ||
		!words.Is(end, "exists") && !words.Is(end+1, "selected", "chosen", "available", "registered", "known") {
		return nil
	}
	name := nounsOf(words[:end])
	if english.System.Has(name.Head()) {
		return nil
	}
	return name.Singular()
}

// Outputs gives the data that postconditions name. "status changed to CHECKED_OUT" gives an enum.
func Outputs(conditions []string) []Field { return lists.FlatMap(conditions, data) }

// data gives a field for each noun phrase whose head names data.
func data(source string) []Field {
	words := english.Split(source)
	var found []Field
	for start := 0; start < len(words); start++ {
		end := start + contentRun(words[start:])
		last := end - 1
		for last >= start && !isDatum(words.At(last)) {
			last--
		}
		if last >= start && !words.Is(start-1, "no") && (last > 0 || !words.VerbAt(0).Inflected) {
			field := Named(nounsOf(words[start : last+1]).Last(maxNameWords - 1))
			field.Source = source
			if value := stateAfter(words.From(last + 1)); value != "" && field.Type == "string" {
				field.Enum = []string{value}
			}
			found = append(found, field)
		}
		start = end
	}
	return found
}

func isDatum(word string) bool {
	head := english.NameOf(word).Head()
	kind := typeByName(head)
	return english.Attribute.Has(head) || english.List("datum").Has(head) || kind != "" && kind != "boolean" && kind != "object"
}

// nounsOf drops the subject, verb and qualifiers before the last nouns: "Member holds valid card number".
func nounsOf(words english.Words) english.Name {
	for i := len(words) - 2; i >= 0; i-- {
		if word := words.At(i); english.EndsInS(word) || english.Qualifier.Has(word) || strings.HasSuffix(word, "ed") || word[0] <= '9' {
			return words[i+1:].Name()
		}
	}
	return words.Name()
}

// stateAfter reads the value in "is set to ACTIVE".
func stateAfter(words english.Words) string {
	for i, word := range words.First(maxNameWords + 2) {
		switch {
		case words.Is(i, "and", ",", "with"):
			return ""
		case words.Is(i-1, "from") || words.Is(i+1, "to"):
		case len(word.Raw) > 1 && word.Raw == strings.ToUpper(word.Raw) && word.Raw != word.Text:
			return word.Raw
		case words.Is(i-1, "to") && words.Is(i-2, "changed", "changes", "set", "updated") &&
			i == len(words)-1 && english.IsContent(word.Text) && word.Text[0] > '9':
			return word.Raw
		}
	}
	return ""
}

// Filters gives the fields in "filter by status and date" and "search by title". A range gives one for each end.
func Filters(words english.Words) (found []Field) {
	for _, field := range listedBy(words, "filter", "search", "quer") {
		if field.Name.Head() != "range" || len(field.Name) < 2 {
			found = append(found, field)
			continue
		}
		for _, end := range []string{"from", "to"} {
			limit := Named(field.Name[:len(field.Name)-1])
			limit.Name = append(slices.Clone(limit.Name), end)
			limit.Key = limit.Name.Camel()
			found = append(found, limit)
		}
	}
	return found
}

// SortKeys gives the fields in "sort by title or date".
func SortKeys(words english.Words) []Field { return listedBy(words, "sort") }

// listedBy gives the fields after a verb, known by its stem, and "by".
func listedBy(words english.Words, stems ...string) []Field {
	var found []Field
	for _, sentence := range words.WithoutAsides().Sentences() {
		at := sentence.Index(func(word string) bool { return text.HasAnyPrefix(word, stems...) })
		rest := sentence.From(at + 1)
		by := rest.Find("by")
		if at < 0 || by < 0 || by > maxNameWords+1 || rest[:by].Has("sort", "sorted", "ordered") && !rest.Is(0, "and") {
			continue
		}
		for _, item := range splitOutsideBrackets(rest[by+1:], ",", "and", "or", ":") {
			_, item = splitLead(item)
			run := item[:contentRun(item)]
			if len(run) < len(item) && len(run) == 0 ||
				run.Has("sort", "sorted", "sorting", "paginated", "pagination", "filter", "filtered", "filtering") || isClause(run) {
				break
			}
			if isFieldName(run, run.Name()) {
				found = append(found, Named(run.Name()))
			}
			if len(run) < len(item) {
				break
			}
		}
	}
	return found
}

// Given gives the data that a requirement has a caller send, by the noun that
// each list follows: "create a tag with a name and a colour".
func Given(words english.Words) map[string][]*Field {
	sets, given := map[string]*Set{}, map[string][]*Field{}
	for sentence := range partsOutsideBrackets(words, ".", ";") {
		listed := map[string]bool{}
		for i := range sentence {
			if !english.List("given-lead").Has(sentence.At(i)) {
				continue
			}
			before := i - 1
			if sentence.Is(before, "by", ",") {
				before--
			}
			if noun := english.Singular(sentence.At(before)); !listed[noun] {
				listed[noun], sets[noun] = true, cmp.Or(sets[noun], &Set{})
				entityReader{set: sets[noun], isSent: true}.addValues(sentence.From(i + 1))
				given[noun] = sets[noun].All
			}
		}
	}
	return given
}

// addValues reads a list as far as it names data.
func (r entityReader) addValues(list english.Words) {
	for item := range partsOutsideBrackets(list, ",", "and", ":") {
		lead, rest := splitLead(item)
		end := contentRun(rest)
		isData := isValue(rest[:end].Name().Head()) || lead.Has("number", "count")
		if isData {
			r.add(item, "")
		}
		if end < len(rest) && !rest.Is(end, "(") || end > 0 && !isData && rest.VerbAt(0).Class != "" {
			return
		}
	}
}

// isValue tells "with a title" from "with ease".
func isValue(head string) bool {
	return isDatum(head) || isDatum(english.Singular(head)) || typeByName(head) == "object"
}
