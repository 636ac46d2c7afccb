package infer

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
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
}

func passagesOf(src *pb.Source, readings []Reading, triggers []trigger) (all []passage) {
	add := func(place, text string) { all = append(all, passage{place, english.Split(text), -1}) }
	add(inTitle, src.GetTitle())
	for i, reading := range readings {
		for _, sentence := range reading.Words.Sentences() {
			p := passage{elsewhere, sentence, i}
			if found, _ := clauseOf(sentence); !reading.mayCarry() {
				p.home = -1
			} else if found.offered {
				p.place = inOffer
			}
			all = append(all, p)
		}
	}
	for _, t := range triggers {
		all = append(all, passage{elsewhere, t.words, -1})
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
