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
		if reading.Routes = slices.DeleteFunc(reading.Routes, c.isStray); len(reading.Routes) == 0 {
			reading.Reason = reasonStray
		}
	}
}

func (c *catalog) isStray(route Route) bool {
	if route.Spelled || route.Kind == SignIn || route.Kind == SignOut || route.Kind == SignUp || route.Path == "/health" {
		return false
	}
	if r := c.find(route.Resource); r != nil {
		return r.part || route.unasked && (route.Kind == Change || r.isInternal())
	}
	recurrences := 4
	if len(c.all) == 0 {
		recurrences = 2
	}
	return c.plurals[stem(route.Resource.Head())] < recurrences
}
