package rust

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// section is what one test program printed. Stable Rust has no other form for it than this text.
type section struct {
	planned int
	// tests have their full names, and their whole output as the message.
	tests []toolchain.TestResult
	// ended says that the program came to its summary.
	ended bool
}

var (
	sectionStart = lazy.Regexp(`running (\d+) tests?$`)
	testLine     = lazy.Regexp(`test (\S+|\S.* - .*\(line \d+\))(?: - should panic| - compile fail| - compile)? \.\.\. (.*)$`)
	outputStart  = lazy.Regexp(`^---- (.+) stdout ----$`)
)

func readSections(text string) []section {
	var sections []section
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for index := 0; index < len(lines); index++ {
		if match := sectionStart().FindStringSubmatch(lines[index]); match != nil {
			s := section{planned: toolchain.Number(match[1])}
			index += s.read(lines[index+1:])
			slices.SortStableFunc(s.tests, func(a, b toolchain.TestResult) int { return strings.Compare(a.Name, b.Name) })
			sections = append(sections, s)
		}
	}
	return sections
}

// read takes the section's lines, and says how many they were.
func (s *section) read(lines []string) int {
	for index, line := range lines {
		switch match := testLine().FindStringSubmatch(line); {
		case match != nil:
			s.tests = append(s.tests, toolchain.TestResult{Name: match[1], Status: statusOf(match[2])})
		case line == "failures:":
			return index + s.readFailures(lines[index:])
		case strings.HasPrefix(line, "test result: "):
			s.ended = true
			return index + 1
		case sectionStart().MatchString(line):
			s.failUnfinished(lines[:index])
			return index
		}
	}
	s.failUnfinished(lines)
	return len(lines)
}

// statusOf reads the end of a test's line. A child process may print in place
// of the status; the test has then passed unless the list of failures names it.
func statusOf(ending string) toolchain.TestStatus {
	switch {
	case strings.HasPrefix(ending, "ignored"):
		return toolchain.Skipped
	case strings.HasPrefix(ending, "FAILED"):
		return toolchain.Failed
	}
	return toolchain.Passed
}

// failUnfinished marks the test that had been announced when its program died.
func (s *section) failUnfinished(lines []string) {
	for _, line := range slices.Backward(lines) {
		if match := testLine().FindStringSubmatch(line); match != nil {
			if last := &s.tests[len(s.tests)-1]; last.Status == toolchain.Passed && match[2] != "ok" {
				last.Status, last.Message = toolchain.Failed, "the test program stopped in this test"
			}
			return
		}
	}
}

// readFailures reads the failed tests' output and the list of their names, through the summary.
func (s *section) readFailures(lines []string) int {
	outputs, listed := map[string][]string{}, map[string]bool{}
	current, size := "", len(lines)
	for index, line := range lines {
		if current == "" && strings.HasPrefix(line, "test result: ") {
			s.ended, size = true, index+1
			break
		}
		switch match := outputStart().FindStringSubmatch(line); {
		case match != nil:
			current = match[1]
		case line == "failures:":
			current = ""
		case current != "":
			outputs[current] = append(outputs[current], line)
		default:
			listed[strings.TrimSpace(line)] = true
		}
	}
	for index := range s.tests {
		if test := &s.tests[index]; listed[test.Name] {
			test.Status, test.Message = toolchain.Failed, strings.Join(outputs[test.Name], "\n")
		}
	}
	return size
}
