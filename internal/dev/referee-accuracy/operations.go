package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer"
)

const bands = 5

// score sums up how well readings agree with what was published.
type score struct {
	specs, owners         int
	precision, recall, f1 float64
	// ranked counts the routes and questions in each band of probability, and right those of them that were published.
	ranked, right [bands]int
}

// crossValidate reads each owner's specs with weights that were fitted to the others'.
func crossValidate(examples []example) (*score, error) {
	owners := slices.Sorted(maps.Keys(lists.Set(lists.Map(examples, func(e example) string { return e.owner }))))
	result := &score{owners: len(owners)}
	for _, owner := range owners {
		model, err := fit(lists.Filter(examples, func(e example) bool { return e.owner != owner }))
		if err != nil {
			return nil, err
		}
		for _, e := range lists.Filter(examples, func(e example) bool { return e.owner == owner }) {
			result.add(infer.ReadBy(model, e.source), e.published)
		}
	}
	return result, nil
}

func (s *score) add(readings []infer.Reading, published purposes) {
	generated, hits := purposesOf(infer.AllRoutes(readings)), 0.0
	for purpose, count := range generated {
		hits += float64(min(count, published[purpose]))
	}
	s.specs++
	s.precision += hits / max(generated.total(), 1)
	s.recall += hits / published.total()
	s.f1 += 2 * hits / (generated.total() + published.total())
	seen := map[string]bool{}
	for _, route := range lists.FlatMap(readings, func(r infer.Reading) []infer.Route { return slices.Concat(r.Routes, r.Questions) }) {
		if band := min(int(route.Probability*bands), bands-1); route.Probability > 0 && !seen[route.Purpose()] {
			seen[route.Purpose()] = true
			s.ranked[band]++
			s.right[band] += min(published[route.Purpose()], 1)
		}
	}
}

func (p purposes) total() (total float64) {
	for _, count := range p {
		total += float64(count)
	}
	return total
}

func (s *score) String() string {
	specs := float64(s.specs)
	var out strings.Builder
	fmt.Fprintf(&out, "%d specs, each of %d owners left out in turn: precision %.2f, recall %.2f, F1 %.2f\n",
		s.specs, s.owners, s.precision/specs, s.recall/specs, s.f1/specs)
	for band := range bands {
		fmt.Fprintf(&out, "probability %.1f to %.1f: %d of %d were published\n",
			float64(band)/bands, float64(band+1)/bands, s.right[band], s.ranked[band])
	}
	return out.String()
}
