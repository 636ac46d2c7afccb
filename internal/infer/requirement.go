package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/infer/english"
)

// Reading is what one requirement asks for.
type Reading struct {
	Requirement *pb.Requirement
	// Routes is empty for a domain rule and for text that could not be read.
	Routes []Route
	// Reason says why there is no route.
	Reason string
	// ErrorStatuses are the 4xx and 5xx statuses that it states by number, in ascending order.
	ErrorStatuses []int
	// SuccessStatuses are the 2xx and 3xx statuses that it states.
	SuccessStatuses []int
	// Accepted says that it states 202.
	Accepted bool
	// Words is its statement and details.
	Words english.Words
	// Entities are the key entities that it mentions.
	Entities []*pb.Entity
}

// ReadRequirements gives a reading for each requirement, in order.
func ReadRequirements(src *pb.Source) []Reading {
	entities := IndexEntities(src)
	readings := make([]Reading, len(src.GetRequirements()))
	for i, requirement := range src.GetRequirements() {
		readings[i] = readRequirement(requirement, entities)
	}
	if isLocalProgram(src, readings) {
		for i := range readings {
			if len(readings[i].Routes) > 0 || readings[i].Reason == reasonRule {
				readings[i].Routes, readings[i].Reason = nil, reasonLocal
			}
		}
	}
	applyPins(readings)
	unify(readings)
	return readings
}

func readRequirement(requirement *pb.Requirement, entities Entities) Reading {
	reading := Reading{Requirement: requirement}
	switch {
	case requirement.GetRepeatedId():
		reading.Reason = reasonRepeated
		return reading
	case english.List("sign.out-of-scope").In(english.Split(requirement.GetSection())):
		reading.Reason = reasonScope
		return reading
	}
	text := strings.Join(append([]string{requirement.GetText()}, requirement.GetDetails()...), " ; ")
	reading.Words = english.Split(text)
	reading.Entities = entities.mentioned(reading.Words)
	for _, status := range statedStatuses(reading.Words) {
		if status >= http.StatusBadRequest {
			reading.ErrorStatuses = append(reading.ErrorStatuses, status)
		} else if status >= http.StatusOK {
			reading.SuccessStatuses = append(reading.SuccessStatuses, status)
		}
	}
	reading.Accepted = slices.Contains(reading.SuccessStatuses, http.StatusAccepted)
	reading.Routes, reading.Reason = requirementRoutes(requirement.GetText(), text, entities)
	for i := range reading.Routes {
		route := &reading.Routes[i]
		route.Doubtful = route.Doubtful || !route.Spelled && requirement.GetConfidence() == Low
	}
	return reading
}

func requirementRoutes(statement, whole string, entities Entities) (routes []Route, reason string) {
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

// isLocalProgram reports whether a spec describes a command, library or game rather than a service.
func isLocalProgram(src *pb.Source, readings []Reading) bool {
	local, web := 0, 0
	if english.List("sign.local").In(english.Split(src.GetTitle())) {
		local = len(readings)
	}
	for _, reading := range readings {
		switch {
		case slices.ContainsFunc(reading.Routes, func(route Route) bool { return route.Spelled }):
			return false
		case english.List("sign.local").In(reading.Words) || strings.Contains(reading.Requirement.GetText(), "`--"):
			local++
		case english.List("sign.web").In(reading.Words):
			web++
		}
	}
	return local > 2*web && local*5 >= len(readings)
}

// unify gives one operation one route: a spelled-out route stands in for an
// inferred one like it, and paths of one shape share their parameters' names.
func unify(readings []Reading) {
	spelled, paths := map[string]Route{}, map[string]string{}
	for _, reading := range readings {
		for _, route := range reading.Routes {
			if _, seen := spelled[likeness(route)]; route.Spelled && !seen {
				spelled[likeness(route)] = route
			}
			if shape := Shape(route.Path); route.Spelled && paths[shape] == "" {
				paths[shape] = route.Path
			}
		}
	}
	for i := range readings {
		var routes []Route
		seen := map[string]bool{}
		for _, route := range readings[i].Routes {
			if like, ok := spelled[likeness(route)]; ok && !route.Spelled {
				route = like
			}
			shape := Shape(route.Path)
			paths[shape] = cmp.Or(paths[shape], route.Path)
			if route.Path = paths[shape]; !seen[route.Key()] {
				seen[route.Key()], routes = true, append(routes, route)
			}
		}
		readings[i].Routes = routes
	}
}

// likeness is the same for routes that do the same thing under different prefixes.
func likeness(route Route) string {
	parts := english.Name(segments(Shape(route.Path)))
	method := strings.Replace(route.Method, http.MethodPut, http.MethodPatch, 1)
	if parts.Head() == "{}" {
		return method + " " + parts.Last(2).String()
	}
	return method + " " + route.Resource.Head() + " " + parts.Head()
}

// Contradicts reports whether an operation's method plainly goes against the
// requirement, and if so names the methods that would suit it.
func (r Reading) Contradicts(method, path string) (expected string, contradicts bool) {
	method = strings.ToUpper(method)
	var methods []string
	for _, route := range r.Routes {
		if route.Method == method || route.Kind.tolerates(method, path) || route.Spelled && route.Confidence != High {
			return "", false
		}
		if !slices.Contains(methods, route.Method) {
			methods = append(methods, route.Method)
		}
	}
	// The reader may have missed a verb: "delete an order after viewing it".
	for i := 1; i < len(r.Words); i++ {
		kind := kindOf(r.Words.VerbAt(i))
		standsAsVerb := r.Words.Is(i-1, "to", "and", "or", ",", "/", "(", ";", "after", "before") || english.Modal.Has(r.Words.At(i-1))
		if standsAsVerb && (kind.expected() != "" || kind == consult || kind == manage) && kind.firm().tolerates(method, path) {
			return "", false
		}
	}
	return strings.Join(methods, " or "), len(methods) > 0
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
		writes := slices.ContainsFunc(r.Routes, func(route Route) bool { return route.Kind == Create || route.Kind == Change })
		return !isActionPath(path) && (writes || !isParameter(last) && english.IsPlural(english.NameOf(last).Head()))
	}
	return false
}
