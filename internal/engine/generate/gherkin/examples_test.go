package gherkin_test

import (
	"strings"
	"testing"
)

func TestOutlinesRunOnceForEachExample(t *testing.T) {
	const steps = "Given a <kind> bike\nWhen it is hired\nThen it costs <fee>\n"
	fenced := func(rest string) string { return "```gherkin\nScenario Outline: Fees\n" + steps + rest + "```" }
	const both = "a road bike/it is hired/it costs 2\na cargo bike/it is hired/it costs 5"
	const items = "- **Given** a <kind> bike\n- **When** it is hired\n- **Then** it costs <fee>\n\n"
	const titled, table = "### Scenario Outline: Fees\n" + items, "| kind | fee |\n|-|-|\n"
	const road, cargo = table + "| road | 2 |\n\n", table + "| cargo | 5 |\n\n"
	const unfilled = "a <kind> bike/it is hired/it costs <fee>/Examples:/"
	for name, c := range map[string]struct{ text, want string }{
		"fenced":     {fenced("Examples:\n| kind | fee |\n| road | 2 |\n| cargo | 5 |\n"), both},
		"two tables": {fenced("Examples: Light\n|kind|fee|\n|-|-|\n|road|2|\nExamples: Heavy\n|fee|kind|\n|5|cargo|\n"), both},
		"Markdown": {
			"### Scenario Outline: Fees\n- **Given** a <kind> bike\n- **When** it is hired\n- **Then** it costs <fee>\n\n" +
				"**Examples**:\n\n| kind | fee |\n|-|-|\n| road | 2 |\n| cargo | 5 |", both,
		},
		"Gherkin's escapes":  {fenced("Examples:\n| kind | fee |\n| a\\|b  c\\\\ | 2\\n |\n"), "a a|b  c\\ bike/it is hired/it costs 2\n"},
		"Markdown's escapes": {titled + "Examples:\n\n" + table + `| a\|b | C:\x\\y |`, `a a|b bike/it is hired/it costs C:\x\y`},
		"empty and dashed cells": {
			titled + "Examples:\n\n" + table + "| - | - |\n| | |\n| road | |",
			"a - bike/it is hired/it costs -\na  bike/it is hired/it costs \na road bike/it is hired/it costs ",
		},
		"under a heading":     {titled + "#### Examples\n\n" + road + "#### Examples: Heavy\n\n" + cargo, both},
		"beside the title":    {titled + "### Examples\n\n#### Light\n\n" + road + "#### Heavy\n\n" + cargo, both},
		"one label for two":   {titled + "Examples:\n\nLight ones.\n\n" + road + cargo + "Fees are in euros.", both},
		"no label":            {titled + road + cargo, both},
		"label on a step":     {strings.TrimSuffix(titled, "\n") + "Examples:\n\n" + road + cargo, both},
		"after an item":       {"## Acceptance Scenarios\n\n" + items + "**Examples**:\n\n" + road + cargo, both},
		"after a plain label": {"## Acceptance Scenarios\n\n" + items + "Examples:\n\n" + road + cargo, both},
		"ragged":              {fenced("Examples:\n| kind | fee |\n| road |\n"), unfilled + "| kind | fee |/| road |"},
		"other columns":       {fenced("Examples:\n| size |\n| 3 |\n"), unfilled + "| size |/| 3 |"},
		"more steps":          {fenced("Examples:\nAnd it rolls\n"), unfilled + "it rolls"},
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

func TestCellsAndArgumentsKeepTheirValues(t *testing.T) {
	const outline = "### Scenario Outline: Marks\n- **Given** <text>\n- **When** saved\n- **Then** shown\n\n| text |\n|-|\n| "
	for _, cell := range []string{"a_b_c *x*", "[a](http://b)", `"  two  spaces "`, "__init__", "&amp;", "<b>hi</b>"} {
		if runs := readBack(t, read(t, outline+cell+" |\n")); len(runs) != 1 || stepsOf(runs[0])[0] != cell {
			t.Errorf("%s: got %v", cell, runs)
		}
	}
	const fenced = "```gherkin\nScenario: Send\n  When I send\n    \"\"\"json\n    {\n      \"a\":  1\n\n    # Then }\n    \"\"\"\n" +
		"  Then the rows are\n    | k | v |\n    | 1 | a\\|b |\n```"
	steps := readBack(t, read(t, fenced))[0].Steps
	if len(steps) != 2 {
		t.Fatalf("got %d steps", len(steps))
	}
	if got := steps[0].Argument.DocString.Content; got != "{\n  \"a\":  1\n\n# Then }" {
		t.Errorf("got %q", got)
	}
	if got := steps[1].Argument.DataTable.Rows[1].Cells[1].Value; got != "a|b" {
		t.Errorf("got %q", got)
	}
}
