package javascript

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

var errNoResults = errors.New("the report lists no results")

// jestResults reads the JSON report that jest and vitest share.
func jestResults(files *reports.Locator, data []byte) ([]toolchain.TestResult, error) {
	var report struct {
		TestResults []struct {
			Name, Status, Message string
			AssertionResults      []struct {
				Title, Status                   string
				AncestorTitles, FailureMessages []string
				Invocations                     int
			}
		}
	}
	if err := json.Unmarshal(data, &report); err != nil || report.TestResults == nil {
		return nil, cmp.Or(err, errNoResults)
	}
	var tests []toolchain.TestResult
	for _, file := range report.TestResults {
		name, isExplained := files.File(file.Name), false
		for _, result := range file.AssertionResults {
			test := toolchain.TestResult{
				Name: result.Title, Suite: strings.Join(result.AncestorTitles, " > "), Path: name, Status: toolchain.Skipped,
			}
			switch result.Status {
			case "passed":
				// Jest counts the tries, and vitest keeps the errors of the earlier ones.
				test.Status, test.IsFlaky = toolchain.Passed, result.Invocations > 1 || len(result.FailureMessages) > 0
			case "failed":
				test, isExplained = failed(files, test, strings.Join(result.FailureMessages, "\n")), true
			}
			tests = append(tests, test)
		}
		if file.Status == "failed" && !isExplained {
			tests = append(tests, failed(files, toolchain.TestResult{Name: name, Path: name}, file.Message))
		}
	}
	// Files end in any order.
	slices.SortStableFunc(tests, func(a, b toolchain.TestResult) int { return strings.Compare(a.Path, b.Path) })
	return tests, nil
}

func mochaResults(files *reports.Locator, data []byte) ([]toolchain.TestResult, error) {
	type result struct {
		Title, FullTitle, File string
		CurrentRetry           int
		Err                    struct{ Message, Stack string }
	}
	var report struct{ Passes, Pending, Failures []result }
	if err := json.Unmarshal(data, &report); err != nil || report.Passes == nil {
		return nil, cmp.Or(err, errNoResults)
	}
	var tests []toolchain.TestResult
	add := func(results []result, status toolchain.TestStatus) {
		for _, r := range results {
			suite := strings.TrimSpace(strings.TrimSuffix(r.FullTitle, r.Title))
			test := toolchain.TestResult{Name: r.Title, Suite: suite, Path: files.File(r.File), Status: status}
			test.IsFlaky = status == toolchain.Passed && r.CurrentRetry > 0
			if status == toolchain.Failed {
				test = failed(files, test, cmp.Or(r.Err.Stack, r.Err.Message))
			}
			tests = append(tests, test)
		}
	}
	add(report.Passes, toolchain.Passed)
	add(report.Pending, toolchain.Skipped)
	add(report.Failures, toolchain.Failed)
	return tests, nil
}

// nodeEvent is a line that reporter.mjs wrote.
type nodeEvent struct {
	Type, Name, File, FailureType, Message, Stack string
	Nesting                                       int
	Skipped, Suite                                bool
}

func (p *project) nodeResults(files *reports.Locator, data []byte) ([]toolchain.TestResult, error) {
	var tests []toolchain.TestResult
	var titles []string
	stderr := map[string][]string{}
	for line := range strings.Lines(string(data)) {
		var event nodeEvent
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			return nil, err
		}
		titles = titles[:max(0, min(event.Nesting, len(titles)))]
		test := toolchain.TestResult{Name: event.Name, Suite: strings.Join(titles, " > "), Path: files.File(event.File), Status: toolchain.Passed}
		// Node reports a file that crashed or has no tests as a test of that name.
		isFile := event.Nesting == 0 && event.File != "" && strings.HasSuffix(event.File, event.Name) &&
			files.File(event.Name) == test.Path && syntax.LanguageOf(event.Name) != ""
		if isFile {
			test.Name = test.Path
		}
		switch {
		case event.Type == "test:start":
			titles = append(titles, event.Name)
		case event.Type == "test:stderr":
			stderr[test.Path] = append(stderr[test.Path], event.Message)
		case event.Skipped:
			test.Status = toolchain.Skipped
			tests = append(tests, test)
		case event.Type == "test:pass":
			if !event.Suite && (!isFile || p.assertsPlainly(test.Path)) {
				tests = append(tests, test)
			}
		case isFile:
			tests = append(tests, failed(files, test, cmp.Or(strings.Join(stderr[test.Path], ""), event.Message)))
		case event.FailureType != "subtestsFailed" || !event.Suite:
			tests = append(tests, failed(files, test, cmp.Or(event.Stack, event.Message)))
		}
	}
	return tests, nil
}

var topLevelAssertion = lazy.Regexp(`(?m)^(?:await )?assert(?:\.\w+)*\(`)

// assertsPlainly reports whether a file that declares no tests is one itself.
func (p *project) assertsPlainly(name string) bool {
	text, _ := p.Code.Read(name) // What cannot be read asserts nothing.
	return topLevelAssertion().MatchString(text)
}

// failed marks a test as failed, with the message and the place that a stack trace gives.
func failed(files *reports.Locator, test toolchain.TestResult, trace string) toolchain.TestResult {
	trace = toolchain.Plain(trace)
	message, _, _ := strings.Cut(trace, "\n    at ")
	test.Status, test.Message = toolchain.Failed, strings.TrimSpace(message)
	test.FailurePath, test.FailureLine = files.Place(trace, test.Path)
	test.FailurePath = cmp.Or(test.FailurePath, test.Path)
	return test
}

// complete keeps the coverage of product code. For a tool that measures only what is loaded, it
// adds the other files as uncovered, and counts only the lines on which a statement starts.
func (p *project) complete(measured []toolchain.FileCoverage, onlyLoaded bool) []toolchain.FileCoverage {
	ran := map[string]map[int]bool{}
	for _, file := range measured {
		ran[file.Path] = file.Lines
	}
	var files []toolchain.FileCoverage
	for _, name := range p.sources() {
		lines := ran[name]
		if onlyLoaded {
			lines = statementCoverage(p.Code.Parse(name), lines)
		}
		if len(lines) > 0 {
			files = append(files, toolchain.FileCoverage{Path: name, Lines: lines})
		}
	}
	return reports.Merged(files)
}

func statementCoverage(file *syntax.File, ran map[int]bool) map[int]bool {
	lines := statementLines(file)
	if ran != nil && (file.Root == nil || file.ErrorLine > 0) {
		return ran
	}
	for line := range lines {
		if hit, isMeasured := ran[line]; isMeasured || ran == nil {
			lines[line] = hit
		} else {
			delete(lines, line)
		}
	}
	return lines
}

// statementLines gives the lines that have code to run. Types have none.
func statementLines(file *syntax.File) map[int]bool {
	lines := map[int]bool{}
	if file.Root == nil {
		for i := range strings.Count(file.Text, "\n") + 1 {
			lines[i+1] = false
		}
	}
	file.Root.Walk(func(node *syntax.Node) bool {
		switch {
		case node.Is("import_statement", "interface_declaration", "type_alias_declaration", "ambient_declaration"):
			return false
		case node.Is("export_statement", "empty_statement", "statement_block"):
		case strings.HasSuffix(node.Symbol, "_statement"), strings.HasSuffix(node.Symbol, "_declaration"),
			node.Field == "body" && node.Parent.Is("arrow_function"), node.Field == "value" && node.Parent.Is("export_statement"):
			lines[node.Line] = false
		}
		return true
	})
	return lines
}
