package php

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// junitSuite is PHPUnit's kind of JUnit XML, where an <error> may be a mere warning, and each message begins with the test's name.
type junitSuite struct {
	Suites []junitSuite `xml:"testsuite"`
	Cases  []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name     string      `xml:"name,attr"`
	Class    string      `xml:"class,attr"`
	File     string      `xml:"file,attr"`
	Line     int         `xml:"line,attr"`
	Failures []junitNote `xml:"failure"`
	Errors   []junitNote `xml:"error"`
	Warnings []junitNote `xml:"warning"`
	Skips    []junitNote `xml:"skipped"`
}

type junitNote struct {
	Type string `xml:"type,attr"`
	Text string `xml:",chardata"`
}

func (s junitSuite) cases() []junitCase {
	return slices.Concat(s.Cases, lists.FlatMap(s.Suites, junitSuite.cases))
}

func (p *project) results(content []byte) ([]toolchain.TestResult, error) {
	var root junitSuite
	if err := reports.DecodeXML(content, &root); err != nil {
		return nil, err
	}
	locator := reports.NewLocator(p.Project)
	return lists.Map(root.cases(), func(c junitCase) toolchain.TestResult { return c.result(locator) }), nil
}

var (
	dataSet = lazy.Regexp(`(?s) with data set (.*)`)
	// aroundMessage matches the line that names the test, and the trace.
	aroundMessage = lazy.Regexp(`\A[\w\\]+::.*\n|(?m)^(?:/|[A-Z]:\\|phar:|at ).*:\d+$`)
	// isRisky matches what PHPUnit 9 logs as an error for a test that passed, as when it asserted nothing.
	isRisky = lazy.Regexp(`^PHPUnit\\.*(?:Risky|UnintentionallyCovered|CoveredCodeNotExecuted|MissingCovers|OutputError)`)
)

func (c junitCase) result(locator *reports.Locator) toolchain.TestResult {
	file, _, _ := strings.Cut(c.File, "::") // Pest adds the title.
	test := toolchain.TestResult{
		Name: dataSet().ReplaceAllString(c.Name, "[$1]"), Suite: strings.ReplaceAll(c.Class, `\`, "."),
		Path: locator.File(file), Status: toolchain.Passed,
	}
	faults := lists.Filter(slices.Concat(c.Failures, c.Errors), func(note junitNote) bool { return !isRisky().MatchString(note.Type) })
	switch {
	case faults != nil:
		test.Status = toolchain.Failed
		test.Message = cmp.Or(strings.TrimSpace(aroundMessage().ReplaceAllString(faults[0].Text, "")), faults[0].Type)
		test.FailurePath, test.FailureLine = locator.Place(strings.ReplaceAll(faults[0].Text, "\n/", "\nat /"), test.Path)
		if test.FailurePath == "" {
			test.FailurePath, test.FailureLine = test.Path, c.Line
		}
	case c.Skips != nil, c.Warnings != nil && c.Name == "Warning": // So PHPUnit 9 logs a class that has no tests.
		test.Status = toolchain.Skipped
	}
	return test
}

type cloverFile struct {
	Name  string `xml:"name,attr"`
	Lines []struct {
		Number int    `xml:"num,attr"`
		Type   string `xml:"type,attr"`
		Count  int    `xml:"count,attr"`
	} `xml:"line"`
}

// coverage reads Clover's format, which every version of PHPUnit writes.
func (p *project) coverage(report string) (files []toolchain.FileCoverage, missing string) {
	var clover struct {
		Files    []cloverFile `xml:"project>file"`
		Packaged []cloverFile `xml:"project>package>file"`
	}
	content, err := contain.ReadFile(report)
	if err != nil || reports.DecodeXML(content, &clover) != nil {
		return nil, "PHPUnit wrote no coverage; see that its settings name the source folders, and that pcov or Xdebug works"
	}
	locator := reports.NewLocator(p.Project)
	for _, file := range slices.Concat(clover.Files, clover.Packaged) {
		lines := map[int]bool{}
		for _, line := range file.Lines {
			if line.Type == "stmt" {
				lines[line.Number] = line.Count > 0
			}
		}
		files = append(files, toolchain.FileCoverage{Path: locator.File(file.Name), Lines: lines})
	}
	return reports.Merged(files), ""
}
