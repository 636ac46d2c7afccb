package statements

import (
	"cmp"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec"
)

// flowsOf gives a use case's flows and extensions as scenarios.
func flowsOf(source *pb.Source) (scenarios []*pb.Scenario) {
	given := stepsOf(pb.StepKeyword_STEP_KEYWORD_GIVEN, source.GetPreconditions()...)
	for i, flow := range source.GetFlows() {
		scenario := &pb.Scenario{Name: cmp.Or(flow.GetName(), flow.GetId()), Location: &pb.Location{Path: source.GetPath()}}
		scenario.Steps = append(scenario.Steps, given...)
		for _, step := range flow.GetSteps() {
			part := pb.StepKeyword_STEP_KEYWORD_WHEN
			if strings.EqualFold(step.GetActor(), "system") || strings.HasPrefix(strings.ToLower(step.GetType()), "system") {
				part = pb.StepKeyword_STEP_KEYWORD_THEN
			}
			scenario.Steps = append(scenario.Steps, stepsOf(part, step.GetActor()+" "+step.GetAction())...)
		}
		if i == 0 {
			scenario.Steps = append(scenario.Steps, stepsOf(pb.StepKeyword_STEP_KEYWORD_THEN, source.GetSuccessPostconditions()...)...)
		}
		if len(flow.GetSteps()) > 0 {
			scenarios = append(scenarios, scenario)
		}
	}
	outcomes := map[pb.Outcome]string{pb.Outcome_OUTCOME_FAILURE: "fails", pb.Outcome_OUTCOME_SUCCESS: "succeeds"}
	for _, extension := range source.GetExtensions() {
		scenarios = append(scenarios, &pb.Scenario{Name: extension.GetId(), Location: extension.GetLocation(), Steps: []*pb.ScenarioStep{
			{Keyword: pb.StepKeyword_STEP_KEYWORD_WHEN, Text: extension.GetCondition()},
			{Keyword: pb.StepKeyword_STEP_KEYWORD_THEN, Text: "the use case " + cmp.Or(outcomes[extension.GetOutcome()], "goes on")},
		}})
	}
	return scenarios
}

func stepsOf(part pb.StepKeyword, texts ...string) []*pb.ScenarioStep {
	return lists.Map(texts, func(text string) *pb.ScenarioStep {
		return &pb.ScenarioStep{Keyword: part, Text: strings.TrimSpace(text)}
	})
}

// expand gives a scenario for each row of an outline's examples, and any other scenario as it is.
func expand(outline *pb.Scenario) (scenarios []*pb.Scenario) {
	var steps []*pb.ScenarioStep
	var header []string
	inExamples := false
	for _, step := range outline.GetSteps() {
		_, isLabel := spec.ExamplesName(step.GetText())
		switch isBare := step.GetKeyword() == pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED; {
		case isBare && isLabel:
			inExamples, header = true, nil
		case !inExamples:
			steps = append(steps, step)
		case !isBare:
			return []*pb.Scenario{outline}
		case !strings.HasPrefix(step.GetText(), "|"):
		case header == nil:
			header = cellsOf(step.GetText())
		default:
			scenarios = append(scenarios, &pb.Scenario{
				Name: outline.GetName(), StoryId: outline.GetStoryId(), StoryTitle: outline.GetStoryTitle(), Location: outline.GetLocation(),
				RequirementIds: outline.GetRequirementIds(), Steps: filled(steps, header, cellsOf(step.GetText())),
			})
		}
	}
	if len(scenarios) == 0 {
		return []*pb.Scenario{outline}
	}
	return scenarios
}

func filled(steps []*pb.ScenarioStep, names, values []string) []*pb.ScenarioStep {
	var pairs []string
	for i := range min(len(names), len(values)) {
		pairs = append(pairs, "<"+names[i]+">", values[i])
	}
	replacer := strings.NewReplacer(pairs...)
	return lists.Map(steps, func(step *pb.ScenarioStep) *pb.ScenarioStep {
		return &pb.ScenarioStep{Keyword: step.GetKeyword(), Text: replacer.Replace(step.GetText())}
	})
}

// cellsOf cuts a row of Gherkin at the bars that are not escaped.
func cellsOf(row string) []string {
	const bar = "\x00"
	row = strings.NewReplacer(`\\`, `\`, `\|`, "|", `\n`, "\n", "|", bar).Replace(strings.TrimSpace(row))
	return lists.Map(strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, bar), bar), bar), strings.TrimSpace)
}
