package kotlin

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

func readTests(c *testcases.Collector) { readMembers(c, c.File.Root, nil) }

// readMembers reads the tests of JUnit and kotlin.test in a file or a class, and finds Kotest's specs.
func readMembers(c *testcases.Collector, block *syntax.Node, parent *testcases.Test) {
	for _, node := range block.All() {
		test := annotated(node, parent)
		switch {
		case node.IsA(syntax.Class, syntax.Abstract):
			test.IsGroup, test.Namespace = true, c.File.Root.First("package_header").At(0).String()
			c.AddDeclared(test, node, node.Start)
			readMembers(c, node.Part(syntax.Body), test)
			if specName().MatchString(node.Part(syntax.Bases).String()) {
				spec{c}.read(node, test)
			}
		case !node.Is("function_declaration"):
		case testcases.HasTag(test.Tags, "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"):
			// Spring's customary empty test fails if the application cannot start.
			test.Asserts = testcases.TagHolds(test.Tags, "Test", "expected") || node.Part(syntax.Name).String() == "contextLoads"
			c.AddDeclared(test, node, node.Start)
		case testcases.HasTag(test.Tags, "BeforeEach", "BeforeTest", "Before"):
			c.SkipAll(parent, node.Part(syntax.Body))
		}
	}
}

func annotated(node *syntax.Node, parent *testcases.Test) *testcases.Test {
	annotations := node.Child(syntax.Modifiers).All()
	test := &testcases.Test{Parent: parent, Tags: testcases.TagsOf(annotations, syntax.Decorator)}
	isConditional := func(tag testcases.Tag) bool {
		return text.HasAnyPrefix(testcases.TagName(tag.Text), "Disabled", "Enabled")
	}
	if testcases.HasTag(test.Tags, "Disabled", "Ignore", "Ignored") || testcases.TagHolds(test.Tags, "Test", "enabled = false") {
		test.Skip = testcases.AlwaysSkipped
	} else if slices.ContainsFunc(test.Tags, isConditional) {
		test.Skip = testcases.SometimesSkipped
	}
	for _, annotation := range annotations {
		if testcases.TagName(annotation.Text) == "DisplayName" { // Gradle reports a test by it.
			test.Aliases = append(test.Aliases, testcases.TitleOf(annotation.Part(syntax.Arguments).At(0)))
		}
	}
	return test
}

func skips(_, name string) testcases.Skip {
	if strings.HasPrefix(name, "assume") || name == "assumingThat" {
		return testcases.SometimesSkipped
	}
	return testcases.NeverSkipped
}
