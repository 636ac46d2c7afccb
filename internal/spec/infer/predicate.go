package infer

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// predicate gives a sentence from its main verb on, with a passive's subject
// moved behind the verb. It is empty where no verb is found.
func predicate(sentence english.Words) english.Words {
	words := mainClause(sentence)
	words = words.From(words.SkipAdverbs(0))
	start := 0
	if english.Determiner.Has(words.At(0)) || english.Pronoun.Has(words.At(0)) {
		start++
	}
	end := start
	for english.IsContent(words.At(end)) || english.IsAdverb(words.At(end)) || words.Is(end, "'s") {
		end++
	}
	helper := helperVerb(words, end)
	verb := activeVerb(words, start, end)
	// Before "is submitted", a first word such as "Changes" is the subject.
	if helper >= 0 && (verb < 0 || helper == end ||
		verb == 0 && end == 1 && english.Preposition.Has(words.At(1)) && words[0].Raw != words[0].Text) {
		return afterHelper(words, helper)
	}
	if verb < 0 {
		return nil
	}
	return words[verb:]
}

// mainClause drops a lead-in such as "After signing in,".
func mainClause(words english.Words) english.Words {
	first := words.At(0)
	if !english.Subordinator.Has(first) && !english.Preposition.Has(first) && first != "given" && first != "having" {
		return words
	}
	comma := words.Find(",", "then")
	if words.Is(comma+1, "then") {
		comma++
	}
	return words.From(comma + 1)
}

// helperVerb finds the first auxiliary or modal of the main clause, or gives -1.
func helperVerb(words english.Words, from int) int {
	for i := from; i < len(words) && !english.Subordinator.Has(words.At(i)) && !english.Pronoun.Has(words.At(i)); i++ {
		if english.Auxiliary.Has(words.At(i)) || english.Modal.Has(words.At(i)) {
			return i
		}
	}
	return -1
}

func afterHelper(words english.Words, helper int) english.Words {
	i, passive := helper, false
	for english.Auxiliary.Has(words.At(i)) || english.Modal.Has(words.At(i)) || english.IsAdverb(words.At(i)) {
		passive = passive || words.Is(i, "is", "are", "was", "were", "be", "been")
		i++
	}
	if !passive || strings.HasSuffix(words.At(i), "ing") || words.Is(i+1, "to") && kindOf(words.VerbAt(i+2)).isOperation() {
		return words.From(i)
	}
	end := min(words.VerbAt(i).End, len(words))
	return slices.Concat(words[i:end], words[:helper], words[end:])
}

// activeVerb picks the verb among the words that open a sentence, which may
// start with an actor: "Store manager updates prices".
func activeVerb(words english.Words, start, end int) int {
	known := func(i int) bool { return words.VerbAt(i).Class != "" }
	for i := start; i < end; i++ {
		word := words.At(i)
		switch {
		case english.IsAdverb(word):
		case i+1 < end && (english.Actor.HasNoun(word) || english.System.Has(word)):
		case i+2 < end && english.Actor.Has(words.At(i+1)) && english.EndsInS(words.At(i+2)) && known(i+2) && isSubjectStart(words, start):
		case i > start && (english.Actor.HasNoun(words.At(i-1)) || english.System.Has(words.At(i-1))) && known(i):
			return i
		case words.Is(i+1, "of") && known(i) && !english.EndsInS(word):
			return -1 // A noun: "List of loans".
		case i == 0 && known(i) && (!strings.HasSuffix(word, "ed") || end == 1), i == 1 && english.Pronoun.Has(words.At(0)):
			return i
		case english.EndsInS(word):
			if last := end - 1; !known(i) && known(last) && english.Determiner.Has(words.At(end)) {
				return last // The word was a plural subject: "Patrons view their loans".
			}
			return i
		case i+1 == end && (i == 0 || known(i) && english.Determiner.Has(words.At(end))):
			return i
		}
	}
	return -1
}

// isSubjectStart tells "Records clerk updates ..." from "lists user updates".
func isSubjectStart(words english.Words, start int) bool {
	return start > 0 || kindOf(words.VerbAt(0)).expected() == "" || english.Determiner.Has(words.At(3))
}
