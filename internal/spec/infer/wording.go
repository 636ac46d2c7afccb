package infer

import (
	"net/http"
	"slices"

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
	if english.List("sign.inner-work").In(words[:min(len(words), words.SkipAdverbs(0)+1)]) ||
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
		return []Route{d.conventional(use.verb.Base, kind, on)}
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

// conventional is routeFor, with the habits of designers for searches and for work in progress.
func (d *design) conventional(verb string, kind Kind, on target) Route {
	if verb == "cancel" && english.List("job").Has(on.resource.Head()) {
		kind = Act
	}
	route := routeFor(verb, kind, on)
	if verb == "search" && route.Method == http.MethodGet {
		route.Path += "/search"
	}
	return route
}
