package spec

import (
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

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
		r.latest = outlineState{scenario: scenario}
	}
}

func (o *outlineState) uses(name string) bool {
	if o.placeholders == nil {
		o.placeholders = map[string]bool{}
	}
	for ; o.seen < len(o.scenario.GetSteps()); o.seen++ {
		for _, match := range placeholder().FindAllStringSubmatch(o.scenario.GetSteps()[o.seen].GetText(), -1) {
			o.placeholders[match[1]] = true
		}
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
	header := table.Children[0].Texts()
	for i, title := range header {
		header[i] = strings.Trim(title, "`<>")
	}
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
	for i, cell := range cells {
		cells[i] = cellEscapes.Replace(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |"
}
