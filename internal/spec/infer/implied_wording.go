package infer

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// fromWording adds what requirements do to resources in other forms than "X can do Y".
func (d *design) fromWording() {
	for i, reading := range d.readings {
		if !reading.mayCarry() {
			continue
		}
		for _, sentence := range reading.Words.Sentences() {
			words, offered := offeredPart(sentence)
			for _, use := range d.verbUses(words) {
				for _, route := range d.routesOfUse(use, offered) {
					d.add(i, route)
				}
			}
			d.fromFacets(i, words)
		}
	}
}

// offeredPart cuts a sentence where it turns to a condition or a denial. It is
// empty for background work, interface rules and calls to other systems.
func offeredPart(sentence english.Words) (words english.Words, offered bool) {
	found, reason := clauseOf(sentence)
	if reason != "" && reason != reasonRule {
		return nil, false
	}
	subject, words := splitAtModal(mainClause(sentence))
	if words.Is(0, "be") && sentence.Has("can", "may") {
		words = sentence // "Tags can be renamed".
	}
	words = words.Until(english.Negation.Has).Until(english.List("aside").Has)
	verb := words.VerbAt(words.SkipAdverbs(0))
	offered = found.offered || isActor(subject) ||
		sentence.Has("can", "may") && words.Has("be") || english.List("guarding").Has(words.At(0)) ||
		kindOf(verb) == allow || kindOf(verb) == offer || verb.Base == "provide" || verb.Base == "accept"
	if english.List("sign.inner-work").In(words.First(words.SkipAdverbs(0)+1)) ||
		english.List("sign.other-system").In(words) && !found.offered {
		return nil, false
	}
	return words, offered
}

// routesOfUse gives the routes for the use of a verb, if it is one that callers ask for.
func (d *design) routesOfUse(use verbUse, offered bool) []Route {
	kind, on := kindOf(use.verb), use.target()
	on.many = use.many
	if use.isInternal() && (!kind.reads() || !english.List("readable").Has(use.noun.Head())) ||
		use.part || use.isPassing() || english.List("incidental").Has(use.verb.Base) {
		return nil
	}
	switch {
	case kind == manage && offered && !english.NotResource.HasNoun(use.after):
		return managing(on)
	case kind.reads(), kind.firm() == Create && (offered || use.resource == d.main),
		offered && (kind == Change || kind == Remove || kind == End || kind == Act):
		return []Route{conventional(use.verb.Base, kind, on)}
	}
	return nil
}

// fromFacets adds the views that a requirement names: "order history", "link statistics".
func (d *design) fromFacets(home int, words english.Words) {
	for _, m := range d.mentions(words) {
		for i := m.end; i < m.end+2 && !m.many && !m.isInternal() && english.IsContent(words.At(i)); i++ {
			if facet := english.List("facet").Value(words.At(i)); facet != "" {
				d.add(home, facetRoute(m.resource, facet))
			}
		}
	}
}

func facetRoute(r *resource, facet string) Route {
	route := routeFor("get", consult, r.target())
	route.Path, route.Name = route.Path+"/"+facet, append(route.Name, facet)
	route.Resource = slices.Concat(r.noun, english.Name{facet})
	return route
}

// conventional is routeFor, with a path of its own for a search.
func conventional(verb string, kind Kind, on target) Route {
	route := routeFor(verb, kind, on)
	if verb == "search" && route.Method == http.MethodGet {
		route.Path += "/search"
	}
	return route
}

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
		var verbs []english.Verb
		next := words.At(m.end)
		if m.many || !english.IsContent(next) || english.Wrapper.HasNoun(next) ||
			english.Collection.Has(next) || english.Attribute.HasNoun(next) {
			verbs = verbsBefore(words, m.start)
		}
		if !m.many {
			verbs = append(verbs, nounsAfter(words, m.end)...)
		}
		for _, verb := range append(verbs, passivesAfter(words, m.end)...) {
			found = append(found, verbUse{m, verb, words.At(m.end + 1)})
		}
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
		verbs = slices.Insert(verbs, 0, verb)
		if !words.IsJoint(i - 1) {
			break
		}
		for i--; words.IsJoint(i); {
			i--
		}
	}
	return verbs
}

// nounsAfter reads "creation and removal".
func nounsAfter(words english.Words, i int) (verbs []english.Verb) {
	for len(verbs) < reach && !english.EndsInS(words.At(i)) {
		verb, ok := verbOrNoun(words, i)
		if !ok {
			break
		}
		verbs = append(verbs, verb)
		if !words.IsJoint(i + 1) {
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
