package python

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// readTests reads the tests of pytest and unittest in a module or a class. One that only starts a scenario is left to that.
func readTests(c *testcases.Collector, block *syntax.Node, parent *testcases.Test) {
	marks := pythonMarks(block)
	for _, statement := range block.All() {
		node := statement
		if statement.Is("decorated_definition") {
			node = statement.Get("definition")
		}
		name := node.Get("name").String()
		test := &testcases.Test{Parent: parent, IsGroup: node.Is("class_definition"), Tags: testcases.TagsOf(statement.All(), syntax.Decorator)}
		test.Skip = max(marks, pythonSkip(test.Tags))
		if first := node.Get("body").At(0); first.Is("expression_statement") {
			test.Tags = append(test.Tags, testcases.TagsOf(first.All(), syntax.String)...)
		}
		switch {
		case test.IsGroup && (strings.Contains(name, "Test") || strings.Contains(node.Get("superclasses").String(), "Test")):
			readTests(c, node.Get("body"), c.AddDeclared(test, node, statement.Start))
		case node.Is("function_definition") && strings.HasPrefix(name, "test") && !testcases.HasTag(test.Tags, "fixture", "property", "scenario"):
			c.AddDeclared(test, node, statement.Start)
		case node.Is("if_statement"):
			readTests(c, node.Get("consequence"), parent)
		}
	}
}

// shownResult matches an example that is followed by what it must print.
var shownResult = lazy.Regexp(`(?m)^\s*(?:>>> |\.\.\. ).*\n[ \t]*(?:[^\s>."']|["'][^"'\n]|\.\d)|>>> assert\b`)

func readDoctests(c *testcases.Collector) {
	if !strings.Contains(c.File.Text, ">>> ") {
		return
	}
	for _, function := range syntax.Functions(c.File) {
		if doc := function.Node.Docstring(); strings.Contains(doc.String(), ">>> ") && doc.Line > function.Line {
			name := strings.TrimPrefix(function.Owner+"."+function.Name, ".")
			c.AddExample(name, doc.Text, doc.Line, doc.EndLine, shownResult().MatchString(doc.Text))
		}
	}
}

// pythonMarks reads what an assignment to pytestmark does to the tests beside it.
func pythonMarks(block *syntax.Node) testcases.Skip {
	for _, statement := range block.All() {
		if assignment := statement.First("assignment"); assignment.Get("left").String() == "pytestmark" {
			value := assignment.Get("right")
			return pythonSkip(testcases.TagsOf(append([]*syntax.Node{value}, value.All()...), syntax.Call, syntax.Member))
		}
	}
	return testcases.NeverSkipped
}

func pythonSkip(tags []testcases.Tag) testcases.Skip {
	switch {
	case testcases.HasTag(tags, "skip", "expectedFailure"):
		return testcases.AlwaysSkipped
	case testcases.HasTag(tags, "skipif", "skipIf", "skipUnless", "xfail"):
		return testcases.SometimesSkipped
	}
	return testcases.NeverSkipped
}

func isSuiteOf(file, outer []string, isPlaced bool) bool {
	return testcases.EndsWith(file, outer) && (isPlaced || len(outer) > 0) || testcases.EndsWith(outer, file)
}
