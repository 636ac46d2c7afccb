package infer

import (
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// verbUse is a verb that a text applies to a resource, in whatever grammatical form.
type verbUse struct {
	mention
	verb english.Verb
	// after is the word that follows a noun of action: "panel" in "tag management panel".
	after string
}

// verbUses finds what a text does to resources: "deleting tags", "tag removal", "tags can be deleted".
func (c *catalog) verbUses(words english.Words) []verbUse {
	var found []verbUse
	for _, m := range c.mentions(words) {
		add := func(verbs []english.Verb) {
			for _, verb := range verbs {
				found = append(found, verbUse{m, verb, words.At(m.end + 1)})
			}
		}
		next := words.At(m.end)
		if m.many || !english.IsContent(next) || english.Wrapper.HasNoun(next) ||
			english.Collection.Has(next) || english.Attribute.HasNoun(next) {
			add(verbsBefore(words, m.start))
		}
		if !m.many {
			add(nounsAfter(words, m.end))
		}
		add(passivesAfter(words, m.end))
	}
	return found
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
	for len(verbs) < reach {
		verb, ok := verbOrNoun(words, i)
		if !ok {
			break
		}
		if verbs = append([]english.Verb{verb}, verbs...); !words.IsJoint(i - 1) {
			break
		}
		for i--; words.IsJoint(i); {
			i--
		}
	}
	return verbs
}

// nounsAfter reads "creation and removal" and "lifecycle (create, remove)".
func nounsAfter(words english.Words, i int) (verbs []english.Verb) {
	for open := i + 1; open <= i+2 && english.IsContent(words.At(open-1)); open++ {
		if _, ok := verbOrNoun(words, open+1); ok && words.Is(open, "(") && words.IsJoint(open+2) {
			i = open + 1
			break
		}
	}
	for len(verbs) < reach && !english.EndsInS(words.At(i)) {
		verb, ok := verbOrNoun(words, i)
		if !ok {
			break
		}
		if verbs = append(verbs, verb); !words.IsJoint(i + 1) {
			break
		}
		i = words.SkipJoints(i + 1)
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
