// Package gherkin writes a source's acceptance scenarios as a feature file.
package gherkin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

const noKeyword = pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED

// Files gives the feature file of a source, whose first line is header as a
// comment. A source without scenarios has none.
func Files(src *pb.Source, header string) []*pb.Document {
	if len(src.GetScenarios()) == 0 {
		return nil
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\nFeature: %s\n", oneLine(header), cmp.Or(oneLine(src.GetTitle()), "Acceptance scenarios"))
	names, story := namer{}, ""
	for _, scenario := range src.GetScenarios() {
		previous := story
		story = storyLine(scenario)
		if story != previous && story != "" {
			fmt.Fprintf(&out, "\n  # %s\n", story)
		}
		writeScenario(&out, scenario, names.name(scenario))
	}
	return []*pb.Document{workspace.TextDocument("features/"+fileName(src.GetTitle())+".feature", out.String())}
}

func storyLine(scenario *pb.Scenario) string {
	if scenario.GetStoryTitle() == "" {
		return ""
	}
	return oneLine("Story " + scenario.GetStoryId() + ": " + scenario.GetStoryTitle())
}

// writeScenario needs no escapes: Gherkin reads the rest of a line that starts
// with a keyword as it stands.
func writeScenario(out *strings.Builder, scenario *pb.Scenario, name string) {
	out.WriteString("\n")
	if tags := tagsOf(scenario); len(tags) > 0 {
		fmt.Fprintf(out, "  %s\n", strings.Join(tags, " "))
	}
	steps, tables := cutExamples(scenario.GetSteps())
	if len(tables) > 0 {
		fmt.Fprintf(out, "  Scenario Outline: %s\n", name)
	} else {
		fmt.Fprintf(out, "  Scenario: %s\n", name)
	}
	for i := 0; i < len(steps); i++ {
		if text := oneLine(steps[i].GetText()); text != "" {
			fmt.Fprintf(out, "    %s %s\n", keyword(steps[i].GetKeyword()), text)
			if _, isLabel := examplesName(steps[i]); !isLabel && !strings.HasPrefix(text, "|") {
				i += writeArgument(out, steps[i+1:])
			}
		}
	}
	for _, table := range tables {
		table.write(out)
	}
}

// writeArgument writes the doc string or the data table that some steps start with, and gives how many it took.
func writeArgument(out *strings.Builder, steps []*pb.ScenarioStep) (taken int) {
	const indent = "      "
	for _, step := range steps {
		text := step.GetText()
		switch {
		case step.GetKeyword() != noKeyword:
			return taken
		case taken == 0 && spec.IsDocString(text) && strings.HasSuffix(text, "\n"+text[:len(`"""`)]):
			out.WriteString(indent + strings.ReplaceAll(text, "\n", "\n"+indent) + "\n")
			return 1
		case !strings.HasPrefix(text, "|") || strings.Contains(text, "\n") || len(cells(text)) != len(cells(steps[0].GetText())):
			return taken
		}
		out.WriteString(indent + "| " + strings.Join(cells(text), " | ") + " |\n")
		taken++
	}
	return taken
}

func tagsOf(scenario *pb.Scenario) []string {
	var tags []string
	for _, value := range append([]string{scenario.GetStoryId(), scenario.GetPriority()}, scenario.GetRequirementIds()...) {
		if words := strings.FieldsFunc(oneLine(value), func(r rune) bool { return r == ' ' || r == '@' || r == '#' }); len(words) > 0 {
			tags = append(tags, "@"+strings.Join(words, "-"))
		}
	}
	return tags
}

func keyword(part pb.StepKeyword) string {
	if part == noKeyword {
		return "*"
	}
	return english.NameOf(part.String()).Last(1).Pascal()
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

const (
	maxSummaryLength = 70  // In characters.
	maxFileNameBytes = 100 // Well below what file systems allow.
)

// namer gives each scenario of a feature a name of its own.
type namer map[string]int

// name is the scenario's title, else its action, with its starting state where
// an earlier scenario has the same action.
func (uses namer) name(scenario *pb.Scenario) string {
	name := oneLine(scenario.GetName())
	if name == "" {
		state, action := firstStep(scenario, pb.StepKeyword_STEP_KEYWORD_GIVEN), firstStep(scenario, pb.StepKeyword_STEP_KEYWORD_WHEN)
		name = english.Capitalize(summarize(cmp.Or(action, state, firstStep(scenario, noKeyword), "scenario")))
		// An action of a word or two, such as "evaluated", says too little alone.
		if state != "" && action != "" && (uses[name] > 0 || len(action) < 16) {
			name += ", given " + summarize(state)
		}
	}
	distinct := name
	for uses[distinct] > 0 {
		uses[name]++
		distinct = fmt.Sprintf("%s (%d)", name, uses[name])
	}
	uses[distinct]++
	return distinct
}

func firstStep(scenario *pb.Scenario, part pb.StepKeyword) string {
	return oneLine(lists.Find(scenario.GetSteps(), func(step *pb.ScenarioStep) bool { return step.GetKeyword() == part }).GetText())
}

// summarize shortens a long text, between words where it has any.
func summarize(text string) string {
	runes := []rune(text)
	if len(runes) <= maxSummaryLength {
		return cmp.Or(strings.TrimRight(text, ".。:"), text)
	}
	short := string(runes[:maxSummaryLength])
	if space := strings.LastIndexByte(short, ' '); space > len(short)/2 {
		short = short[:space]
	}
	return strings.TrimRight(short, " ,;:") + "…"
}

// fileName is the title's letters and digits in lower case, with hyphens between words.
func fileName(title string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(title)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || unicode.Is(unicode.Variation_Selector, r)
	})
	name := strings.Join(words, "-")
	name = strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), maxFileNameBytes)], ""), "-")
	// Windows keeps these names for devices, whatever the extension.
	if slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"}, strings.TrimRight(name, "0123456789")) {
		return name + "-feature"
	}
	return cmp.Or(name, "scenarios")
}
