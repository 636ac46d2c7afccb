package infer

import (
	"net/http"
	"slices"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// What is counted besides places.
const (
	anywhere   = "mentions"
	plural     = "plural"
	indefinite = "indefinite"
	stated     = "stated"
	unasked    = "unasked"
	spelled    = "spelled"
)

// How much a requirement has to do with a noun or an operation.
const (
	mentions = iota + 1
	mentionsMany
	offersIt
	statesAnother
	statesIt
)

// tally counts what a spec says of one noun, or of one operation.
type tally struct {
	counts map[string]int
	// home is the first of the requirements that fit it best, or -1.
	home, fit int
	// route is the operation, if it counts one, and noun the word of its resource.
	route Route
	noun  string
}

func (t *tally) note(what string, home, fit int) {
	t.counts[what]++
	if home >= 0 && fit > t.fit {
		t.home, t.fit = home, fit
	}
}

// survey has the tallies of a spec.
type survey struct {
	*catalog
	nouns, byPurpose map[string]*tally
	// operations is in the order of their first mention.
	operations []*tally
	// spelled counts the routes that the spec writes out.
	spelled int
}

func newSurvey(entities *catalog, readings []Reading, passages []passage) *survey {
	s := &survey{catalog: entities, nouns: map[string]*tally{}, byPurpose: map[string]*tally{}}
	for i, reading := range readings {
		for _, route := range reading.Routes {
			s.countStated(route, i)
		}
	}
	s.countCustoms(passages)
	for _, p := range passages {
		for i, word := range p.words {
			if len(word.Text) > 2 && english.IsContent(word.Text) && !isQualifier(word.Text) {
				s.countNoun(p, i)
			}
		}
	}
	return s
}

func (s *survey) noun(word string) *tally {
	if s.nouns[word] == nil {
		s.nouns[word] = &tally{counts: map[string]int{}, home: -1}
	}
	return s.nouns[word]
}

// operation gives the tally of what a route does. The first route of a purpose stands for all.
func (s *survey) operation(route Route, noun string) *tally {
	purpose := route.Purpose()
	if s.byPurpose[purpose] == nil {
		s.byPurpose[purpose] = &tally{counts: map[string]int{}, home: -1, route: route, noun: noun}
		s.operations = append(s.operations, s.byPurpose[purpose])
	}
	return s.byPurpose[purpose]
}

func (s *survey) countStated(route Route, home int) {
	noun, how := english.Singular(route.Resource.Head()), stated
	if route.Kind.IsAuth() || route.Path == healthPath {
		noun = ""
	} else if r := s.find(route.Resource); r != nil {
		noun = r.noun.Head()
	}
	if route.Spelled {
		how = spelled
		s.spelled++
	} else if route.unasked {
		how = unasked
	}
	s.operation(route, noun).note(how, home, statesIt)
	s.noun(noun).note(how, home, statesAnother)
}

const healthPath = "/health"

// customs are the routes that every service spells alike, each with the words that hint at it.
var customs = []struct {
	method, path string
	sign         english.List
	needsSignIn  bool
}{
	{http.MethodGet, healthPath, "sign.health", false},
	{http.MethodGet, "/ready", "sign.readiness", false},
	{http.MethodGet, "/metrics", "sign.metrics", false},
	{http.MethodPost, "/auth/login", "sign.sign-in", true},
	{http.MethodPost, "/auth/logout", "sign.sign-in", true},
	{http.MethodPost, "/auth/refresh", "sign.refresh", true},
	{http.MethodPost, "/auth/register", "sign.sign-up", true},
}

func (s *survey) countCustoms(passages []passage) {
	signsIn := slices.ContainsFunc(passages, func(p passage) bool { return p.home >= 0 && english.List("sign.sign-in").In(p.words) })
	for _, p := range passages {
		for _, custom := range customs {
			if (signsIn || !custom.needsSignIn) && custom.sign.In(p.words) {
				s.operation(customaryRoute(custom.method, custom.path), "").note(p.place, p.home, mentions)
			}
		}
	}
}

func customaryRoute(method, path string) Route {
	route := SpelledRoute(method, path)
	route.Spelled = false
	return route
}

func (s *survey) countNoun(p passage, i int) {
	word := english.NameOf(p.words[i].Raw).Head() // WorkOrder is an order.
	if word == "" {
		return
	}
	head := english.Singular(word)
	noun, fit := s.noun(head), mentions
	if p.place == inOffer {
		fit = offersIt
	}
	if word != head {
		fit = max(fit, mentionsMany)
		noun.counts[plural]++
	} else if endsPhrase(p.words, i) && p.words[max(i-2, 0):i].Has("a", "an", "each") {
		noun.counts[indefinite]++
	}
	noun.counts[anywhere]++
	if p.isUnclear {
		noun.note(p.place, -1, 0)
	} else {
		noun.note(p.place, p.home, fit)
	}
	for _, verb := range verbsOn(p.words, i) {
		noun.counts[string(kindOf(verb).firm())]++
		on := s.targetFor(head)
		on.many = word != head
		for _, route := range routesOfVerb(verb, on) {
			s.operation(route, head).note(p.place, p.home, fit)
		}
	}
}

// targetFor gives the resource that a word stands for: the key entity that ends in it, or else itself.
func (s *survey) targetFor(word string) target {
	on := target{resource: english.Name{word}}
	if r := s.byLastWord[word]; r != nil {
		on = target{resource: r.name, noun: r.noun}
	}
	if english.List("plural-singleton").Has(word) {
		return target{resource: on.resource.Plural(), noun: on.called().Plural(), singleton: true}
	}
	return on
}

func routesOfVerb(verb english.Verb, on target) []Route {
	switch kind := kindOf(verb); {
	case kind == manage:
		return managing(on)
	case kind.IsAuth():
		return nil
	case verb.Base == "search":
		on.many = true
		route := routeFor(verb.Base, kind, on)
		route.Path += "/search"
		return []Route{route}
	default:
		return []Route{routeFor(verb.Base, kind, on)}
	}
}
