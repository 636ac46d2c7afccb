package csharp

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// testMark matches the attributes of xUnit, NUnit and MSTest, and those that projects derive from them, such as SkippableFact.
var testMark = lazy.Regexp(`^(?:\w*(?:Fact|Theory|TestMethod)|Test|TestCase|TestCaseSource)$`)

func readTests(c *testcases.Collector) { readMembers(c, c.File.Root, nil, "") }

func readMembers(c *testcases.Collector, block *syntax.Node, parent *testcases.Test, namespace string) {
	for _, node := range block.All() {
		inner := strings.TrimPrefix(namespace+"."+node.Part(syntax.Name).String(), ".")
		switch {
		case node.Is("file_scoped_namespace_declaration"):
			namespace = inner
		case node.IsA(syntax.Module):
			readMembers(c, node.Part(syntax.Body), parent, inner)
		case node.IsA(syntax.Members):
			readMembers(c, node, parent, namespace)
		case node.IsA(syntax.Class, syntax.Abstract):
			group := marked(node, parent)
			group.IsGroup, group.Namespace = true, namespace
			readMembers(c, node.Part(syntax.Body), c.AddDeclared(group, node, node.Start), namespace)
		case node.Is("method_declaration"):
			readMethod(c, node, marked(node, parent))
		}
	}
}

func readMethod(c *testcases.Collector, method *syntax.Node, test *testcases.Test) {
	switch {
	case slices.ContainsFunc(test.Tags, func(tag testcases.Tag) bool { return testMark().MatchString(markName(tag.Text)) }):
		c.AddDeclared(test, method, method.Start)
	case testcases.HasTag(test.Tags, "SetUp", "OneTimeSetUp", "TestInitialize"):
		c.SkipAll(test.Parent, method.Part(syntax.Body))
	}
}

func markName(attribute string) string {
	return strings.TrimSuffix(testcases.TagName(attribute), "Attribute")
}

// marked reads what the attributes of a class or a method say.
func marked(node *syntax.Node, parent *testcases.Test) *testcases.Test {
	attributes := node.Child(syntax.Modifiers).All()
	test := &testcases.Test{Parent: parent, Tags: testcases.TagsOf(attributes, syntax.Decorator)}
	if node.Parent.Is("preproc_if", "preproc_elif", "preproc_else") {
		test.Skip = testcases.SometimesSkipped
	}
	for _, attribute := range attributes {
		name := markName(attribute.Text)
		switch {
		case !attribute.IsA(syntax.Decorator):
		case name == "Ignore", name == "Explicit":
			test.Skip = testcases.AlwaysSkipped
		case name == "Platform", strings.HasSuffix(name, "Condition"):
			test.Skip = max(test.Skip, testcases.SometimesSkipped)
		case strings.HasPrefix(name, "ExpectedException"):
			test.Asserts = true
		}
		for _, option := range attribute.Part(syntax.Arguments).All() {
			readOption(test, attribute, option.Part(syntax.Key).String(), option.Part(syntax.Value))
		}
	}
	return test
}

func readOption(test *testcases.Test, attribute *syntax.Node, key string, value *syntax.Node) {
	isRow := text.OneOf(markName(attribute.Text), "InlineData", "MemberData", "TestCase", "DataRow")
	switch {
	case key == "ExpectedResult":
		test.Asserts = true
	case key == "DisplayName", key == "TestName":
		test.Aliases = append(test.Aliases, testcases.TitleOf(value))
	case !text.OneOf(key, "Skip", "Ignore", "IgnoreReason", "IgnoreMessage", "Explicit") || text.OneOf(value.String(), "null", "false"):
	case isRow || text.ContainsAny(attribute.Text, "SkipWhen", "SkipUnless"):
		test.Skip = max(test.Skip, testcases.SometimesSkipped)
	default:
		test.Skip = testcases.AlwaysSkipped
	}
}

func skips(receiver, name string) testcases.Skip {
	switch {
	case receiver == "Assert" && text.OneOf(name, "Ignore", "Inconclusive", "Skip", "Pass"):
		return testcases.AlwaysSkipped
	case receiver == "Assume", receiver == "Skip", receiver == "Assert" && strings.HasPrefix(name, "Skip"):
		return testcases.SometimesSkipped
	}
	return testcases.NeverSkipped
}
