package infer

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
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
			has := func(verb string, kind Kind) bool { return d.purposes[routeFor(verb, kind, r.target()).Purpose()] }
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

// customaryRoutes are known by a list of signs. Those with session need a sign-in too.
var customaryRoutes = []struct {
	sign         english.List
	method, path string
	session      bool
}{
	{"sign.health", http.MethodGet, "/health", false},
	{"sign.readiness", http.MethodGet, "/ready", false},
	{"sign.metrics", http.MethodGet, "/metrics", false},
	{"sign.refresh", http.MethodPost, "/auth/refresh", true},
	{"sign.sign-up", http.MethodPost, "/auth/register", true},
}

// fromConventions adds the routes that every service spells alike.
func (d *design) fromConventions() {
	if d.purposes[http.MethodGet+" healthz"] {
		d.purposes[http.MethodGet+" health"] = true
	}
	signsIn := slices.IndexFunc(d.readings, func(r Reading) bool {
		return r.mayCarry() && english.List("sign.sign-in").In(r.Words) || r.hasRoute(func(route Route) bool { return route.Kind == SignIn })
	})
	for i, reading := range d.readings {
		for _, c := range customaryRoutes {
			if reading.mayCarry() && (!c.session || signsIn >= 0 && !d.closed) && c.sign.In(reading.Words) {
				d.add(i, customaryRoute(c.method, c.path))
			}
		}
	}
	if !d.closed {
		if english.List("sign.service").In(d.title) {
			d.add(d.homeFor(spelledRoute(http.MethodGet, "/health"), nil), customaryRoute(http.MethodGet, "/health"))
		}
		d.add(signsIn, routeFor("", SignIn, target{}))
		d.add(signsIn, routeFor("", SignOut, target{}))
		d.add(signsIn, customaryRoute(http.MethodGet, "/auth/me"))
	}
}

func customaryRoute(method, path string) Route {
	route := spelledRoute(method, path)
	route.Spelled = false
	return route
}

// fromIntegrations adds the routes of a link to another system that callers set up.
func (d *design) fromIntegrations() {
	link := lists.Find(d.all, func(r *resource) bool { return english.List("integration").Has(r.noun.Head()) })
	if link == nil {
		return
	}
	connects := slices.IndexFunc(d.readings, func(r Reading) bool {
		words, offered := offeredPart(r.Words)
		return r.mayCarry() && offered && words.Has("connect")
	})
	if connects < 0 {
		return
	}
	d.add(connects, collectionAction(link, "connect"))
	d.add(d.firstWith("sign.connection-test"), collectionAction(link, "test"))
	d.add(d.firstWith("sign.status"), facetRoute(link, "status"))
}

// collectionAction gives an action that is taken before there is an item to take it on.
func collectionAction(r *resource, verb string) Route {
	collection, _ := r.target().paths()
	name := slices.Concat(english.Name{verb}, r.noun)
	return Route{Method: http.MethodPost, Path: collection + "/" + verb, Kind: Act, Resource: r.name, Name: name, Doubtful: true}
}

// fromServices adds a route for work that is done on what a caller sends, with
// no resource to keep: where the title names it, or a caller or an API does it.
func (d *design) fromServices(triggers []trigger) {
	const opening = 5
	d.serve(d.title, func(word string) int { return d.homeFor(Route{Resource: english.Name{word}}, nil) })
	for _, t := range triggers {
		if verb := predicate(t.words); t.byCaller() && len(verb) > 0 {
			d.serve(verb.First(opening), func(word string) int {
				return d.homeFor(Route{Resource: english.Name{word}}, t.scenario)
			})
		}
	}
	for i, reading := range d.readings {
		if !reading.mayCarry() || len(reading.Routes) > 0 {
			continue
		}
		if words, offered := offeredPart(reading.Words); offered {
			d.serve(words.First(opening+1), func(string) int { return i })
		}
	}
}

func (d *design) serve(words english.Words, home func(word string) int) {
	for i, word := range words {
		verb := english.List("service").Value(word.Text)
		// Before another noun it only says what kind: "query parameters", "validation errors".
		describes := english.NotResource.HasNoun(words.At(i+1)) || english.List("internal-entity").HasNoun(words.At(i+1))
		if verb == "" || describes && i > 0 && !english.System.Has(words.At(i+1)) || d.purposes[http.MethodGet+" "+stem(verb)] {
			continue
		}
		if isServiceNoun(word.Text) && d.purposes[http.MethodPost+" "+stem(word.Text)] {
			continue // POST /translations already does it.
		}
		route := customaryRoute(http.MethodPost, "/"+verb)
		route.Kind, route.Name, route.Resource, route.Doubtful = Act, english.Name{verb}, english.Name{verb}, true
		d.add(home(word.Text), route)
	}
}

// isServiceNoun reports whether a word names one piece of a service's work: "translation".
func isServiceNoun(word string) bool {
	return english.List("service").Has(word) && strings.HasSuffix(word, "ion")
}
