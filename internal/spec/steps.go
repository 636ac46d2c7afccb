package spec

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// start opens a scenario. The block that it starts in may be nil.
func (l *scenarioList) start(at markdown.Position, title string, block *markdown.Block) {
	l.finish()
	name, _ := scenarioName(title)
	l.open = &pb.Scenario{
		Name: cmp.Or(name, l.name), StoryId: l.story.id, StoryTitle: l.story.title, Priority: l.story.priority, Location: at.In(l.src.GetPath()),
	}
	if id := cmp.Or(l.requirementOf[block], l.requirementID); id != "" {
		l.open.RequirementIds = []string{id}
	}
	l.languages, l.bold, l.stepwise, l.outcome, l.listNext = 0, false, false, false, false
}

// finish keeps the open scenario if its place or its keywords show it to be one.
func (l *scenarioList) finish() {
	scenario := l.open
	l.open = nil
	if scenario == nil {
		return
	}
	scenario.Steps = lists.Filter(scenario.GetSteps(), func(step *pb.ScenarioStep) bool { return step.GetText() != "" })
	if len(scenario.GetSteps()) > 0 && (l.expected || l.single || isWhole(scenario.GetSteps(), l.bold)) {
		l.cite(scenario)
		l.found = append(l.found, scenario)
		l.follow(scenario)
		l.latest.in = l.section
	} else if steps := scenario.GetSteps(); hasPart(steps, then) && hasPart(steps, given) || l.stepwise && hasPart(steps, then) {
		at := scenario.GetLocation()
		l.skip(skippedSteps, "", steps[0].GetText(), markdown.Position{Line: at.GetLine(), Column: at.GetColumn()})
	}
}

// cite adds the requirements of this spec that the scenario mentions.
func (l *scenarioList) cite(scenario *pb.Scenario) {
	texts := append([]string{scenario.GetName(), scenario.GetStoryTitle()}, lists.Map(scenario.GetSteps(), (*pb.ScenarioStep).GetText)...)
	scenario.RequirementIds = english.Distinct(append(scenario.RequirementIds, lists.FlatMap(texts, l.citedIn)...))
}

func (r *featureReader) citedIn(text string) []string {
	if !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	var named []string
	for _, cited := range citedID().FindAllString(text, -1) {
		if id, declared := r.declaredIDs[ids.Key(cited)]; declared {
			named = append(named, id)
		}
	}
	return named
}

func (l *scenarioList) lastStep() *pb.ScenarioStep {
	if steps := l.open.GetSteps(); len(steps) > 0 {
		return steps[len(steps)-1]
	}
	return nil
}

// add gives the open scenario a step. Words without a keyword complete a keyword that stood alone.
func (l *scenarioList) add(part pb.StepKeyword, text string) {
	switch last := l.lastStep(); {
	case part == noKeyword && text == "":
	case part == noKeyword && last != nil && last.GetText() == "":
		last.Text = text
	default:
		l.open.Steps = append(l.open.Steps, &pb.ScenarioStep{Keyword: part, Text: text})
		l.outcome = l.outcome || part == then
	}
}

// cut takes a plain Then, And or But for a keyword only after another keyword
// of its language: "Dan signs in" and "Y axis is labelled" have none.
func (l *scenarioList) cut(text markdown.Text) clauses {
	c := cutClauses(text)
	if len(c.steps) > 0 && !c.bold && c.steps[0].GetKeyword() >= then && (l.open == nil || l.languages&c.languages == 0) {
		return clauses{intro: text.Plain}
	}
	return c
}

func (l *scenarioList) addClauses(c clauses) {
	l.bold, l.languages = l.bold || c.bold, l.languages|c.languages
	for _, step := range c.steps {
		l.add(step.GetKeyword(), step.GetText())
	}
}

// addAll makes steps of every word in the blocks.
func (l *scenarioList) addAll(blocks ...*markdown.Block) {
	for _, block := range blocks {
		if block.Kind == markdown.Grid && l.addExamples(block) {
			continue
		}
		if block.Kind != markdown.Item && block.Kind != markdown.Paragraph {
			for _, line := range linesOf(block) {
				l.add(noKeyword, line)
			}
			continue
		}
		c := l.cut(block.Text)
		l.add(noKeyword, withoutCheckbox(c.intro))
		l.addClauses(c)
		l.addAll(block.Children...)
	}
}

// readTable reads a scenario from each row, where the columns are keywords or scenarios are expected.
func (l *scenarioList) readTable(table *markdown.Block) {
	if l.addExamples(table) {
		return
	}
	header := table.Children[0].Texts()
	parts := make([]pb.StepKeyword, len(header))
	keyed := false
	for i, title := range header {
		if found, ok := keywordAt(title, 0); ok && found.End == len(title) {
			parts[i], keyed = found.part, keyed || found.part == then
		}
	}
	if !keyed && l.open != nil {
		l.addAll(table)
		return
	}
	for _, row := range table.Children[1:] {
		l.start(row.Position, "", row)
		var names []string
		for i, cell := range row.Children {
			switch {
			case keyed && parts[i] != noKeyword:
				l.add(parts[i], cell.Text.Plain)
			case len(l.open.GetSteps()) == 0 && (keyed || (i == 0 && len(header) > 1)) && !hasKeywords(cell.Text):
				names = append(names, cell.Text.Plain)
			default:
				l.addAll(cell)
			}
		}
		l.open.Name = cmp.Or(strings.TrimSpace(strings.Join(names, " ")), l.name)
		l.finish()
	}
}

// The examples of an outline are its last steps, with no keyword: a label, and then each row as Gherkin writes it.

var examplesLabel = lazy.Regexp(`^(?i:examples?|scenarios|例子?|예|beispiele|ejemplos|exemplos|exemples|esempi|примеры)` +
	`(?:$| ?[:：](.*)| ?([(（–—-].*))`)

// ExamplesName reads the label above a table of examples.
func ExamplesName(label string) (name string, isLabel bool) {
	match := examplesLabel().FindStringSubmatch(label)
	if match == nil {
		return "", false
	}
	return strings.Trim(match[1]+match[2], " :–—-"), true
}

func isExamplesStep(step *pb.ScenarioStep) bool {
	_, isLabel := ExamplesName(step.GetText())
	return isLabel && step.GetKeyword() == noKeyword
}

// outlineState is a scenario that a table may give values for.
type outlineState struct {
	scenario *pb.Scenario
	in       *section
	// placeholders are those of the steps before seen.
	placeholders map[string]bool
	seen         int
}

var placeholder = lazy.Regexp(`<([^<>]+)>`)

func (r *featureReader) follow(scenario *pb.Scenario) {
	if r.latest.scenario != scenario {
		r.latest = outlineState{scenario: scenario, placeholders: map[string]bool{}}
	}
}

func (o *outlineState) uses(name string) bool {
	for ; o.seen < len(o.scenario.GetSteps()); o.seen++ {
		AddPlaceholders(o.placeholders, o.scenario.GetSteps()[o.seen])
	}
	return o.placeholders[name]
}

// addExamples gives a table to the scenario before it, if a column is one of its <placeholders>.
func (l *scenarioList) addExamples(table *markdown.Block) bool {
	name, isUnderLabel := l.section.examplesName()
	if l.open != nil {
		l.follow(l.open)
	} else if l.latest.in != l.section && !isUnderLabel {
		return false
	}
	header := lists.Map(table.Children[0].Texts(), func(title string) string { return strings.Trim(title, "`<>") })
	if len(table.Children) < 2 || !slices.ContainsFunc(header, l.latest.uses) {
		return false
	}
	scenario := l.latest.scenario
	add := func(text string) { scenario.Steps = append(scenario.Steps, &pb.ScenarioStep{Text: text}) }
	if last := scenario.GetSteps()[len(scenario.GetSteps())-1]; !isExamplesStep(last) {
		last.Text = strings.TrimSuffix(last.GetText(), " Examples:") // With no blank line, the label runs on from the step.
		add(strings.TrimSpace("Examples: " + name))
	}
	add(gherkinRow(header))
	for _, row := range table.Children[1:] {
		add(gherkinRow(row.Values()))
	}
	l.section.read = true
	return true
}

// examplesName names the tables of an Examples section, or of a part of one.
func (s *section) examplesName() (name string, found bool) {
	if name, found = ExamplesName(withoutNumbering(shortTitle(s.title.Plain))); found || s.parent == nil {
		return name, found
	}
	if _, found = ExamplesName(withoutNumbering(shortTitle(s.parent.title.Plain))); found {
		return strings.TrimRight(shortTitle(s.title.Plain), " :"), true
	}
	return "", false
}

var cellEscapes = strings.NewReplacer(`\`, `\\`, "|", `\|`)

func gherkinRow(cells []string) string {
	return "| " + strings.Join(lists.Map(cells, cellEscapes.Replace), " | ") + " |"
}

// AddPlaceholders notes the <placeholders> of a step.
func AddPlaceholders(names map[string]bool, step *pb.ScenarioStep) {
	for _, match := range placeholder().FindAllStringSubmatch(step.GetText(), -1) {
		names[match[1]] = true
	}
}
