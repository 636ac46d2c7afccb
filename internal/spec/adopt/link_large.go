package adopt

import (
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
)

// mostPairs is how many pairs of a route and a requirement are compared by their words.
const mostPairs = 200_000

// linkLarge is link for a feature with too many pairs. It goes by ids and purposes alone.
func (l *linker) linkLarge(routes []*Route) []link {
	byPurpose, noScores := map[string][]int{}, make([]float64, len(l.readings))
	for at, reading := range l.readings {
		for _, own := range slices.Concat(reading.Routes, reading.Questions) {
			if !own.Implied && !own.Spelled {
				byPurpose[own.Purpose()] = append(byPurpose[own.Purpose()], at)
			}
		}
	}
	first := slices.IndexFunc(places(len(l.readings)), l.isInForce)
	return lists.Map(routes, func(route *Route) link {
		isFit := func(at int) bool { return l.isInForce(at) && l.mayServe(route, at) }
		served := l.annotated(route)
		if served == nil {
			served = slices.Concat(l.cited(route, isFit, noScores), lists.Filter(byPurpose[route.Purpose()], isFit))
		}
		return link{served: served, nearest: first}
	})
}
