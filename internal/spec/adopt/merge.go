package adopt

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer"
)

// IsWholeAPI reports whether there are enough routes to take them for all that the feature has.
func (f *Found) IsWholeAPI() bool {
	const enough = 3
	return len(f.Routes) >= enough
}

// Merge gives the readings with the routes that were found in place of those that were inferred. A route that is not
// the spec's moves to Omitted. The siblings are the other specs that share the files.
func (f *Found) Merge(src *pb.Source, readings []infer.Reading, siblings []*pb.Source) []infer.Reading {
	if len(f.Routes) == 0 {
		return readings
	}
	f.takeSpelling(readings)
	links := newLinker(src, readings).link(f.Routes)
	links = f.keepOwn(readings, links, siblings)
	merged := slices.Clone(readings)
	for i := range merged {
		merged[i].Routes, merged[i].Questions = nil, f.unanswered(readings[i].Questions)
		if len(readings[i].Questions) > 0 {
			merged[i].Reason = ""
		}
		for _, route := range readings[i].Routes {
			f.settle(&merged[i], route)
		}
	}
	f.attach(merged, links)
	f.loosenImplied(readings, merged)
	return merged
}

// takeSpelling has a route that a person pinned, or that the spec writes more fully, written in that way.
func (f *Found) takeSpelling(readings []infer.Reading) {
	for _, reading := range readings {
		for _, own := range reading.Routes {
			if same := f.sameAsSpelled(own); same != nil && (isPersons(reading, own) || len(split(own.Path)) > len(split(same.Path))) {
				same.Path, same.described.Path = own.Path, own.Path
			}
		}
	}
}

func isPersons(reading infer.Reading, route infer.Route) bool {
	return route.Pinned && reading.GetPin().GetModel() == ""
}

// sameAs gives the route that differs from another at most in a prefix, sample values and the names of parameters, or nil.
func (f *Found) sameAs(other infer.Route) (same *Route) {
	m, best := &mention{address: readAddress(other.Path), isTitle: true}, 0
	for _, r := range f.Routes {
		if r.Method != other.Method {
			continue
		}
		if score := fit(m, split(r.Path)); score > best {
			same, best = r, score
		}
	}
	return same
}

// sameAsSpelled spares an inferred route the search, since its path says nothing.
func (f *Found) sameAsSpelled(other infer.Route) *Route {
	if !other.Spelled {
		return nil
	}
	return f.sameAs(other)
}

func (f *Found) withPurpose(other infer.Route) []*Route {
	if f.byPurpose == nil {
		f.byPurpose = map[string][]*Route{}
		for _, r := range f.Routes {
			f.byPurpose[r.Purpose()] = append(f.byPurpose[r.Purpose()], r)
		}
	}
	return f.byPurpose[other.Purpose()]
}

func (f *Found) unanswered(questions []infer.Route) []infer.Route {
	return lists.Filter(questions, func(question infer.Route) bool { return f.withPurpose(question) == nil })
}

// keepOwn omits the routes that a spec does not offer, and gives the links of the rest.
func (f *Found) keepOwn(readings []infer.Reading, links []link, siblings []*pb.Source) (kept []link) {
	isOwnLocal := isLocal(readings)
	isServed := func(l link) bool { return len(l.served) > 0 }
	claimed := make([]bool, len(f.Routes))
	for _, sibling := range siblings {
		if theirs := infer.ReadRequirements(sibling); !isLocal(theirs) {
			for i, l := range newLinker(sibling, theirs).link(f.Routes) {
				claimed[i] = claimed[i] || isServed(l) || l.likeness > links[i].likeness || isOwnLocal
			}
		}
	}
	isClient := isOwnLocal && !slices.ContainsFunc(f.Routes, func(r *Route) bool { return r.isDefined })
	all := f.Routes
	f.Routes = nil
	for i, route := range all {
		switch {
		case links[i].nearest < 0:
			f.omit(route, homeless)
		case isClient:
			f.omit(route, ofClient)
		case claimed[i] && !isServed(links[i]):
			f.omit(route, ofSibling)
		default:
			f.Routes, kept = append(f.Routes, route), append(kept, links[i])
		}
	}
	return kept
}

func isLocal(readings []infer.Reading) bool {
	return slices.ContainsFunc(readings, func(r infer.Reading) bool { return strings.Contains(r.Reason, "no HTTP interface") })
}

// settle keeps one of a requirement's routes, replaces it, or makes it a question.
func (f *Found) settle(reading *infer.Reading, route infer.Route) {
	same, alike := f.sameAsSpelled(route), f.withPurpose(route)
	switch {
	case isPersons(*reading, route):
		reading.Routes = append(reading.Routes, route)
	case route.Pinned && same == nil && len(alike) == 1:
		addRoute(reading, alike[0], route)
	case same != nil:
		addRoute(reading, same, route)
	case route.Spelled:
		reading.Routes = append(reading.Routes, route)
	case reading.GetPin() != nil && len(alike) > 0:
		addRoute(reading, alike[0], route)
	case len(alike) > 0: // The linker has given it to the requirements that it fits.
	case f.IsWholeAPI() && reading.GetPin() == nil:
		reading.Questions = append(reading.Questions, route)
	default:
		reading.Routes = append(reading.Routes, route)
	}
}

// addRoute gives a requirement a route, with what the spec says of the one that it replaces.
func addRoute(reading *infer.Reading, r *Route, replaced infer.Route) {
	if slices.ContainsFunc(reading.Routes, func(own infer.Route) bool { return own.Key() == r.Key() }) {
		return
	}
	route := r.Route
	route.Implied, route.Query = replaced.Implied, slices.Concat(replaced.Query, r.Query)
	if route.OperationID == "" {
		route.OperationID = replaced.OperationID
	}
	reading.Routes, reading.Reason = append(reading.Routes, route), ""
}

// attach gives each route to the requirements that it serves, or else notes the nearest.
func (f *Found) attach(readings []infer.Reading, links []link) {
	for i, route := range f.Routes {
		for _, at := range links[i].served {
			addRoute(&readings[at], route, infer.Route{})
		}
	}
	taken := lists.Set(lists.Map(infer.AllRoutes(readings), infer.Route.Key))
	for i, route := range f.Routes {
		if !taken[route.Key()] && links[i].nearest >= 0 {
			route.Nearest = readings[links[i].nearest].Requirement
		}
	}
}

// loosenImplied frees a requirement of the routes that merely came with a guess that is now a question.
// Alone, they would pass for what it states. One that a scenario spells out stays in the contract.
func (f *Found) loosenImplied(before, merged []infer.Reading) {
	var loose []*Route
	for i := range merged {
		reading := &merged[i]
		suits := func(route infer.Route) bool { return !contradicts(before[i], route) }
		if len(reading.Routes) == 0 || reading.GetPin() != nil || slices.ContainsFunc(reading.Routes, suits) {
			continue
		}
		for _, route := range reading.Routes {
			if route.Spelled {
				loose = append(loose, &Route{Route: route, At: reading.GetLocation(), Nearest: reading.Requirement})
			} else {
				reading.Questions = append(reading.Questions, route)
			}
		}
		reading.Routes = nil
	}
	infer.SettleQuestions(merged)
	taken := lists.Set(lists.Map(infer.AllRoutes(merged), infer.Route.Key))
	for _, route := range lists.Filter(loose, func(r *Route) bool { return !taken[r.Key()] }) {
		if same := f.sameAs(route.Route); same != nil {
			same.Nearest = route.Nearest
		} else {
			f.Routes = append(f.Routes, route)
		}
	}
}

// ShareParameterNames writes each path in one way, as OpenAPI demands. A pin's names come first, and then those of the files.
func (f *Found) ShareParameterNames(readings []infer.Reading) {
	paths := map[string]string{}
	share := func(route *infer.Route) {
		shape := infer.Shape(route.Path)
		if paths[shape] == "" {
			paths[shape] = route.Path
		}
		route.Path = paths[shape]
	}
	for _, route := range lists.Filter(infer.AllRoutes(readings), func(route infer.Route) bool { return route.Pinned }) {
		share(&route)
	}
	for _, route := range f.Routes {
		share(&route.Route)
	}
	for _, reading := range readings {
		for i := range reading.Routes {
			share(&reading.Routes[i])
		}
	}
}
