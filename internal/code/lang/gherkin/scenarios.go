package gherkin

import (
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

func featureOf(file *syntax.File) *feature {
	parsed, _ := file.Native.(*feature)
	return parsed
}

// scenario has the tags of the rule around it too.
type scenario struct {
	*messages.Scenario
	tags []*messages.Tag
}

func (f *feature) scenarios() (all []scenario) {
	add := func(one *messages.Scenario, inherited []*messages.Tag) {
		if one != nil {
			all = append(all, scenario{one, slices.Concat(inherited, one.Tags)})
		}
	}
	for _, child := range f.Children {
		if add(child.Scenario, nil); child.Rule != nil {
			for _, inner := range child.Rule.Children {
				add(inner.Scenario, child.Rule.Tags)
			}
		}
	}
	return all
}

func readScenarios(c *testcases.Collector) {
	f, starts := featureOf(c.File), lineStarts(c.File.Text)
	group := titled(f.Name, f.Location, f.Tags)
	group.IsGroup, group.EndLine = true, len(starts)-1
	c.Add(group, starts[group.Line-1], "")
	for _, s := range f.scenarios() {
		test := titled(s.Name, s.Location, s.tags)
		test.Parent, test.EndLine, test.Asserts = group, s.lastLine(), f.definitions.assert(f.steps[s.Id])
		test.Steps = f.definitions.codeOf(f.steps[s.Id])
		worded := lists.Filter(s.Steps, func(step *messages.Step) bool { return strings.TrimSpace(step.Keyword) != "*" })
		test.Wording = testcases.Wording(lists.Map(worded, func(step *messages.Step) string { return step.Text }))
		c.Add(test, starts[test.Line-1], c.File.Text[starts[test.Line]:starts[test.EndLine]])
	}
}

// titled moves a rule's tag to the scenario's own line, since a test's lines start at its first tag.
func titled(name string, at *messages.Location, tags []*messages.Tag) *testcases.Test {
	test := &testcases.Test{Name: name, Line: int(at.Line)}
	line := at.Line
	for _, tag := range slices.Backward(tags) {
		if tag.Location.Line == line-1 {
			line--
		}
		test.Tags = append(test.Tags, testcases.Tag{Text: tag.Name, Line: int(line)})
		// Only a runner's settings give these a meaning.
		if text.OneOf(strings.ToLower(tag.Name), "@skip", "@ignore", "@disabled", "@wip", "@pending", "@xfail") {
			test.Skip = testcases.SometimesSkipped
		}
	}
	return test
}

func (s scenario) lastLine() int {
	last := s.Location.Line
	for _, step := range s.Steps {
		last = lastLineOf(step)
	}
	for _, examples := range s.Examples {
		for _, row := range examples.TableBody {
			last = row.Location.Line
		}
	}
	return int(last)
}

func lastLineOf(step *messages.Step) int64 {
	switch {
	case step.DataTable != nil:
		return step.DataTable.Rows[len(step.DataTable.Rows)-1].Location.Line
	case step.DocString != nil:
		return step.DocString.Location.Line + int64(strings.Count(step.DocString.Content, "\n")) + 1
	}
	return step.Location.Line
}

// outcomesIn takes each Then, and each And that follows one, for an assertion.
func outcomesIn(file *syntax.File) (all []testcases.Assertion) {
	for _, s := range featureOf(file).scenarios() {
		isOutcome := false
		for _, step := range s.Steps {
			isOutcome = step.KeywordType == messages.StepKeywordType_OUTCOME ||
				isOutcome && step.KeywordType == messages.StepKeywordType_CONJUNCTION
			if isOutcome {
				all = append(all, testcases.Assertion{Line: int(step.Location.Line), EndLine: int(lastLineOf(step))})
			}
		}
	}
	return all
}
