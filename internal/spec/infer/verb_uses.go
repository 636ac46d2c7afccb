package infer

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// verbsOn finds what a text does to the noun at i, in any form: "deleting tags", "removal of tags", "tags can be deleted".
func verbsOn(words english.Words, i int) (verbs []english.Verb) {
	next, many := words.At(i+1), english.EndsInS(words.At(i))
	if many || !english.IsContent(next) || english.Wrapper.HasNoun(next) || english.Collection.Has(next) || english.Attribute.HasNoun(next) {
		verbs = verbsBefore(words, i)
	}
	return append(verbs, passivesAfter(words, i+1)...)
}

// verbOrNoun reads "delete", "deleting" or "deletion".
func verbOrNoun(words english.Words, i int) (english.Verb, bool) {
	word := words.At(i)
	for _, list := range []english.List{nominals, "action-noun"} {
		if base := list.Value(word); base != "" {
			return english.VerbOf(base), true
		}
	}
	verb := words.VerbAt(i)
	return verb, kindOf(verb).isOperation() && !strings.HasSuffix(word, "ed")
}

// verbsBefore reads the verbs whose object starts shortly before an index.
func verbsBefore(words english.Words, at int) (verbs []english.Verb) {
	const modifiers = 4
	i := at - 1
	for ; i >= max(at-modifiers, 0); i-- {
		if _, ok := verbOrNoun(words, i); ok {
			break
		}
		if word := words.At(i); !english.IsContent(word) && !english.Determiner.Has(word) &&
			word != "of" && (word != "for" || kindOf(words.VerbAt(i-1)) != Search) {
			return nil
		}
	}
	for verb, ok := verbOrNoun(words, i); ok && len(verbs) < reach; verb, ok = verbOrNoun(words, i) {
		if verbs = slices.Insert(verbs, 0, verb); !words.IsJoint(i - 1) {
			break
		}
		for i--; words.IsJoint(i); {
			i--
		}
	}
	return verbs
}

// passivesAfter reads "can be edited or deleted".
func passivesAfter(words english.Words, i int) (verbs []english.Verb) {
	if words.Is(i, "can", "may", "to") && words.Is(i+1, "be") {
		i++
	} else if !words.Is(i, "is", "are") {
		return nil
	}
	for i++; len(verbs) < reach; {
		verb := words.VerbAt(i)
		if !verb.Inflected || !kindOf(verb).isOperation() {
			break
		}
		verbs, i = append(verbs, verb), words.SkipJoints(verb.End)
	}
	return verbs
}
