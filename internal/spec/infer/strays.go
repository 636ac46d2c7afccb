package infer

import "slices"

// dropStrays removes the routes of a long spec that act on no resource of it:
// on a part of an entity, or on a thing that the spec hardly mentions again.
func (c *catalog) dropStrays(readings []Reading) {
	for i := range readings {
		reading := &readings[i]
		if len(reading.Routes) == 0 {
			continue
		}
		kept := lifeCycles(reading.Routes)
		isStray := func(route Route) bool {
			return c.isStray(route) && (!kept[route.Resource.Head()] || c.find(route.Resource) != nil)
		}
		if reading.Routes = slices.DeleteFunc(reading.Routes, isStray); len(reading.Routes) == 0 {
			reading.Reason = reasonStray
		}
	}
}

// lifeCycles gives the things that one requirement lets a caller both make and remove, which makes them resources.
func lifeCycles(routes []Route) map[string]bool {
	made, both := map[string]bool{}, map[string]bool{}
	for _, route := range routes {
		made[route.Resource.Head()] = made[route.Resource.Head()] || route.Kind == Create && !route.unasked
	}
	for _, route := range routes {
		both[route.Resource.Head()] = both[route.Resource.Head()] || route.Kind == Remove && made[route.Resource.Head()]
	}
	return both
}

func (c *catalog) isStray(route Route) bool {
	if route.Spelled || route.Kind == SignIn || route.Kind == SignOut || route.Kind == SignUp || route.Path == "/health" {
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
