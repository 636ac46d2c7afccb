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
