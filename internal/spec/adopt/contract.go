package adopt

import (
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer"
)

// Gap is something that a person's contract lacks.
type Gap struct {
	// Requirement is nil for a route that another file spells out.
	Requirement *pb.Requirement
	Route       infer.Route
	At          *pb.Location
}

// Link gives the readings with the operations of a person's contract as their only routes, and what the contract lacks.
// The pages are what the feature's other files spell out. They also say which requirements an operation serves.
func (f *Found) Link(src *pb.Source, readings []infer.Reading, pages *Found) (linked []infer.Reading, gaps []Gap) {
	for _, route := range pages.Routes {
		if same := f.covering(route.Route); same != nil {
			same.citations = append(same.citations, route.citations...)
		} else {
			gaps = append(gaps, Gap{Route: route.Route, At: route.At})
		}
	}
	linked = slices.Clone(readings)
	for i, reading := range readings {
		linked[i].Routes, linked[i].Questions = nil, nil
		for _, route := range reading.Routes {
			if !route.Spelled {
				continue
			}
			if same := f.covering(route); same != nil {
				addRoute(&linked[i], same, infer.Route{})
			} else if !route.Pinned || isPersons(reading, route) {
				gaps = append(gaps, Gap{reading.Requirement, route, reading.GetLocation()})
			}
		}
	}
	f.attach(linked, newLinker(src, readings).link(f.Routes))
	for i, reading := range readings {
		isStated := func(route infer.Route) bool { return !route.Implied }
		stated := lists.Filter(reading.Routes, isStated)
		switch {
		case len(linked[i].Routes) > 0:
		case len(stated) > 0:
			linked[i].Reason = "the contract has no operation for it"
			if !slices.ContainsFunc(gaps, func(gap Gap) bool { return gap.Requirement == reading.Requirement }) {
				gaps = append(gaps, Gap{reading.Requirement, stated[0], reading.GetLocation()})
			}
		default:
			if linked[i].Questions = f.unanswered(lists.Filter(reading.Questions, isStated)); len(reading.Questions) > 0 {
				linked[i].Reason = ""
			}
		}
	}
	infer.SettleQuestions(linked)
	return linked, gaps
}

// covering gives the operation that a route is. A contract's paths may start below a base of any name, and a route may hold samples.
func (f *Found) covering(route infer.Route) *Route {
	if same := f.sameAs(route); same != nil {
		return same
	}
	segments := readAddress(route.Path).segments
	for start := 0; start < len(segments) && !isParameter(segments[start]); start++ {
		m := &mention{address: address{segments: segments[start:]}, form: called, isTitle: true}
		if start > 0 {
			m.form = stated
		}
		if same := lists.Find(f.Routes, func(r *Route) bool { return r.Method == route.Method && fit(m, split(r.Path)) > 0 }); same != nil {
			return same
		}
	}
	return nil
}
