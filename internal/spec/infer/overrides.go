package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const reasonPinned = "domain rule: a pin says so"

// applyPins puts what pins settle in place of what was inferred.
func applyPins(readings []Reading) {
	for i := range readings {
		reading := &readings[i]
		pin := reading.GetPin()
		if pin != nil {
			reading.UnreadRoute = ""
			if len(reading.Routes) == 0 {
				reading.Routes = reading.Questions
			}
			reading.Questions = nil
		}
		switch {
		case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_RULE:
			reading.Routes, reading.Reason = nil, reasonPinned
		case len(pin.GetOperations()) > 0:
			reading.Routes, reading.Reason = pinnedRoutes(pin), ""
		case pin != nil && len(reading.Routes) == 0:
			reading.Routes, reading.Reason = []Route{anyRoute(*reading)}, ""
		}
	}
}

func pinnedRoutes(pin *pb.Pin) (routes []Route) {
	for _, operation := range pin.GetOperations() {
		route := SpelledRoute(operation.GetMethod(), operation.GetPath())
		route.Path, route.OperationID, route.Pinned = operation.GetPath(), operation.GetOperationId(), true
		if pin.GetModel() != "" {
			route.Confidence = Medium
		}
		routes = append(routes, route)
	}
	return routes
}

// anyRoute guesses for a requirement that is pinned as an endpoint, where the rules find no operation.
func anyRoute(reading Reading) Route {
	on := target{resource: english.NameOf(reading.GetId())}
	if len(reading.Entities) > 0 {
		on.resource = EntityName(reading.Entities[0])
	}
	route := routeFor("", "", on)
	route.Doubtful = true
	return route
}

// unifier gives one operation one route.
type unifier struct {
	// spelled and nested hold the first such route of each likeness.
	spelled, nested map[string]Route
	// paths holds the first path of each shape, whose parameters' names the others take.
	paths map[string]string
}

func unify(readings []Reading) {
	u := unifier{map[string]Route{}, map[string]Route{}, map[string]string{}}
	for _, route := range AllRoutes(readings) {
		u.learn(route)
	}
	for i := range readings {
		var routes []Route
		seen := map[string]bool{}
		for _, route := range readings[i].Routes {
			route = u.standIn(route)
			if !seen[route.Key()] {
				seen[route.Key()], routes = true, append(routes, route)
			}
		}
		readings[i].Routes = routes
	}
}

func (u unifier) learn(route Route) {
	models := u.nested
	if route.Spelled {
		models = u.spelled
		u.paths[Shape(route.Path)] = cmp.Or(u.paths[Shape(route.Path)], route.Path)
	}
	if _, seen := models[likeness(route)]; !seen && (route.Spelled || isNested(route)) {
		models[likeness(route)] = route
	}
}

// standIn puts a spelled-out route in place of an inferred one like it, and a nested one in place of a bare one.
func (u unifier) standIn(route Route) Route {
	if route.Pinned {
		return route
	}
	if like, ok := u.spelled[likeness(route)]; ok && !route.Spelled && sameResource(route, like) {
		like.Implied, like.Pinned, like.OperationID = route.Implied, false, ""
		route = like
	} else if like, ok := u.nested[likeness(route)]; ok && !route.Spelled && !isNested(route) && strings.HasSuffix(like.Path, route.Path) {
		route.Path, route.Name = like.Path, like.Name
	}
	shape := Shape(route.Path)
	u.paths[shape] = cmp.Or(u.paths[shape], route.Path)
	route.Path = u.paths[shape]
	return route
}

func isNested(route Route) bool { return strings.Contains(route.Path, "}/") }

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

// likeness is the same for routes that do the same thing under different prefixes.
func likeness(route Route) string { return route.Purpose() + " " + route.Resource.Head() }

// sameResource tells "access token" and "token" from "line item" and "menu item".
func sameResource(a, b Route) bool {
	shorter := min(len(a.Resource), len(b.Resource))
	return slices.Equal(a.Resource.Last(shorter), b.Resource.Last(shorter))
}
