package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// addDeclared keeps a test that is a function, or a group that is a class or a module.
func (c *collector) addDeclared(test *Test, node *syntax.Node, start int) *Test {
	name, body := node.Get("name"), node.Get("body")
	test.Name, test.Line, test.EndLine = name.String(), node.Line, node.EndLine
	if name != nil {
		test.Line = name.Line
	}
	if test.IsGroup {
		return c.add(test, start, "")
	}
	test.Asserts = test.Asserts || c.asserts(body)
	test.Skip = max(test.Skip, skipIn(body))
	return c.add(test, start, body.String())
}

// readPython reads the tests of pytest and unittest in a module or a class.
func (c *collector) readPython(block *syntax.Node, parent *Test) {
	marks := pythonMarks(block)
	for _, statement := range block.All() {
		node := statement
		if statement.Is("decorated_definition") {
			node = statement.Get("definition")
		}
		name := node.Get("name").String()
		test := &Test{Parent: parent, IsGroup: node.Is("class_definition"), Tags: tagsOf(statement.All(), "decorator")}
		test.Skip = max(marks, pythonSkip(test.Tags))
		if first := node.Get("body").At(0); first.Is("expression_statement") {
			test.Tags = append(test.Tags, tagsOf(first.All(), "string")...)
		}
		switch {
		case test.IsGroup && (strings.Contains(name, "Test") || strings.Contains(node.Get("superclasses").String(), "Test")):
			c.readPython(node.Get("body"), c.addDeclared(test, node, statement.Start))
		case node.Is("function_definition") && strings.HasPrefix(name, "test") && !hasTag(test.Tags, "fixture", "property"):
			c.addDeclared(test, node, statement.Start)
		case node.Is("if_statement"):
			c.readPython(node.Get("consequence"), parent)
		}
	}
}

// pythonMarks reads what an assignment to pytestmark does to the tests beside it.
func pythonMarks(block *syntax.Node) Skip {
	for _, statement := range block.All() {
		if assignment := statement.First("assignment"); assignment.Get("left").String() == "pytestmark" {
			value := assignment.Get("right")
			return pythonSkip(tagsOf(append([]*syntax.Node{value}, value.All()...), "call", "attribute"))
		}
	}
	return NeverSkipped
}

func pythonSkip(tags []Tag) Skip {
	switch {
	case hasTag(tags, "skip", "expectedFailure"):
		return AlwaysSkipped
	case hasTag(tags, "skipif", "skipIf", "skipUnless", "xfail"):
		return SometimesSkipped
	}
	return NeverSkipped
}

// readRust reads the test functions of a file or a module.
func (c *collector) readRust(block *syntax.Node, parent *Test) {
	items, first := block.All(), 0
	for i, node := range items {
		if node.Is("attribute_item") {
			continue
		}
		test := &Test{Parent: parent, IsGroup: node.Is("mod_item"), Tags: tagsOf(items[first:i], "attribute_item")}
		switch {
		case test.IsGroup:
			c.readRust(node.Get("body"), c.addDeclared(test, node, items[first].Start))
		case node.Is("function_item") && hasTag(test.Tags, "test", "rstest", "test_case"):
			if hasTag(test.Tags, "ignore") {
				test.Skip = AlwaysSkipped
			} else if tagHolds(test.Tags, "cfg_attr", "ignore") {
				test.Skip = SometimesSkipped
			}
			test.Asserts = hasTag(test.Tags, "should_panic") || node.Get("return_type") != nil && !onlyReturnsOk(node.Get("body"))
			c.addDeclared(test, node, items[first].Start)
		}
		first = i + 1
	}
}

func onlyReturnsOk(body *syntax.Node) bool {
	return strings.Contains(body.At(len(body.All())-1).String(), "Ok(())")
}

func tagHolds(tags []Tag, name, word string) bool {
	return slices.ContainsFunc(tags, func(tag Tag) bool { return tagName(tag.Text) == name && strings.Contains(tag.Text, word) })
}

// readJava reads the JUnit tests of a file or a class.
func (c *collector) readJava(block *syntax.Node, parent *Test) {
	for _, node := range block.All() {
		tags := tagsOf(node.First("modifiers").All(), "annotation", "marker_annotation")
		test := &Test{Parent: parent, IsGroup: node.Is("class_declaration"), Tags: tags}
		switch {
		case hasTag(tags, "Disabled", "Ignore") || tagHolds(tags, "Test", "enabled = false"):
			test.Skip = AlwaysSkipped
		case slices.ContainsFunc(tags, func(tag Tag) bool { return text.HasAnyPrefix(tagName(tag.Text), "Disabled", "Enabled") }):
			test.Skip = SometimesSkipped
		}
		switch {
		case test.IsGroup:
			c.readJava(node.Get("body"), c.addDeclared(test, node, node.Start))
		case node.Is("method_declaration") && hasTag(tags, "Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"):
			// Spring's customary empty test fails if the application cannot start.
			test.Asserts = tagHolds(tags, "Test", "expected") || node.Get("name").String() == "contextLoads"
			c.addDeclared(test, node, node.Start)
		}
	}
}
