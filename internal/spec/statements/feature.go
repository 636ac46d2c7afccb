package statements

import (
	"cmp"
	"path"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
)

// IsFeature tells a Gherkin file by its name.
func IsFeature(name string) bool { return strings.EqualFold(path.Ext(name), ".feature") }

var (
	storyTag       = lazy.Regexp(`^US\d+$`)
	requirementTag = lazy.Regexp(`^[A-Z]{1,5}(?:-[A-Z]+)*-\d[\w.]*$`)
)

// readFeature gives a file's scenarios, each after its backgrounds, and one for each row of an outline.
func readFeature(file *pb.Document) (scenarios []*pb.Scenario, err error) {
	text, err := workspace.Text(file)
	if err != nil {
		return nil, err
	}
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(text), newID)
	if err != nil {
		first, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "Parser errors:\n"), "\n")
		return nil, refusal.In(refusal.DocumentMalformed, file.GetPath(), "is not Gherkin: %s", first)
	}
	if document.Feature == nil {
		return nil, refusal.In(refusal.DocumentMissing, file.GetPath(), "has no Feature")
	}
	keywords, lines := indexFeature(document.Feature)
	for _, pickle := range gherkin.Pickles(*document, file.GetPath(), newID) {
		scenario := &pb.Scenario{
			Name: pickle.Name, StoryTitle: document.Feature.Name, Location: &pb.Location{Path: file.GetPath(), Line: lines[pickle.AstNodeIds[0]]},
		}
		for _, tag := range pickle.Tags {
			if name := strings.TrimPrefix(tag.Name, "@"); storyTag().MatchString(name) {
				scenario.StoryId = name
			} else if requirementTag().MatchString(name) {
				scenario.RequirementIds = append(scenario.RequirementIds, name)
			}
		}
		for _, step := range pickle.Steps {
			scenario.Steps = append(scenario.Steps, &pb.ScenarioStep{Keyword: keywords[step.AstNodeIds[0]], Text: step.Text})
			scenario.Steps = append(scenario.Steps, stepsOf(pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED, argumentOf(step)...)...)
		}
		scenarios = append(scenarios, scenario)
	}
	return scenarios, nil
}

func argumentOf(step *messages.PickleStep) (lines []string) {
	if step.Argument == nil {
		return nil
	}
	if doc := step.Argument.DocString; doc != nil {
		lines = append(lines, `"""`+doc.MediaType+"\n"+doc.Content+"\n"+`"""`)
	}
	if table := step.Argument.DataTable; table != nil {
		for _, row := range table.Rows {
			cells := lists.Map(row.Cells, func(cell *messages.PickleTableCell) string { return cell.Value })
			lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		}
	}
	return lines
}

// indexFeature gives, by the ids of their nodes, each step's keyword and each scenario's line.
func indexFeature(feature *messages.Feature) (keywords map[string]pb.StepKeyword, lines map[string]int32) {
	keywords, lines = map[string]pb.StepKeyword{}, map[string]int32{}
	parts := map[messages.StepKeywordType]pb.StepKeyword{
		messages.StepKeywordType_CONTEXT: pb.StepKeyword_STEP_KEYWORD_GIVEN, messages.StepKeywordType_ACTION: pb.StepKeyword_STEP_KEYWORD_WHEN,
		messages.StepKeywordType_OUTCOME:     pb.StepKeyword_STEP_KEYWORD_THEN,
		messages.StepKeywordType_CONJUNCTION: pb.StepKeyword_STEP_KEYWORD_AND,
	}
	add := func(background *messages.Background, scenario *messages.Scenario) {
		steps := cmp.Or(background, &messages.Background{}).Steps
		if scenario != nil {
			steps, lines[scenario.Id] = scenario.Steps, int32(scenario.Location.Line)
		}
		for _, step := range steps {
			if keywords[step.Id] = parts[step.KeywordType]; step.Keyword == "But " {
				keywords[step.Id] = pb.StepKeyword_STEP_KEYWORD_BUT
			}
		}
	}
	for _, child := range feature.Children {
		add(child.Background, child.Scenario)
		for _, inRule := range cmp.Or(child.Rule, &messages.Rule{}).Children {
			add(inRule.Background, inRule.Scenario)
		}
	}
	return keywords, lines
}
