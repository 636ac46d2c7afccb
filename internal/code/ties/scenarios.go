package ties

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/relevance"
)

// testWords is what the name and the code of a test say, without its comments.
type testWords struct {
	stems    map[string]bool
	statuses []int
}

// TestWords is the fact that TestOf needs. It holds the words of each test of a file, in order.
var TestWords = facts.Define("test words", func(file *syntax.File) *[]testWords {
	declared := testcases.Scan(file)
	if declared == nil {
		return nil
	}
	lines := strings.Split(syntax.WithoutComments(file), "\n")
	return new(lists.Map(declared.Tests, func(test *testcases.Test) testWords {
		own := test
		if test.IsRow && test.Parent != nil {
			own = test.Parent
		}
		said := test.FullName() + " " + strings.Join(lines[min(own.Line-1, len(lines)):min(own.EndLine, len(lines))], " ")
		return testWords{lists.Set(relevance.Stems(said)), statusesIn(said)}
	}))
})

var refusalStatus = lazy.Regexp(`(?:^|\D)([45]\d\d)(?:\D|$)`)

// statusesIn finds the statuses of refusals, by number or as StatusNotFound, NOT_FOUND and isNotFound.
func statusesIn(said string) (statuses []int) {
	for _, match := range refusalStatus().FindAllStringSubmatch(said, -1) {
		status, _ := strconv.Atoi(match[1]) // It is three digits.
		statuses = append(statuses, status)
	}
	folded := text.Fold(strings.ReplaceAll(said, " ", "."))
	for status := http.StatusBadRequest; status <= http.StatusServiceUnavailable; status++ {
		if name := text.Fold(http.StatusText(status)); name != "" && strings.Contains(folded, name) {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// TestOf gives a passing test that is about a scenario, or says what no test has. A test is about it if it cites the scenario or
// its requirement, or else by its words. That shows a test to be there, and not that the scenario holds.
func (c *Code) TestOf(f *features.Feature, scenario links.Scenario, run *testcases.Run) (_ *testcases.Test, lacking string) {
	passes := func(test *testcases.Test) bool {
		return !test.IsGroup && !links.IsVariant(test, scenario.Scenario) && links.Weigh(test, func(test *testcases.Test) []pb.Status {
			return lists.Map(run.Of(test), func(result toolchain.TestResult) pb.Status { return result.Status.Proto() })
		}) == links.Passed
	}
	// Where a feature file has the scenario itself, no other test stands in for it.
	if own := lists.Map(c.Links.Running(scenario.Scenario), func(mark links.Mark) *testcases.Test { return c.kept(mark.Test) }); len(own) > 0 {
		return lists.Find(own, passes), "its scenario in " + own[0].File.Path + " did not pass with steps that assert"
	}
	if cited := lists.Find(c.citing(f, scenario), passes); cited != nil {
		return cited, ""
	}
	wanted := c.wordsOf(f, scenario)
	var best *testcases.Test
	most, lacking := 0, "no passing test has the words of its outcome"
	for _, file := range c.Store.Files() {
		if TestWords.Of(file) == nil {
			continue
		}
		for i, words := range *TestWords.Of(file) {
			test, fit := facts.Tests.Of(file).Tests[i], wanted.fit(words)
			switch {
			case fit <= most || !passes(test) || c.runsAnother(f, test):
			case len(wanted.statuses) > 0 && !slices.ContainsFunc(wanted.statuses,
				func(status int) bool { return slices.Contains(words.statuses, status) }):
				lacking = fmt.Sprintf("no passing test about it expects %d", wanted.statuses[0])
			default:
				best, most = test, fit
			}
		}
	}
	return best, lacking
}

// runsAnother reports whether a test is a feature file's copy of one of the scenarios, and so speaks for that one alone.
func (c *Code) runsAnother(f *features.Feature, test *testcases.Test) bool {
	return test.Wording != "" && slices.ContainsFunc(f.Scenarios, func(other links.Scenario) bool {
		return slices.ContainsFunc(c.Links.Running(other.Scenario), func(mark links.Mark) bool { return mark.Test.Wording == test.Wording })
	})
}

func (c *Code) citing(f *features.Feature, scenario links.Scenario) (tests []*testcases.Test) {
	marks, _ := c.Links.Of(f.Linked, scenario.ID)
	for _, mark := range lists.Filter(marks, func(mark links.Mark) bool { return mark.Test != nil }) {
		tests = append(tests, c.kept(mark.Test))
	}
	for _, r := range f.Requirements {
		if slices.Contains(scenario.GetRequirementIds(), r.GetId()) {
			tests = append(tests, c.testsOf(r)...)
		}
	}
	return tests
}

// scenarioWords is what a test of a scenario would say.
type scenarioWords struct {
	// setting holds the stems of its Given and When, and outcome those of its Then.
	setting, outcome []string
	// isAboutRoute says that its When is a request to a route of the code. A test of that may word the outcome in any way.
	isAboutRoute bool
	statuses     []int
}

// stepsOf joins a scenario's steps of each sort, with a space before each.
func stepsOf(scenario links.Scenario) (given, when, then string) {
	steps, keyword := map[pb.StepKeyword]string{}, pb.StepKeyword_STEP_KEYWORD_THEN
	for _, step := range scenario.GetSteps() {
		if own := step.GetKeyword(); own == pb.StepKeyword_STEP_KEYWORD_GIVEN || own == pb.StepKeyword_STEP_KEYWORD_WHEN ||
			own == pb.StepKeyword_STEP_KEYWORD_THEN {
			keyword = own
		}
		steps[keyword] += " " + step.GetText()
	}
	return steps[pb.StepKeyword_STEP_KEYWORD_GIVEN], steps[pb.StepKeyword_STEP_KEYWORD_WHEN], steps[pb.StepKeyword_STEP_KEYWORD_THEN]
}

func (c *Code) wordsOf(f *features.Feature, scenario links.Scenario) scenarioWords {
	given, when, then := stepsOf(scenario)
	telling := func(text string) []string {
		return lists.Filter(english.Distinct(relevance.Stems(text)), func(stem string) bool { return !english.System.Has(stem) })
	}
	wanted := scenarioWords{setting: telling(given + when), outcome: telling(then + " " + scenario.GetName())}
	for _, match := range refusalStatus().FindAllStringSubmatch(then, -1) {
		if status, _ := strconv.Atoi(match[1]); http.StatusText(status) != "" && status != http.StatusInternalServerError {
			wanted.statuses = append(wanted.statuses, status)
		}
	}
	surface := c.SurfaceOf(f)
	ranked := surface.pick(surface.linker.Link(relevance.Query{Text: when, Context: given + then}).Ranked)
	wanted.isAboutRoute = len(ranked) > 0 && ranked[0].Endpoint != nil
	return wanted
}

// fit counts the words that a test shares with the scenario. It is 0 for one that cannot be about it.
func (w scenarioWords) fit(test testWords) int {
	has := func(stem string) bool { return test.stems[stem] }
	setting, outcome := lists.Count(w.setting, has), lists.Count(w.outcome, has)
	if outcome == 0 && (setting == 0 || !w.isAboutRoute && w.statuses == nil && (setting < 2 || w.outcome != nil && setting < 3)) {
		return 0
	}
	return setting + 2*outcome
}
