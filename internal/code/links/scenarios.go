package links

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/ids"
)

// Scenario is a scenario of a feature spec, with the ids by which a test may name it.
type Scenario struct {
	*pb.Scenario
	// ID numbers it within its story, as US1-2, or else in the spec, as S2.
	ID string
	// Requirement is the id of the requirement that says the same, if each belongs to the other alone.
	Requirement string
}

// Scenarios numbers those of a feature spec.
func Scenarios(source *pb.Source) (scenarios []Scenario) {
	counts, citing := map[string]int{}, map[string]int{}
	for _, id := range lists.FlatMap(source.GetScenarios(), (*pb.Scenario).GetRequirementIds) {
		citing[ids.Key(id)]++
	}
	for _, scenario := range source.GetScenarios() {
		prefix := "S"
		if story := scenario.GetStoryId(); story != "" {
			prefix = story + "-"
		}
		counts[prefix]++
		numbered := Scenario{Scenario: scenario, ID: fmt.Sprint(prefix, counts[prefix])}
		if cited := scenario.GetRequirementIds(); len(cited) == 1 && citing[ids.Key(cited[0])] == 1 {
			numbered.Requirement = cited[0]
		}
		scenarios = append(scenarios, numbered)
	}
	return scenarios
}

// worded stands for the spec of a mark whose key is the wording of a feature file's scenario.
var worded = &Spec{}

// Running gives the scenarios of feature files that have the steps of a spec's, as those that Referee generates do.
func (all Links) Running(scenario *pb.Scenario) []Mark {
	return all[specID{worded, wordingOf(scenario)}]
}

// IsVariant reports whether a test has some of a scenario's steps and lacks others. It is then an edited copy or a neighbour,
// and does not stand for the scenario, whatever its tags say.
func IsVariant(test *testcases.Test, scenario *pb.Scenario) bool {
	if test == nil || test.Wording == "" {
		return false
	}
	wanted, steps := strings.Split(wordingOf(scenario), "\n"), lists.Set(strings.Split(test.Wording, "\n"))
	shared := lists.Count(wanted, func(step string) bool { return steps[step] })
	return shared > 0 && shared < len(wanted)
}

func wordingOf(scenario *pb.Scenario) string {
	steps := lists.Filter(scenario.GetSteps(), func(step *pb.ScenarioStep) bool {
		return step.GetKeyword() != pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED
	})
	return testcases.Wording(lists.Map(steps, (*pb.ScenarioStep).GetText))
}

func wordedMarks(tests *testcases.Facts) (marks Marks) {
	for _, test := range tests.Runnable() {
		if test.Wording != "" {
			marks = append(marks, Mark{Path: tests.Path, Line: test.Line, Test: test, id: specID{worded, test.Wording}})
		}
	}
	return marks
}
