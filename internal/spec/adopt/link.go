package adopt

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// link names requirements by their places among the readings.
type link struct {
	served []int
	// nearest is the one with the most in common, or -1 if the spec has none.
	nearest  int
	likeness float64
}

// linker finds the requirements that routes serve.
type linker struct {
	readings  []infer.Reading
	words     *wordSpace
	index     ids.Index
	byKey     map[string][]int
	isEnglish []bool
	// stories holds the words of each story, by the key of its id.
	stories map[string]string
}

var (
	storyTag = lazy.Regexp(`\bUS-?\d+\b`)
	// citedWhole is Kiro's "Requirements: 2, 3", which stand for all their criteria.
	citedWhole = lazy.Regexp(`(?im)^[\W_]*requirements?[_ ]*: *(\d+(?:, *\d+)*)[\W_]*$`)
)

func newLinker(src *pb.Source, readings []infer.Reading) *linker {
	l := &linker{readings: readings, byKey: map[string][]int{}, stories: map[string]string{}}
	for i, reading := range readings {
		l.isEnglish = append(l.isEnglish, reading.Words.IsEnglish())
		key := l.index.Add(reading.GetId())
		l.byKey[key] = append(l.byKey[key], i)
		if whole, _, isPart := strings.Cut(reading.GetId(), "."); isPart {
			l.byKey[ids.Key(whole)] = append(l.byKey[ids.Key(whole)], i)
		}
	}
	for _, scenario := range src.GetScenarios() {
		l.stories[ids.Key(scenario.GetStoryId())] = scenario.GetStoryTitle()
	}
	l.words = newWordSpace(lists.Map(readings, termsOfRequirement))
	return l
}

// link gives a link for each route.
func (l *linker) link(routes []*Route) []link {
	if len(routes)*len(l.readings) > mostPairs {
		return l.linkLarge(routes)
	}
	links := make([]link, len(routes))
	sure, leading := l.byWording(routes)
	inForce := lists.Filter(places(len(l.readings)), l.isInForce)
	scores, alike := make([][]float64, len(routes)), make([][]int, len(l.readings))
	for i, route := range routes {
		scores[i] = l.score(route, leading[i])
		fitting := lists.Filter(inForce, func(at int) bool { return l.mayServe(route, at) })
		isFit := func(at int) bool { _, is := slices.BinarySearch(fitting, at); return is }
		named := l.naming(route, fitting)
		if links[i].served = l.annotated(route); links[i].served == nil {
			links[i].served = slices.Concat(lists.Filter(sure[i], isFit), l.cited(route, isFit, scores[i]),
				lists.Filter(fitting, func(at int) bool { return asksFor(l.readings[at], route) }))
			for _, at := range named {
				alike[at] = append(alike[at], i)
			}
		}
		if len(links[i].served) == 0 {
			links[i].served = standingOut(named, scores[i], enoughForRoute)
		}
		links[i].nearest = -1
		for _, at := range likeliest(inForce, scores[i]) {
			links[i].nearest, links[i].likeness = at, scores[i][at]
		}
	}
	// A requirement that may ask for an operation, and has none yet, takes the route that is clearly most like it.
	isServed := lists.Set(lists.FlatMap(links, func(l link) []int { return l.served }))
	for at, reading := range l.readings {
		if !isServed[at] && (reading.NamesOperation() || reading.Standing() == infer.Unread) {
			for _, i := range standingOut(alike[at], lists.Map(scores, func(of []float64) float64 { return of[at] }), enoughForRequirement) {
				links[i].served = append(links[i].served, at)
			}
		}
	}
	return links
}

// The likeness from which words alone link a route that has no requirement, and a requirement that has no route.
const enoughForRoute, enoughForRequirement = 0.15, 0.2

// score gives the likeness of a route to each requirement.
func (l *linker) score(route *Route, leading []int) []float64 {
	const leadingGain = 1.3
	scores := l.words.compare(l.wordsOf(route))
	for _, at := range leading {
		scores[at] *= leadingGain
	}
	return scores
}

// naming keeps the requirements that have the last word of a route's path. A path is English, so one in another
// language must instead share several words with what is said of the route.
func (l *linker) naming(route *Route, among []int) []int {
	words := lists.Filter(split(route.Path), func(segment string) bool { return !isParameter(segment) && !isPrefix(segment) })
	having := lists.Set(lists.FlatMap(termsOf(english.NameOf(english.Name(words).Head()).String()),
		func(term string) []int { return l.words.having[term] }))
	const several = 3
	shared := map[int]int{}
	for _, term := range termsOf(route.described.Summary + " " + route.described.Description) {
		for _, at := range l.words.having[term] {
			shared[at]++
		}
	}
	return lists.Filter(among, func(at int) bool { return l.isEnglish[at] && having[at] || !l.isEnglish[at] && shared[at] >= several })
}

func places(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

func (l *linker) isInForce(at int) bool {
	return !l.readings[at].GetRepeatedId() && l.readings[at].Standing() != infer.OutOfScope
}

// mayServe leaves alone what a pin settles, and holds a link to the method check of validation.
func (l *linker) mayServe(route *Route, at int) bool {
	reading := l.readings[at]
	return reading.GetPin() == nil && !contradicts(reading, route.Route)
}

func contradicts(reading infer.Reading, route infer.Route) bool {
	isStated := func(own infer.Route) bool { return !own.Implied }
	reading.Routes, reading.Questions = lists.Filter(reading.Routes, isStated), lists.Filter(reading.Questions, isStated)
	_, does := reading.Contradicts(route.Method, route.Path)
	return does
}

// asksFor reports whether a requirement spells out a route, or one that was inferred from its own words has that purpose.
func asksFor(reading infer.Reading, route *Route) bool {
	return slices.ContainsFunc(slices.Concat(reading.Routes, reading.Questions), func(own infer.Route) bool {
		if own.Spelled {
			return own.Method == route.Method && fit(&mention{address: readAddress(own.Path), isTitle: true}, split(route.Path)) > 0
		}
		return !own.Implied && own.Purpose() == route.Purpose()
	})
}

// byWording gives, for each route, the requirements that are surely about it and those that may be.
func (l *linker) byWording(routes []*Route) (sure, leading [][]int) {
	sure, leading = make([][]int, len(routes)), make([][]int, len(routes))
	linker := relevance.New(lists.Map(routes, func(r *Route) relevance.Operation { return r.described }))
	for at, reading := range l.readings {
		found := linker.Link(relevance.Query{Text: reading.GetText(), Context: strings.Join(reading.GetDetails(), " ")})
		for _, i := range found.Sure {
			if found.Basis != relevance.Every { // A rule for all operations asks for none of them.
				sure[i] = append(sure[i], at)
			}
		}
		for _, i := range found.Leading {
			leading[i] = append(leading[i], at)
		}
	}
	return sure, leading
}

// annotated gives the requirements that a contract's operation names in x-fr-id.
func (l *linker) annotated(route *Route) []int {
	return lists.FlatMap(route.described.RequirementIDs, func(id string) []int { return l.byKey[ids.Key(id)] })
}

// cited gives the requirements whose ids stand by a route. Of those that its task cites, it takes the likeliest.
func (l *linker) cited(route *Route, isFit func(int) bool, scores []float64) (served []int) {
	const most = 4
	for _, c := range route.citations {
		var keys []string
		for line := range strings.SplitSeq(c.text, "\n") {
			keys = append(keys, lists.Map(l.index.Find(ids.Plain(line)), func(hit ids.Hit) string { return hit.Key })...)
		}
		for _, match := range citedWhole().FindAllStringSubmatch(c.text, -1) {
			keys = append(keys, lists.Map(strings.Split(match[1], ","), func(n string) string { return ids.Key("REQ-" + strings.TrimSpace(n)) })...)
		}
		named := lists.Filter(lists.FlatMap(keys, func(key string) []int { return l.byKey[key] }), isFit)
		if !c.isShared && len(named) <= most {
			served = append(served, named...)
		} else {
			served = append(served, likeliest(named, scores)...)
		}
	}
	return served
}
