package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Reading is what one requirement asks for.
type Reading struct {
	*pb.Requirement
	// Routes is empty for a domain rule and for text that could not be read.
	Routes []Route
	// Reason says why there is no route.
	Reason string
	// UnreadRoute is a route that it spells out with a method that OpenAPI 3.1 lacks.
	UnreadRoute string
	// ErrorStatuses are the 4xx and 5xx statuses that it states by number, in ascending order.
	ErrorStatuses []int
	// SuccessStatuses are the 2xx and 3xx statuses that it states.
	SuccessStatuses []int
	// Words is its statement and details.
	Words english.Words
	// Entities are the key entities that it mentions.
	Entities []*pb.Entity
}

// ReadRequirements gives a reading for each requirement, in order.
func ReadRequirements(src *pb.Source) []Reading {
	triggers := triggersOf(src)
	texts := lists.Map(src.GetRequirements(), func(r *pb.Requirement) english.Words { return english.Split(fullText(r)) })
	texts = append(texts, lists.Map(triggers, func(t trigger) english.Words { return t.words })...)
	entities := newCatalog(src, texts)
	readings := make([]Reading, len(src.GetRequirements()))
	for i, requirement := range src.GetRequirements() {
		readings[i] = readRequirement(requirement, texts[i], entities)
	}
	how := localityOf(src, readings, triggers)
	if how == notLocal {
		imply(readings, triggers, entities)
	}
	if how != surelyLocal {
		markUnclear(readings)
	}
	if how >= likelyLocal {
		dropRoutes(readings, how)
	}
	applyPins(readings)
	unify(readings)
	return readings
}

func fullText(requirement *pb.Requirement) string {
	return strings.Join(append([]string{requirement.GetText()}, requirement.GetDetails()...), " ; ")
}

func readRequirement(requirement *pb.Requirement, words english.Words, entities *catalog) Reading {
	reading := Reading{Requirement: requirement}
	switch {
	case requirement.GetRepeatedId():
		reading.Reason = reasonRepeated
		return reading
	case english.List("sign.out-of-scope").Titles(english.Split(requirement.GetSection())):
		reading.Reason = reasonScope
		return reading
	}
	reading.Words = words
	reading.Entities = entities.mentioned(reading.Words)
	for _, status := range statedStatuses(reading.Words) {
		if status >= http.StatusBadRequest {
			reading.ErrorStatuses = append(reading.ErrorStatuses, status)
		} else if status >= http.StatusOK {
			reading.SuccessStatuses = append(reading.SuccessStatuses, status)
		}
	}
	reading.Routes, reading.Reason = requirementRoutes(requirement.GetText(), fullText(requirement), entities)
	reading.UnreadRoute = routeWithOtherMethod(fullText(requirement))
	if reading.UnreadRoute != "" && !reading.hasRoute(Route.isSpelled) {
		reading.Routes, reading.Reason = nil, reasonMethod
	}
	for i := range reading.Routes {
		route := &reading.Routes[i]
		route.Doubtful = route.Doubtful || !route.Spelled && requirement.GetConfidence() == Low
	}
	return reading
}

func requirementRoutes(statement, whole string, entities *catalog) (routes []Route, reason string) {
	routes, passedOver := spelledRoutes(whole)
	words := english.Split(statement)
	switch {
	case len(routes) > 0:
		return routes, ""
	case passedOver:
		return nil, reasonForeign
	case !words.IsEnglish():
		return nil, reasonLanguage
	}
	for _, sentence := range words.WithoutAsides().Sentences() {
		found, why := clauseOf(sentence)
		reader := proseReader{clause: found, entities: entities}
		routes, reason = append(routes, reader.routes()...), cmp.Or(reason, why)
		for _, later := range laterClauses(sentence) {
			reader.clause, _ = clauseOf(later)
			if reader.offered {
				routes = append(routes, reader.routes()...)
			}
		}
	}
	if atPath := pathRoutes(statement, words, routes); len(atPath) > 0 {
		return atPath, ""
	}
	if len(routes) == 0 && reason != reasonForbids {
		routes = healthRoute(words)
	}
	if len(routes) > 0 {
		return routes, ""
	}
	return nil, cmp.Or(reason, reasonRule)
}

// NamesOperation reports whether the requirement asks for an operation outright, and does not just imply one.
func (r Reading) NamesOperation() bool {
	return r.hasRoute(func(route Route) bool { return !route.Implied })
}

// Contradicts reports whether an operation's method plainly goes against the
// requirement, and if so names the methods that would suit it.
func (r Reading) Contradicts(method, path string) (expected string, contradicts bool) {
	method = strings.ToUpper(method)
	var methods []string
	for _, route := range r.Routes {
		if route.Implied {
			if route.Key() == method+" "+Shape(path) {
				return "", false
			}
			continue
		}
		if route.Method == method || route.Kind.tolerates(method, path) || route.Spelled && route.Confidence != High {
			return "", false
		}
		methods = append(methods, route.Method)
	}
	// The reader may have missed a verb: "delete an order after viewing it".
	for i := 1; i < len(r.Words); i++ {
		kind := kindOf(r.Words.VerbAt(i))
		standsAsVerb := r.Words.Is(i-1, "to", "and", "or", ",", "/", "(", ";", "after", "before") || english.Modal.Has(r.Words.At(i-1))
		if standsAsVerb && (kind.expected() != "" || kind == consult || kind == manage) && kind.firm().tolerates(method, path) {
			return "", false
		}
	}
	return strings.Join(english.Distinct(methods), " or "), len(methods) > 0
}

// tolerates is accepts, with room for the ways in which designers model a requirement.
func (k Kind) tolerates(method, path string) bool {
	switch k {
	case Read, Search:
		return k.accepts(method, path) || method == http.MethodOptions || method == http.MethodPost && endsInVerb(path)
	case Create, Change:
		return !isSafe(method) && method != http.MethodDelete
	case Remove:
		return k.accepts(method, path) || method == http.MethodPatch || method == http.MethodPut
	case Act, SignOut, SignUp:
		return !isSafe(method) || endsInVerb(path)
	}
	return k.accepts(method, path)
}

// NeedsBody reports whether an operation is a create or update, which must have a requestBody.
func (r Reading) NeedsBody(method, path string) bool {
	switch strings.ToUpper(method) {
	case http.MethodPut, http.MethodPatch:
		return !endsInVerb(path)
	case http.MethodPost:
		last := english.Name(segments(path)).Head()
		writes := r.hasRoute(func(route Route) bool {
			return !route.Implied && (route.Kind == Create || route.Kind == Change)
		})
		return !isActionPath(path) && (writes || !isParameter(last) && english.IsPlural(english.NameOf(last).Head()))
	}
	return false
}

func (r Route) isSpelled() bool { return r.Spelled }

func (r Reading) hasRoute(test func(Route) bool) bool { return slices.ContainsFunc(r.Routes, test) }

// AllRoutes gives the routes of some readings, in order.
func AllRoutes(readings []Reading) []Route {
	return lists.FlatMap(readings, func(r Reading) []Route { return r.Routes })
}
