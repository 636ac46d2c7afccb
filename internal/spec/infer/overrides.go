package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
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

// unify gives one operation one route: a spelled-out one in place of an inferred one like it, and a nested one in place of a bare one.
func unify(readings []Reading) {
	// The first route of each likeness counts, and the first path of each shape, whose parameters' names the others take.
	written, nested, paths := map[string]Route{}, map[string]Route{}, map[string]string{}
	for _, route := range slices.Backward(AllRoutes(readings)) {
		if route.Spelled {
			written[likeness(route)], paths[Shape(route.Path)] = route, route.Path
		} else if isNested(route) {
			nested[likeness(route)] = route
		}
	}
	standIn := func(route Route) Route {
		if like, ok := written[likeness(route)]; ok && !route.Spelled && sameResource(route, like) {
			like.Implied, like.Pinned, like.OperationID = route.Implied, false, ""
			route = like
		} else if like, ok := nested[likeness(route)]; ok && !route.Spelled && !isNested(route) && strings.HasSuffix(like.Path, route.Path) {
			route.Path, route.Name = like.Path, like.Name
		}
		if shape := Shape(route.Path); !route.Pinned {
			paths[shape] = cmp.Or(paths[shape], route.Path)
			route.Path = paths[shape]
		}
		return route
	}
	for i := range readings {
		readings[i].Routes = lists.DistinctBy(lists.Map(readings[i].Routes, standIn), Route.Key)
	}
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
