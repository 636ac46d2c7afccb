package gherkin_test

import (
	"strings"
	"testing"
)

func TestOutlinesRunOnceForEachExample(t *testing.T) {
	const steps = "Given a <kind> bike\nWhen it is hired\nThen it costs <fee>\n"
	fenced := func(rest string) string { return "```gherkin\nScenario Outline: Fees\n" + steps + rest + "```" }
	const both = "a road bike/it is hired/it costs 2\na cargo bike/it is hired/it costs 5"
	const unfilled = "a <kind> bike/it is hired/it costs <fee>/Examples:/"
	for name, c := range map[string]struct{ text, want string }{
		"fenced":     {fenced("Examples:\n| kind | fee |\n| road | 2 |\n| cargo | 5 |\n"), both},
		"two tables": {fenced("Examples: Light\n|kind|fee|\n|-|-|\n|road|2|\nExamples: Heavy\n|fee|kind|\n|5|cargo|\n"), both},
		"Markdown": {
			"### Scenario Outline: Fees\n- **Given** a <kind> bike\n- **When** it is hired\n- **Then** it costs <fee>\n\n" +
				"**Examples**:\n\n| kind | fee |\n|-|-|\n| road | 2 |\n| cargo | 5 |", both,
		},
		"backslash":     {fenced("Examples:\n| kind | fee |\n| a\\nb | 2 |\n"), `a a\nb bike/it is hired/it costs 2`},
		"ragged":        {fenced("Examples:\n| kind | fee |\n| road |\n"), unfilled + "| kind | fee |/| road |"},
		"other columns": {fenced("Examples:\n| size |\n| 3 |\n"), unfilled + "| size |/| 3 |"},
		"more steps":    {fenced("Examples:\nAnd it rolls\n"), unfilled + "it rolls"},
	} {
		var runs []string
		for _, pickle := range readBack(t, read(t, c.text)) {
			runs = append(runs, strings.Join(stepsOf(pickle), "/"))
		}
		if got := strings.Join(runs, "\n"); got != c.want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}
