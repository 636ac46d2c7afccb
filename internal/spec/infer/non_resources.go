package infer

import (
	"maps"
	"slices"
)

// dropNonResources removes the routes of a long spec that act on no resource of it:
// on a part of an entity, or on a thing that the spec hardly mentions again.
func (c *catalog) dropNonResources(readings []Reading) {
	for i := range readings {
		reading := &readings[i]
		if len(reading.Routes) == 0 {
			continue
		}
		kept := madeAndRemoved(reading.Routes)
		lacksResource := func(route Route) bool {
			return c.lacksResource(route) && (!kept[route.Resource.Head()] || c.find(route.Resource) != nil)
		}
		reading.Routes = slices.DeleteFunc(reading.Routes, lacksResource)
		if len(reading.Routes) == 0 {
			reading.Reason = reasonNoResource
		}
	}
}

// madeAndRemoved gives the things that one requirement lets a caller both make and remove, which makes them resources.
func madeAndRemoved(routes []Route) map[string]bool {
	made, removed := map[string]bool{}, map[string]bool{}
	for _, route := range routes {
		thing := route.Resource.Head()
		made[thing], removed[thing] = made[thing] || route.Kind == Create && !route.unasked, removed[thing] || route.Kind == Remove
	}
	maps.DeleteFunc(made, func(thing string, _ bool) bool { return !removed[thing] })
	return made
}

func (c *catalog) lacksResource(route Route) bool {
	if route.Spelled || route.Kind.IsAuth() || route.Path == "/health" {
		return false
	}
	if route.Kind == Change && route.Resource.Head() == "password" && !route.unasked {
		return false
	}
	if r := c.find(route.Resource); r != nil {
		return r.part || route.unasked && (route.Kind == Change || r.isInternal())
	}
	if route.Kind == Create && !route.unasked && len(route.Parameters()) > 0 {
		return false // What a caller adds to an entity, as a photo to a recipe.
	}
	recurrences := 4
	if len(c.all) == 0 {
		recurrences = 2
	}
	return c.plurals[stem(route.Resource.Head())] < recurrences
}
