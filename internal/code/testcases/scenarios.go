package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Step is where the code of a scenario's step lies.
type Step struct {
	Path          string
	Line, EndLine int
}

// Wording is the same for two scenarios whose steps differ only in spacing and letter case.
func Wording(steps []string) string {
	lines := lists.Map(steps, func(step string) string { return strings.Join(strings.Fields(strings.ToLower(step)), " ") })
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

var (
	// exampleNumber is what behave and Cucumber put after the name of an outline.
	exampleNumber = lazy.Regexp(`(?: -- @\d+\.\d+.*| #\d+|(?: - [^#]*?)? - (?:Example )?#\d+\.\d+.*)$`)
	outlineValue  = lazy.Regexp(`<[^<>]+>`)
)

// ofScenario goes by the line that the runner gave. JUnit XML has none, and only names a scenario and its feature.
func (r *Run) ofScenario(test *Test) []toolchain.TestResult {
	if placed := r.scenarios[test.File.Path]; placed != nil {
		return lists.Filter(placed, func(result toolchain.TestResult) bool {
			return test.Line <= result.Scenario.Line && result.Scenario.Line <= test.EndLine
		})
	}
	if test.Parent == nil {
		return nil
	}
	feature, pattern := test.Parent.Name, outlineValue().ReplaceAllString(test.Name, Wildcard)
	return lists.Filter(r.unplaced, func(result toolchain.TestResult) bool {
		name, startsWithFeature := strings.CutPrefix(result.Name, feature+" - ")
		if !startsWithFeature && result.Suite != feature && !strings.HasSuffix(result.Suite, "."+feature) {
			return false
		}
		return slices.ContainsFunc([]string{name, exampleNumber().ReplaceAllString(name, "")}, func(name string) bool {
			_, afterRule, _ := strings.Cut(name, " - ")
			return fits(pattern, name) || afterRule != "" && fits(pattern, afterRule)
		})
	})
}

// AddExample keeps a doctest: the documentation of the function with the name, which holds an example.
func (c *Collector) AddExample(name, documentation string, line, endLine int, asserts bool) {
	tags := []Tag{{Text: documentation, Line: line}}
	c.Add(&Test{Name: name, Line: line, EndLine: endLine, Tags: tags, Asserts: asserts, IsExample: true}, 0, documentation)
}

// ofExample finds a doctest's results, which are named by its function, after a path or a module.
func (r *Run) ofExample(test *Test) []toolchain.TestResult {
	return lists.Filter(r.found[[2]string{test.File.Path, anyName}], func(result toolchain.TestResult) bool {
		before, isNamed := strings.CutSuffix(result.Name, test.Name)
		return isNamed && before != "" && strings.ContainsAny(before[len(before)-1:], ".: ")
	})
}

// IsSameExample reports whether two versions of a doctest say the same. They have no tokens to compare.
func (t *Test) IsSameExample(other *Test) bool { return other != nil && t.body == other.body }
