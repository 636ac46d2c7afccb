package infer

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// The places in which a spec says things.
const (
	inTitle = "title"
	inStory = "story"
	// inOffer is a requirement's sentence that lets a caller do something, and inWhen a When-clause in which a caller does.
	inOffer   = "offer"
	inWhen    = "when"
	elsewhere = "elsewhere"
)

// passage is a sentence of a spec.
type passage struct {
	place string
	words english.Words
	// home is the index of its requirement, if that may be the source of a route that it does not state. It is -1 otherwise.
	home int
	// isUnclear says that it offers callers something that gave no route. A guess about its noun would hide that.
	isUnclear bool
}

func passagesOf(src *pb.Source, readings []Reading, triggers []trigger) (all []passage) {
	add := func(place, text string) {
		all = append(all, passage{place: place, words: english.Split(text), home: -1})
	}
	add(inTitle, src.GetTitle())
	for i, reading := range readings {
		for _, sentence := range reading.Words.Sentences() {
			p := passage{elsewhere, sentence, i, reading.Routes == nil && offersInSomeClause(sentence)}
			if found, _ := clauseOf(sentence); !reading.mayCarry() {
				p.home = -1
			} else if found.offered {
				p.place = inOffer
			}
			all = append(all, p)
		}
	}
	for _, t := range triggers {
		all = append(all, passage{place: elsewhere, words: t.words, home: -1})
		if t.byCaller() {
			all[len(all)-1].place = inWhen
		}
	}
	story := ""
	for _, scenario := range src.GetScenarios() {
		if scenario.GetStoryTitle() != story {
			story = scenario.GetStoryTitle()
			add(inStory, story)
		}
		for _, step := range scenario.GetSteps() {
			if step.GetKeyword() != pb.StepKeyword_STEP_KEYWORD_WHEN {
				add(elsewhere, step.GetText())
			}
		}
	}
	for _, entity := range src.GetEntities() {
		add(elsewhere, entity.GetDescription()+" ; "+strings.Join(entity.GetDetails(), " ; "))
	}
	for _, edge := range src.GetEdgeCases() {
		add(elsewhere, edge.GetText())
	}
	return all
}

// mayCarry leaves out prohibitions, background work and what was not read.
func (r Reading) mayCarry() bool { return r.Reason == "" || r.Reason == reasonRule }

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
		route := SpelledRoute(sample.Method, withoutSamples(sample.Path))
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

// addSpelledByScenarios gives each route that only a scenario spells out to a requirement: one that the scenario cites, or that
// names its resource, or else the first.
func addSpelledByScenarios(readings []Reading, triggers []trigger) {
	homes, known := map[string]int{}, lists.Set(lists.Map(AllRoutes(readings), Route.Key))
	for i, reading := range slices.Backward(readings) {
		if reading.mayCarry() {
			homes[""], homes[reading.GetId()] = i, i
			for _, word := range reading.Words {
				homes[stem(word.Text)] = i
			}
		}
	}
	for _, t := range triggers {
		for _, route := range t.spelledRoutes() {
			for _, key := range append(slices.Clone(t.scenario.GetRequirementIds()), stem(route.Resource.Head()), "") {
				if home, found := homes[key]; found && !known[route.Key()] {
					known[route.Key()], route.Implied = true, true
					readings[home].Routes, readings[home].Reason = append(readings[home].Routes, route), ""
				}
			}
		}
	}
}
