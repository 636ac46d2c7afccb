package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/infer/rank"
)

// Reading is what one requirement asks for.
type Reading struct {
	*pb.Requirement
	// Routes is empty for a domain rule and for text that could not be read.
	Routes []Route
	// Questions are the operations that it may mean, and that are too unlikely for the contract.
	Questions []Route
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
func ReadRequirements(src *pb.Source) []Reading { return ReadBy(rank.Fitted(), src) }

// ReadBy is ReadRequirements with other weights.
func ReadBy(model rank.Model, src *pb.Source) []Reading {
	readings, triggers, entities := readStated(src)
	where, how := localityOf(src, readings, triggers), directnessOf(readings)
	addSpelledByScenarios(readings, triggers)
	// Pins come after the ranking, so that a pin removes a guess and does not move it.
	if where == notLocal && how != plain {
		passages := passagesOf(src, readings, triggers)
		choose(readings, passages, newSurvey(entities, readings, passages).propose(), model, how)
	}
	if where != surelyLocal {
		markUnclear(readings)
	}
	if where != notLocal {
		dropRoutes(readings, where)
	}
	applyPins(readings)
	unify(readings)
	SettleQuestions(readings)
	return readings
}

// Propose gives the candidates of a spec, from which weights are fitted.
func Propose(src *pb.Source) []Candidate {
	readings, triggers, entities := readStated(src)
	addSpelledByScenarios(readings, triggers)
	return newSurvey(entities, readings, passagesOf(src, readings, triggers)).propose()
}

// ReadEach reads only what each requirement states by itself.
func ReadEach(src *pb.Source) []Reading {
	readings, _, _ := readStated(src)
	return readings
}

func readStated(src *pb.Source) ([]Reading, []trigger, *catalog) {
	triggers := triggersOf(src)
	texts := lists.Map(src.GetRequirements(), func(r *pb.Requirement) english.Words { return english.Split(fullText(r)) })
	texts = append(texts, lists.Map(triggers, func(t trigger) english.Words { return t.words })...)
	entities := newCatalog(src, texts)
	readings := make([]Reading, len(src.GetRequirements()))
	for i, requirement := range src.GetRequirements() {
		readings[i] = readRequirement(requirement, texts[i], entities)
	}
	return readings, triggers, entities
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
	if health := healthRoute(words); health != nil && reason != reasonForbids {
		routes = append(slices.DeleteFunc(routes, func(route Route) bool { return route.Doubtful }), health...)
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

func (r Route) isSpelled() bool { return r.Spelled }

func (r Reading) hasRoute(test func(Route) bool) bool { return slices.ContainsFunc(r.Routes, test) }

// AllRoutes gives the routes of some readings, in order.
func AllRoutes(readings []Reading) []Route {
	return lists.FlatMap(readings, func(r Reading) []Route { return r.Routes })
}
