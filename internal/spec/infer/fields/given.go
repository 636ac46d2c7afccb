package fields

import (
	"cmp"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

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
				entityReader{set: sets[noun]}.addValues(sentence.From(i + 1))
				given[noun] = sets[noun].All
			}
		}
	}
	return given
}

// addValues reads a list as far as it names data.
func (r entityReader) addValues(list english.Words) {
	for item := range partsOutsideBrackets(list, ",", "and", ":") {
		_, rest := splitLead(item)
		end := contentRun(rest)
		isData := isValue(rest[:end].Name())
		if isData {
			r.add(item, "")
		}
		if end < len(rest) && !rest.Is(end, "(") || end > 0 && !isData && rest.VerbAt(0).Class != "" {
			return
		}
	}
}

// isValue tells "with a title" from "with ease".
func isValue(name english.Name) bool {
	return len(name) > 0 && (isDatum(name.Head()) || isDatum(english.Singular(name.Head())) || typeByName(name.Head()) == "object")
}
