package routing

import (
	"slices"
	"testing"
)

// patternsOf gives every pattern of up to three of the segments.
func patternsOf(segments ...string) []Pattern {
	all := []Pattern{nil}
	for i := 0; len(all[i]) < 3; i++ {
		for _, segment := range segments {
			all = append(all, append(slices.Clone(all[i]), segment))
		}
	}
	return all
}

func TestTheIndexMissesNoRoute(t *testing.T) {
	paths := patternsOf("a", "b", AnySegment)
	var routes []*Route
	for _, path := range paths {
		for _, floating := range []bool{false, true} {
			routes = append(routes, &Route{Path: path, floating: floating}, &Route{Path: append(slices.Clone(path), anyRest), floating: floating})
		}
	}
	table := NewTable(routes)
	for _, path := range paths {
		for _, how := range [][2]bool{{false, false}, {false, true}, {true, false}, {true, true}} {
			found := table.candidates(path, how[0], how[1])
			for _, r := range routes {
				if r.takes(path, how[0], how[1]) && !slices.Contains(found, r) {
					t.Errorf("%s (floating, loosely: %v) misses %+v", path, how, r)
				}
			}
		}
	}
}
