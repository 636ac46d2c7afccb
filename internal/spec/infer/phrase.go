package infer

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// phrase is a noun phrase, reduced to the thing that it is about.
type phrase struct {
	// name is that thing, in the singular: "loan" for "the due dates of her loans".
	name english.Name
	// part is the property that the phrase picks out of it: "due date".
	part english.Name
	// written is the first run of words as it stands, and headEnd the index after it.
	written english.Name
	headEnd int
	// end is the index after the whole phrase.
	end int

	many, indefinite, wrapped bool
}

// phraseAt reads the noun phrase that starts at i.
func phraseAt(words english.Words, i int) phrase {
	words = words.First(i + 2*reach)
	if words.Is(i, "for", "through", "of", "up", "with") {
		i++
	}
	p := simplePhrase(words, i)
	for words.Is(p.end, "of", "'s") || len(p.name) == 0 && words.Is(p.end, "for", "about", "on") {
		if !p.join(words.At(p.end), simplePhrase(words, p.end+1)) {
			break
		}
	}
	return p
}

// join reads "X of Y" and "X's Y", and reports whether they name one thing.
func (p *phrase) join(link string, next phrase) bool {
	switch {
	case link == "'s" && len(next.name) == 0:
		p.part = next.part
	case link == "'s":
		p.name, p.part, p.many = next.name, next.part, next.many
	case len(p.name) == 0 || len(p.part) > 0 && len(next.name) > 0:
		if len(p.part) > 0 {
			p.part = withoutQualifiers(p.written)
		}
		p.name = next.name
		p.many = next.many || english.Collection.Has(p.written.Head())
	default:
		return false // "the comments of a post"
	}
	p.end = next.end
	return true
}

func simplePhrase(words english.Words, i int) phrase {
	var p phrase
	for ; english.Determiner.Has(words.At(i)) || english.IsAdverb(words.At(i)) || words.Is(i, "or") && words.Is(i+1, "more", "her"); i++ {
		p.indefinite = p.indefinite || words.Is(i, "a", "an", "another")
		p.many = p.many || words.Is(i, "all")
	}
	start, hasNoun := i, false
	for ; english.IsContent(words.At(i)) && (!hasNoun || !startsModifier(words, i)); i++ {
		hasNoun = hasNoun || !isQualifier(words.At(i))
	}
	p.headEnd, p.end = i, i
	p.written = words.From(start)[:i-start].Name()
	p.reduce()
	return p
}

// startsModifier reports whether a word after a noun describes it: "orders placed by", "rooms available".
func startsModifier(words english.Words, i int) bool {
	word := words.At(i)
	participle := strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") || english.Qualifier.Has(word)
	gerund := strings.HasSuffix(word, "ing") && (english.Determiner.Has(words.At(i+1)) || words.Is(i+1, "to"))
	return participle || gerund || english.EndsInS(words.At(i-1)) && !english.Wrapper.HasNoun(word)
}

// reduce takes wrappers and attributes off the end of the written words.
func (p *phrase) reduce() {
	name := withoutQualifiers(p.written)
	plural := english.IsPlural(name.Head())
	for ; len(name) > 0; name = name[:len(name)-1] {
		head := english.Singular(name.Head())
		switch {
		case english.Attribute.Has(head):
			p.part, plural = slices.Concat(english.Name{head}, p.part), false
		case english.Collection.Has(head):
			p.wrapped, plural = true, true
		case english.Wrapper.Has(head) && (head != "request" || len(name) == 1):
			p.wrapped, plural = true, plural && head != "detail"
		case len(p.part) > 0 && len(name) == 1 && english.List("part-of-attribute").Has(head):
			p.part = slices.Concat(name, p.part)
		default:
			p.name, p.many = name.Singular().Last(3), p.many || plural
			return
		}
	}
}

func isQualifier(word string) bool {
	return english.Qualifier.Has(word) || strings.Trim(word, "0123456789") == "" ||
		len(word) > 4 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
}

func withoutQualifiers(name english.Name) english.Name {
	for i, word := range slices.Backward(name) {
		if isQualifier(word) && (i == 0 || i < len(name)-1) {
			return name[i+1:]
		}
	}
	return name
}

// isResource reports whether the phrase names something that an API could keep.
func (p phrase) isResource() bool {
	return len(p.name) > 0 && !english.NotResource.Has(p.name.Head())
}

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
