package infer

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// The weights from which an entity is more than an aside, and from which it matters to its spec.
const recurring, prominent = 3, 4

// fromEntities adds what the entities themselves imply: the main one is
// created and read, a submission is sent, and a job is watched.
func (d *design) fromEntities() {
	for _, r := range d.all {
		switch {
		case r == d.main:
			d.fromMain()
		case english.List("submitted").Has(r.name.Head()) && r.weight > 1:
			d.suggest(r, "create")
		case r.isJob() && r.weight > 1:
			d.suggest(r, "create", "get", "list")
		case d.isAddressed(r) && r.identified && r.weight >= recurring:
			d.suggest(r, "list", "get")
		case d.isAddressed(r) && r.weight >= prominent && r.place < prominent && d.plurals[stem(r.noun.Head())] > 1:
			d.suggest(r, "list")
		}
		if r.isJob() {
			d.controls(r)
		}
	}
}

// fromMain adds the reads of the main entity, and the writes that the title or a requirement hints at.
func (d *design) fromMain() {
	r := d.main
	d.suggest(r, "list", "get")
	switch {
	case r.titled && english.List("sign.managed").In(d.title) && !english.Actor.Has(r.noun.Head()):
		d.suggest(r, "create", "update", "delete")
	case r.isJob(), d.isMadeByCallers(r):
		d.suggest(r, "create")
	}
}

// isAddressed reports whether callers are likely to address a resource as a collection of its own.
func (d *design) isAddressed(r *resource) bool {
	head := r.noun.Head()
	return !r.isInternal() && !r.isPassing() && !r.part && !english.List("singleton").Has(head) && (r == d.main || !english.Actor.Has(head))
}

// isMadeByCallers reports whether some requirement about a resource speaks of making, sending or keeping one.
func (d *design) isMadeByCallers(r *resource) bool {
	return !english.Actor.Has(r.noun.Head()) && slices.ContainsFunc(d.speakers[stem(r.noun.Head())], func(i int) bool {
		return english.List("sign.making").In(d.readings[i].Words)
	})
}

// controls adds the actions that a requirement offers on a resource in passing: "retry capability for failed jobs".
func (d *design) controls(r *resource) {
	for _, i := range d.speakers[stem(r.noun.Head())] {
		words, offered := offeredPart(d.readings[i].Words)
		for at := range words {
			if verb, ok := verbOrNoun(words, at); ok && offered && english.List("control").Has(verb.Base) {
				d.add(i, d.conventional(verb.Base, kindOf(verb), r.target()))
			}
		}
	}
}

// complete adds the reads that go with writes: what is created is read and listed, what is
// changed is read, and what is both created and changed can be deleted.
func (d *design) complete() {
	for i := range d.readings {
		for _, route := range d.readings[i].Routes {
			r := d.find(route.Resource)
			if route.Kind == Change && !route.Spelled && !d.closed && len(route.Parameters()) == 0 &&
				english.List("plural-singleton").HasNoun(route.Resource.Head()) {
				d.add(i, routeFor("get", consult, target{resource: route.Resource, noun: english.NameOf(route.Path), singleton: true}))
			}
			// A route spelled in the singular is no collection to read from.
			if r == nil || !d.isAddressed(r) || d.closed && (route.Kind != Create || r != d.main || !english.EndsInS(route.Path)) {
				continue
			}
			switch {
			case english.List("submitted").Has(r.name.Head()) && r != d.main:
			case r != d.main && (r.weight < recurring || route.Implied && route.Kind != Create && !route.Many):
			case route.Kind == Create:
				d.suggest(r, "get", "list")
			case route.Method != http.MethodGet || route.Many:
				d.suggest(r, "get")
			}
			has := func(verb string, kind Kind) bool { return d.purposes[purpose(routeFor(verb, kind, r.target()))] }
			if route.Kind == Change && r.weight >= prominent && has("create", Create) && !has("archive", Act) {
				d.suggest(r, "delete")
			}
		}
	}
}

// suggest adds standard operations on a resource, which no text names.
func (d *design) suggest(r *resource, verbs ...string) {
	for _, verb := range verbs {
		route := routeFor(verb, kindOf(english.VerbOf(verb)), r.target())
		route.Doubtful = true
		d.add(d.homeFor(route, nil), route)
	}
}
