package reports

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
)

// junitNode is a suite or a case. One type for both keeps them in the report's order.
type junitNode struct {
	XMLName  xml.Name
	Name     string      `xml:"name,attr"`
	Class    string      `xml:"classname,attr"`
	File     string      `xml:"file,attr"`
	Line     string      `xml:"line,attr"`
	Status   string      `xml:"status,attr"`
	Failures []junitNote `xml:"failure"`
	Errors   []junitNote `xml:"error"`
	Skips    []junitNote `xml:"skipped"`
	// Surefire and nextest note each failure of a test that then passed.
	FlakyFailures []junitNote `xml:"flakyFailure"`
	FlakyErrors   []junitNote `xml:"flakyError"`
	Properties    []struct {
		Name  string `xml:"name,attr"`
		Value string `xml:"value,attr"`
	} `xml:"properties>property"`
	Children []junitNode `xml:",any"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

func (n junitNote) message() string {
	return cmp.Or(strings.TrimSpace(n.Message), strings.TrimSpace(n.Text), n.Type)
}

// JUnit reads JUnit XML. A test's Suite is its class, or else the names of the suites around it.
func JUnit(project *toolchain.Project, content []byte) ([]toolchain.TestResult, error) {
	return NewLocator(project).JUnit(content)
}

// JUnit reads one of a project's many reports.
func (l *Locator) JUnit(content []byte) ([]toolchain.TestResult, error) {
	var root junitNode
	if err := DecodeXML(content, &root); err != nil {
		return nil, fmt.Errorf("not JUnit XML: %w", err)
	}
	if name := root.XMLName.Local; name != "testsuites" && name != "testsuite" {
		return nil, fmt.Errorf("not JUnit XML: it starts with <%s>", name)
	}
	return l.appendTests(nil, root, nil), nil
}

func (l *Locator) appendTests(tests []toolchain.TestResult, node junitNode, suites []string) []toolchain.TestResult {
	switch node.XMLName.Local {
	case "testcase":
		return append(tests, l.testResult(node, suites))
	case "testsuite":
		if len(node.Failures)+len(node.Errors) > 0 { // The suite itself failed, as in its set-up.
			tests = append(tests, l.testResult(node, suites))
		}
		if node.Name != "" {
			suites = append(slices.Clip(suites), node.Name)
		}
	}
	for _, child := range node.Children {
		child.File = cmp.Or(child.File, node.File)
		tests = l.appendTests(tests, child, suites)
	}
	return tests
}

func (l *Locator) testResult(node junitNode, suites []string) toolchain.TestResult {
	test := toolchain.TestResult{Name: node.Name, Suite: node.Class, Status: toolchain.Passed}
	if node.Class == "" || node.Class == "test" { // Node's runner calls every class "test".
		test.Suite = strings.Join(suites, " > ")
	}
	test.Path = cmp.Or(l.File(node.File), l.File(node.Class), l.Class(node.Class))
	for _, property := range node.Properties {
		if property.Name == "referee.scenario" {
			test.Scenario = l.placeOf(property.Value)
		}
	}
	switch faults := slices.Concat(node.Failures, node.Errors); {
	case len(node.Skips) > 0 && (len(faults) == 0 || node.Skips[0].Type == "todo"):
		test.Status, test.Message = toolchain.Skipped, node.Skips[0].message()
	case len(faults) > 0:
		test.Status, test.Message = toolchain.Failed, faults[0].message()
		test.FailurePath, test.FailureLine = l.Place(faults[0].Text+"\n"+faults[0].Message, test.Path)
		// The attribute is the line that declares the test, so a line of the same file in the text says more.
		if line, err := strconv.Atoi(node.Line); test.Path != "" && test.FailurePath != test.Path && (err == nil || test.FailurePath == "") {
			test.FailurePath, test.FailureLine = test.Path, line
		}
	case slices.Contains([]string{"notrun", "skipped", "disabled"}, node.Status):
		test.Status = toolchain.Skipped
	case len(node.FlakyFailures)+len(node.FlakyErrors) > 0:
		test.IsFlaky, test.Message = true, slices.Concat(node.FlakyFailures, node.FlakyErrors)[0].message()
	}
	return test
}
