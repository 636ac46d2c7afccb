package gherkin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/specreferee/referee/internal/spec/infer/english"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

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
	for _, step := range scenario.GetSteps() {
		if step.GetKeyword() == part {
			return oneLine(step.GetText())
		}
	}
	return ""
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
