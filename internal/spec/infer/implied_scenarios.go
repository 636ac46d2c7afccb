package infer

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// trigger is the When-clause of a scenario.
type trigger struct {
	scenario *pb.Scenario
	text     string
	words    english.Words
}

func triggersOf(src *pb.Source) (triggers []trigger) {
	for _, scenario := range src.GetScenarios() {
		var keyword pb.StepKeyword
		for _, step := range scenario.GetSteps() {
			if own := step.GetKeyword(); own != pb.StepKeyword_STEP_KEYWORD_AND && own != pb.StepKeyword_STEP_KEYWORD_BUT {
				keyword = own
			}
			if keyword == pb.StepKeyword_STEP_KEYWORD_WHEN {
				triggers = append(triggers, trigger{scenario, step.GetText(), english.Split(step.GetText())})
			}
		}
	}
	return triggers
}

// byCaller reports whether a person or a client acts, and not the system.
func (t trigger) byCaller() bool {
	for i := range min(len(t.words), longestEntity) {
		switch word := t.words.At(i); {
		case english.System.Has(word):
			return false
		case english.Actor.HasNoun(word), i == 0 && t.words.Is(0, "i", "they", "he", "she", "we"):
			return true
		}
	}
	return t.words.Has("submitted", "requested", "viewed", "viewing", "uploaded", "queried")
}

// spelledRoutes gives the routes that the scenario calls, with parameters in place of sample values.
func (t trigger) spelledRoutes() (routes []Route) {
	if t.words.Is(1, "system", "service", "server") && t.words.Has("calls", "sends", "fetches", "polls") {
		return nil
	}
	written, _ := spelledRoutes(t.text)
	if len(written) == 0 || t.expectsNoRoute() {
		return nil
	}
	for _, sample := range written {
		route := spelledRoute(sample.Method, withoutSamples(sample.Path))
		route.Query = sample.Query
		routes = append(routes, route)
	}
	return routes
}

// expectsNoRoute reports whether the scenario may call a path or method to show that there is none.
func (t trigger) expectsNoRoute() bool {
	return slices.ContainsFunc(t.scenario.GetSteps(), func(step *pb.ScenarioStep) bool {
		return english.Split(step.GetText()).Has("404", "405")
	})
}

// withoutSamples turns /orders/ord_123 into /orders/{id}.
func withoutSamples(path string) string {
	parts := segments(path)
	for i := 1; i < len(parts); i++ {
		isVersion := parts[i][0] == 'v' && strings.Trim(parts[i], "v0123456789.") == ""
		if !isParameter(parts[i]) && !isVersion && strings.ContainsAny(parts[i], "0123456789") && parts[i-1] != "api" && parts[i-1] != "auth" {
			parts[i] = "{id}"
		}
	}
	return template(strings.Join(parts, "/"))
}

// fromScenarios adds the routes that scenarios spell out.
func (d *design) fromScenarios(triggers []trigger) {
	for _, t := range triggers {
		for _, route := range t.spelledRoutes() {
			d.add(d.homeFor(route, t.scenario), route)
		}
	}
}

// fromTriggers adds what callers create, change and remove in When-clauses.
func (d *design) fromTriggers(triggers []trigger) {
	for _, t := range triggers {
		if !t.byCaller() || strings.Contains(t.text, " /") || strings.Contains(t.text, "`") ||
			t.words.Has("attempts", "attempt", "tries", "try") {
			continue
		}
		for _, use := range d.verbUses(t.words) {
			// Scenarios look at and click on much that has no route of its own.
			if kind := kindOf(use.verb); kind.reads() || kind == Act || english.Actor.Has(use.noun.Head()) {
				continue
			}
			for _, route := range d.routesOfUse(use, true) {
				d.add(d.homeFor(route, t.scenario), route)
			}
		}
	}
}
