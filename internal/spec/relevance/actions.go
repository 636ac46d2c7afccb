package relevance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// action is a verb with its object.
type action struct {
	english.Verb
	object
	// isOwn says that the system does it, which may be out of any caller's sight.
	isOwn bool
	// isTrigger says that it stands in a clause that starts with "when".
	isTrigger bool
}

// object is a noun phrase.
type object struct {
	// heads holds the nouns that may name its thing, the likeliest first.
	heads  []head
	nouns  []string
	isMany bool
	end    int
}

type head struct {
	noun string
	// isWhole says that the phrase means the thing itself, and not one of its attributes.
	isWhole bool
}

// objectAt reads a noun phrase, and goes on through "of" where that leads to its thing: "a list of loans".
func objectAt(words english.Words, start int) (o object) {
	for english.Determiner.Has(words.At(start)) || english.IsAdverb(words.At(start)) {
		start++
	}
	for o.end = start; english.IsContent(words.At(o.end)) || words.Is(o.end, "'s"); o.end++ {
		word := words.At(o.end)
		if o.end > start && strings.HasSuffix(word, "ed") && !english.IsContent(words.At(o.end+1)) {
			break // "notes created by them"
		}
		o.nouns, o.isMany = append(o.nouns, nounsOf(words[o.end].Raw)...), english.IsPlural(word)
	}
	isWhole := true
	for _, noun := range slices.Backward(o.nouns) {
		o.heads = append(o.heads, head{noun, isWhole})
		switch {
		case english.Collection.Has(noun) && noun != "history":
			o.isMany = true
		case english.Wrapper.Has(noun):
			o.isMany = o.isMany && noun != "detail"
		case english.Attribute.Has(noun):
			isWhole = false
		default:
			return o
		}
	}
	if len(o.nouns) > 0 && words.Is(o.end, "of") {
		owner := objectAt(words, o.end+1)
		for _, h := range owner.heads {
			o.heads = append(o.heads, head{h.noun, h.isWhole && isWhole})
		}
		o.nouns, o.isMany, o.end = append(o.nouns, owner.nouns...), owner.isMany, owner.end
	}
	return o
}

// actionsIn finds the verbs of a sentence by their place in it, since most verbs are nouns as well.
func (l *Linker) actionsIn(sentence english.Words) (actions []action) {
	words, isTrigger, isOffered := sentence.WithoutAsides(), false, false
	for i := range words {
		word, before := words.At(i), words.At(i-1)
		var found []action
		switch {
		case text.OneOf(word, "when", "whenever", "if"):
			isTrigger = true
		case word == "so", word == "because":
			return actions
		case english.Modal.Has(word):
			found, isTrigger = l.afterModal(words, i), false
		case word == "to" && isOffered:
			found, isOffered = l.actionsAt(words, i+1), false
		case text.OneOf(word, "is", "are") && isTrigger:
			found = l.passive(words, i, i+1)
		case (isTrigger || isOffered || i <= 4 && !slices.ContainsFunc(words, isModal)) && (i == 0 || isDoer(before)):
			found = l.actionsAt(words, i)
		}
		verb := words.VerbAt(i)
		isOffered = isOffered || text.OneOf(verb.Class, "allow", "ask") || text.OneOf(verb.Base, "enable", "able") || word == "able" ||
			english.List("means").HasNoun(word)
		for _, a := range found {
			a.isTrigger = isTrigger
			actions = append(actions, a)
		}
	}
	return actions
}

func isModal(word english.Word) bool { return english.Modal.Has(word.Text) }

func isDoer(word string) bool {
	return english.Actor.HasNoun(word) || text.OneOf(word, "they", "he", "she", "i", "we", "you", "someone")
}

func (l *Linker) afterModal(words english.Words, modal int) []action {
	start := words.SkipAdverbs(words.Skip(modal+1, "not", "never"))
	if words.Is(start, "be") {
		return l.passive(words, modal, start+1)
	}
	actions := l.actionsAt(words, start)
	for i := range actions {
		actions[i].isOwn = actions[i].isOwn || !isDoer(words.At(modal-1)) && !words.Is(modal, "can", "cannot", "may")
	}
	// What the system supports or prevents, a caller does.
	verb := words.VerbAt(start)
	if text.OneOf(verb.Class, "offer", "allow") || english.List("guarding").Has(words.At(start)) ||
		words.Is(start, "provide", "enable", "prevent", "reject", "refuse") {
		actions = append(actions, l.named(words, start+1)...)
	}
	return actions
}

// verbsAt reads a list of verbs: "create, edit and delete".
func (l *Linker) verbsAt(words english.Words, start int) (verbs []english.Verb, end int) {
	for end = start; ; start = words.SkipJoints(end) {
		start = words.SkipAdverbs(start)
		verb := words.VerbAt(start)
		if verb.Base = cmp.Or(verb.Base, words.At(start)); verb.Class == "" && !l.verbs[stem(verb.Base)] {
			return verbs, end
		}
		if verbs, end = append(verbs, verb), verb.End; !words.IsJoint(end) {
			return verbs, end
		}
	}
}

// actionsAt reads verbs with their object, and those that "and" joins to them.
func (l *Linker) actionsAt(words english.Words, start int) (actions []action) {
	verbs, end := l.verbsAt(words, start)
	if len(verbs) == 0 {
		return nil
	}
	if words.Is(end, "for", "through", "to") && text.OneOf(verbs[len(verbs)-1].Class, "search", "read", "ask") {
		end++
	}
	o := objectAt(words, end)
	if state := words.VerbAt(o.end + 1); words.Is(o.end, "as") && state.Class != "" && l.verbs[stem(state.Base)] {
		verbs = []english.Verb{state} // "mark a task as completed"
	}
	for _, verb := range verbs {
		actions = append(actions, action{Verb: verb, object: o})
	}
	if next := words.SkipJoints(o.end); next > o.end && words.VerbAt(next).Inflected == verbs[0].Inflected {
		for _, a := range l.actionsAt(words, next) {
			if len(o.nouns) > 1 && slices.Equal(a.nouns, o.nouns[len(o.nouns)-1:]) {
				break // "access tokens and refresh tokens" has no second verb.
			}
			if len(a.nouns) == 0 && words.Is(a.End, "it", "them") {
				a.object = o
			}
			actions = append(actions, a)
		}
	}
	return actions
}

// passive reads "a note cannot be edited or deleted", whose subject ends before an index.
func (l *Linker) passive(words english.Words, subjectEnd, start int) (actions []action) {
	first := subjectEnd
	for english.IsContent(words.At(first - 1)) {
		first--
	}
	verbs, _ := l.verbsAt(words, start)
	for _, verb := range verbs {
		if verb.Inflected {
			actions = append(actions, action{Verb: verb, object: objectAt(words.First(subjectEnd), first)})
		}
	}
	return actions
}

// named reads an action that is written as a noun: "token revocation", "deletion of notes", "exporting documents".
func (l *Linker) named(words english.Words, start int) (actions []action) {
	phrase := objectAt(words, start)
	if words.Is(phrase.end, "for") && slices.ContainsFunc(phrase.nouns, english.List("means").Has) {
		return l.named(words, phrase.end+1)
	}
	for i := start; i < phrase.end; i++ {
		base := verbOfNoun(words.At(i))
		switch isLast := !english.IsContent(words.At(i+1)) || english.List("means").HasNoun(words.At(i+1)); {
		case i == start && strings.HasSuffix(words.At(i), "ing") && !isLast:
			return l.actionsAt(words, i)
		case base == "" || !isLast:
		case words.Is(i+1, "of"):
			return []action{{Verb: english.VerbOf(base), object: objectAt(words, i+2)}}
		default:
			o := objectAt(words.First(i), start)
			o.isMany = o.isMany || base == "list"
			for ; base != ""; base = verbOfNoun(words.At(i)) {
				actions, i = append(actions, action{Verb: english.VerbOf(base), object: o}), max(words.SkipJoints(i+1), i+1)
			}
			return actions
		}
	}
	return nil
}
