package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/rank"
)

// The probabilities that decide where a candidate goes.
const (
	confident = 0.6
	// confidentIfStated is lower, since it costs a user more to be asked about what the spec says outright.
	confidentIfStated = 0.4
	worthAsking       = 0.25
	// A spec gets its likeliest candidates until it has fewest operations: those worth asking about, or worth trying if it speaks of the web.
	worthTrying, fewest = 0.1, 2
)

// directness says how far a spec can be taken at its word.
type directness int

const (
	// wordy has its stated operations ranked like all others. Half of them are not what its designers built.
	wordy directness = iota
	// direct states an operation in a good share of its requirements, and gets them all.
	direct
	// plain is short too, and gets nothing else.
	plain
)

func directnessOf(readings []Reading) directness {
	const few, short = 8, 15
	read := lists.Count(readings, func(r Reading) bool { return r.Standing() != Unread })
	stating := lists.Count(readings, Reading.NamesOperation)
	switch {
	case read < few, read < short && 2*stating >= read:
		return plain
	case 5*stating >= 2*read:
		return direct
	}
	return wordy
}

// choose puts the confident candidates among the routes of their requirements, and the doubtful ones among their questions.
func choose(readings []Reading, passages []passage, candidates []Candidate, model rank.Model, how directness) {
	for i := range candidates {
		candidates[i].Probability = candidates[i].probability(model)
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int { return cmp.Compare(b.Probability, a.Probability) })
	taken := lists.Set(lists.Map(lists.Filter(AllRoutes(readings), Route.isSpelled), Route.Purpose))
	for _, route := range AllRoutes(readings) {
		if route.outright || how == direct {
			taken[route.Purpose()] = true
		}
	}
	least := worthAsking
	if slices.ContainsFunc(passages, func(p passage) bool { return english.List("sign.web").In(p.words) }) {
		least = worthTrying
	}
	paths, probabilities := collectionPaths(AllRoutes(readings)), map[string]float64{}
	for _, c := range candidates {
		purpose := c.Purpose()
		probabilities[purpose] = c.Probability
		if c.Probability >= confident || c.isStated && c.Probability >= confidentIfStated || len(taken) < fewest && c.Probability >= least {
			taken[purpose] = true
		}
		if reading := &readings[c.home]; !c.isStated && (taken[purpose] || c.Probability >= worthAsking) {
			route := paths.place(c.Route)
			route.Implied, route.Doubtful, route.Confidence = true, true, Medium
			reading.Routes, reading.Reason = append(reading.Routes, route), ""
		}
	}
	leaveQuestions(readings, taken, probabilities, how)
}

// leaveQuestions moves the routes whose purpose was not taken among the questions.
func leaveQuestions(readings []Reading, taken map[string]bool, probabilities map[string]float64, how directness) {
	for i := range readings {
		reading := &readings[i]
		all := reading.Routes
		reading.Routes = nil
		for _, route := range all {
			route.Probability = probabilities[route.Purpose()]
			route.Doubtful = route.Doubtful || how == wordy && !route.Spelled
			if taken[route.Purpose()] {
				reading.Routes = append(reading.Routes, route)
			} else {
				reading.Questions = append(reading.Questions, route)
			}
		}
	}
}

// collections has the path that a spec's own routes give each collection, by the stem of its last segment.
type collections map[string]string

func collectionPaths(routes []Route) collections {
	paths := collections{}
	for _, route := range routes {
		own := route.Resource.Plural().Kebab()
		key := stem(route.Resource.Head())
		if base, _, found := strings.Cut(route.Path+"/", "/"+own+"/"); found && (route.Spelled || paths[key] == "") {
			paths[key] = base + "/" + own
		}
	}
	return paths
}

// place moves a route beside the others of its resource.
func (paths collections) place(route Route) Route {
	first, _, _ := strings.Cut(route.Path[1:], "/")
	if known := paths[stem(route.Resource.Head())]; known != "" && strings.HasSuffix(first, route.Resource.Plural().Head()) {
		route.Path = template(known + route.Path[1+len(first):])
	}
	return route
}

// SettleQuestions drops the questions that a route answers. A requirement that is left with questions alone is unread.
func SettleQuestions(readings []Reading) {
	answered := lists.Set(lists.Map(AllRoutes(readings), Route.Purpose))
	for i := range readings {
		reading := &readings[i]
		reading.Questions = slices.DeleteFunc(reading.Questions, func(route Route) bool { return route.Implied && answered[route.Purpose()] })
		switch {
		case len(reading.Routes) > 0:
		case len(reading.Questions) > 0:
			reading.Reason = reasonQuestion
		default:
			reading.Reason = cmp.Or(reading.Reason, reasonRule)
		}
	}
}
