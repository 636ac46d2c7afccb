package infer

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const reasonPinned = "domain rule: a pin says so"

// applyPins puts what pins settle in place of what was inferred.
func applyPins(readings []Reading) {
	for i := range readings {
		pin := readings[i].GetPin()
		if pin != nil {
			readings[i].UnreadRoute = ""
		}
		switch {
		case pin.GetKind() == pb.RequirementKind_REQUIREMENT_KIND_RULE:
			readings[i].Routes, readings[i].Reason = nil, reasonPinned
		case len(pin.GetOperations()) > 0:
			readings[i].Routes, readings[i].Reason = pinnedRoutes(pin), ""
		case pin != nil && len(readings[i].Routes) == 0:
			readings[i].Routes, readings[i].Reason = []Route{anyRoute(readings[i])}, ""
		}
	}
}

func pinnedRoutes(pin *pb.Pin) (routes []Route) {
	for _, operation := range pin.GetOperations() {
		route := spelledRoute(operation.GetMethod(), operation.GetPath())
		route.Path, route.OperationID, route.Pinned = operation.GetPath(), operation.GetOperationId(), true
		if route.Confidence, route.Doubtful = High, false; pin.GetModel() != "" {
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
