package infer

import (
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// design adds to a spec's stated routes those that the spec as a whole implies.
type design struct {
	*catalog
	readings []Reading
	// purposes holds what the routes so far do.
	purposes map[string]bool
	// collections holds the path that routes so far give a resource, by its own segment.
	collections map[string]string
	// speakers has the readings that may carry a route, by the words in them and by their ids.
	speakers map[string][]int
	// closed says that the spec spells out its API, which leaves little to imply.
	closed bool
}

// isPlain reports whether a spec is a short list of operations, to which nothing is added.
func isPlain(readings []Reading) bool {
	const few, short = 8, 15
	read, stated := 0, 0
	for _, reading := range readings {
		if reading.Standing() != Unread {
			read, stated = read+1, stated+min(len(reading.Routes), 1)
		}
	}
	return read < few || read < short && 2*stated >= read
}

// imply runs before pins are applied, so that a pin removes an implied route and does not move it.
func imply(readings []Reading, triggers []trigger, resources *catalog) {
	plain := isPlain(readings)
	if !plain {
		resources.dropNonResources(readings)
	}
	d := &design{
		catalog: resources, readings: readings, purposes: map[string]bool{}, collections: map[string]string{}, speakers: map[string][]int{},
	}
	for i := range readings {
		d.index(i)
	}
	d.fromScenarios(triggers)
	if plain {
		return
	}
	const spelledAPI = 3
	spelled := lists.Set(lists.Map(lists.Filter(AllRoutes(readings), Route.isSpelled), Route.Key))
	d.closed = len(spelled) >= spelledAPI
	if !d.closed {
		d.fromWording()
		d.fromTriggers(triggers)
		d.fromIntegrations()
		d.fromEntities()
		d.fromServices(triggers)
	} else if d.main != nil && d.main.titled && !d.spells(d.main) {
		d.fromMain()
	}
	d.complete()
	d.fromConventions()
}

// spells reports whether some spelled-out route ends at a resource.
func (d *design) spells(r *resource) bool {
	endsAtIt := func(route Route) bool { return route.Spelled && stem(route.Resource.Head()) == stem(r.noun.Head()) }
	return slices.ContainsFunc(AllRoutes(d.readings), endsAtIt)
}

// firstWith finds the first requirement that has a sign and may carry a route, or gives -1.
func (d *design) firstWith(sign english.List) int {
	return slices.IndexFunc(d.readings, func(r Reading) bool { return r.mayCarry() && sign.In(r.Words) })
}

// mayCarry reports whether a requirement can be the source of an implied route.
func (r Reading) mayCarry() bool {
	return r.Reason == "" || r.Reason == reasonRule || r.Reason == reasonNoResource
}

func (d *design) index(i int) {
	reading := d.readings[i]
	for _, route := range reading.Routes {
		d.note(route)
	}
	if !reading.mayCarry() {
		return
	}
	// A few candidates for each word keep the search linear.
	const candidates = 24
	enter := func(key string) {
		if known := d.speakers[key]; len(known) < candidates && !slices.Contains(known, i) {
			d.speakers[key] = append(known, i)
		}
	}
	enter(reading.GetId())
	enter("")
	for _, route := range reading.Routes {
		enter(stem(route.Resource.Head()))
	}
	for _, word := range reading.Words {
		enter(stem(word.Text))
	}
}

// stem is the same for both numbers of a regular noun.
func stem(word string) string { return strings.TrimRight(word, "seiy") }

// Purpose is the same for routes that do one thing, whatever their prefixes and modifiers.
func (r Route) Purpose() string {
	parts, item := segments(r.Path), ""
	for ; len(parts) > 0 && isParameter(parts[len(parts)-1]); item = "/{}" {
		parts = parts[:len(parts)-1]
	}
	method := strings.Replace(r.Method, http.MethodPut, http.MethodPatch, 1)
	return method + " " + stem(english.NameOf(english.Name(parts).Head()).Head()) + item
}

func (d *design) note(route Route) {
	d.purposes[route.Purpose()] = true
	segment := d.segmentOf(route)
	for _, own := range []string{segment, route.Resource.Plural().Kebab()} {
		if base, _, found := strings.Cut(route.Path+"/", "/"+own+"/"); found && (route.Spelled || d.collections[segment] == "") {
			d.collections[segment] = base + "/" + own
		}
	}
}

// segmentOf gives the path segment of a route's resource.
func (d *design) segmentOf(route Route) string {
	if r := d.find(route.Resource); r != nil {
		return r.noun.Plural().Kebab()
	}
	return route.Resource.Plural().Kebab()
}

// add gives a requirement an implied route, unless there is one with its purpose.
func (d *design) add(home int, route Route) {
	if home < 0 || !route.Spelled && d.purposes[route.Purpose()] || d.purposes[route.Key()] {
		return
	}
	if !route.Spelled {
		segment := d.segmentOf(route)
		if rest, found := strings.CutPrefix(route.Path, "/"+segment); found && d.collections[segment] != "" {
			route.Path = template(d.collections[segment] + rest)
		}
		route.Confidence = Medium
		route.Doubtful = route.Doubtful || d.readings[home].GetConfidence() == Low
	}
	route.Implied, d.purposes[route.Key()] = true, true
	d.note(route)
	reading := &d.readings[home]
	reading.Routes, reading.Reason = append(reading.Routes, route), ""
}

// homeFor finds the requirement that best accounts for a route, or gives -1.
func (d *design) homeFor(route Route, scenario *pb.Scenario) int {
	candidates := lists.FlatMap(scenario.GetRequirementIds(), func(id string) []int { return d.speakers[id] })
	if len(candidates) == 0 {
		candidates = d.speakers[stem(route.Resource.Head())]
		if r := d.find(route.Resource); r != nil {
			candidates = slices.Concat(d.speakers[stem(r.noun.Head())], candidates)
		}
	}
	if len(candidates) == 0 && route.Spelled {
		candidates = d.speakers[""]
	}
	home, best := -1, -1
	for _, i := range candidates {
		if fit := d.readings[i].fit(route); fit > best {
			home, best = i, fit
		}
	}
	return home
}

// fit rates how well a requirement accounts for a route.
func (r Reading) fit(route Route) int {
	same := func(other Route) bool { return other.Resource.Head() == route.Resource.Head() }
	switch {
	case r.hasRoute(func(other Route) bool { return same(other) && other.Method == route.Method }):
		return 5
	case !r.NamesOperation() && english.List("sign.keeping").In(r.Words.First(reach/2)):
		return 4
	case r.hasRoute(same):
		return 3
	case r.Words.Has("api", "endpoint", "endpoints"):
		return 2
	case len(r.Routes) == 0 && len(r.ErrorStatuses) == 0:
		return 1
	}
	return 0
}
