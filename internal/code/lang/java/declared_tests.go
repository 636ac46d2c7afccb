package java

import (
	"slices"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// readTests reads the JUnit tests of a file or a class.
func readTests(c *testcases.Collector, block *syntax.Node, parent *testcases.Test) {
	for _, node := range block.All() {
		tags := testcases.TagsOf(node.First("modifiers").All(), syntax.Decorator)
		test := &testcases.Test{Parent: parent, IsGroup: node.Is("class_declaration"), Tags: tags}
		isConditional := func(tag testcases.Tag) bool {
			return text.HasAnyPrefix(testcases.TagName(tag.Text), "Disabled", "Enabled")
		}
		if testcases.HasTag(tags, "Disabled", "Ignore") || testcases.TagHolds(tags, "Test", "enabled = false") {
			test.Skip = testcases.AlwaysSkipped
		} else if slices.ContainsFunc(tags, isConditional) {
			test.Skip = testcases.SometimesSkipped
		}
		switch {
		case test.IsGroup:
			readTests(c, node.Get("body"), c.AddDeclared(test, node, node.Start))
		case node.Is("method_declaration") && testcases.HasTag(tags, "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"):
			// Spring's customary empty test fails if the application cannot start.
			test.Asserts = testcases.TagHolds(tags, "Test", "expected") || node.Get("name").String() == "contextLoads"
			c.AddDeclared(test, node, node.Start)
		}
	}
}

func isSuiteOf(file, outer []string, isPlaced bool) bool {
	return isPlaced || testcases.EndsWith(file[:len(file)-1], outer)
}
