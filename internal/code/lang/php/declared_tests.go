package php

import (
	"slices"
	"sort"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// annotation matches those of PHPUnit in a doc comment.
var annotation = lazy.Regexp(`@(?:test|group|ticket|testdox|requires|expectedException)\b[^\n*]*`)

func readTests(c *testcases.Collector) {
	namespace := ""
	c.File.Root.Walk(func(node *syntax.Node) bool {
		switch {
		case node.IsA(syntax.Module):
			namespace = strings.ReplaceAll(node.Part(syntax.Name).String(), `\`, ".")
		case node.IsA(syntax.Class, syntax.Abstract):
			readClass(c, node, namespace)
			return false
		case node.IsA(syntax.Statement):
			readPest(c, node, nil)
			return false
		}
		return true
	})
}

// readClass reads the tests of PHPUnit.
func readClass(c *testcases.Collector, class *syntax.Node, namespace string) {
	group := marked(c, class, nil)
	group.IsGroup, group.Namespace = true, namespace
	c.AddDeclared(group, class, class.Start)
	for _, method := range class.Part(syntax.Body).All() {
		test, name := marked(c, method, group), method.Part(syntax.Name).String()
		switch {
		case !method.Is("method_declaration") || method.Part(syntax.Body) == nil:
		case name == "setUp", name == "setUpBeforeClass":
			c.SkipAll(group, method.Part(syntax.Body))
		case !class.Is("trait_declaration") && class.First("base_clause") == nil, method.HasModifier("private", "protected"):
		case testcases.HasTag(test.Tags, "test", "Test"), strings.HasPrefix(name, "test") && !method.HasModifier("static"):
			c.AddDeclared(test, method, method.Start)
		}
	}
}

// marked reads the attributes of a class or a method, and the annotations in the comment before it.
func marked(c *testcases.Collector, node *syntax.Node, parent *testcases.Test) *testcases.Test {
	test := &testcases.Test{Parent: parent, Tags: testcases.TagsOf(node.Child(syntax.Modifiers).All(), syntax.Decorator)}
	comments := c.File.Comments
	end := node.Start
	if name := node.Part(syntax.Name); name != nil {
		end = name.Start // The comment may follow the attributes.
	}
	if i := sort.Search(len(comments), func(i int) bool { return comments[i].Start >= end }) - 1; i >= 0 {
		doc := comments[i]
		if strings.HasPrefix(doc.Text, "/**") && strings.TrimSpace(c.File.Text[min(doc.End, node.Start):node.Start]) == "" {
			for _, at := range annotation().FindAllStringIndex(doc.Text, -1) {
				line := doc.Line + strings.Count(doc.Text[:at[0]], "\n")
				test.Tags = append(test.Tags, testcases.Tag{Text: strings.TrimSpace(doc.Text[at[0]:at[1]]), Line: line})
			}
		}
	}
	test.Asserts = testcases.HasTag(test.Tags, "expectedException")
	if slices.ContainsFunc(test.Tags, func(tag testcases.Tag) bool {
		return text.HasAnyPrefix(testcases.TagName(tag.Text), "requires", "Requires")
	}) {
		test.Skip = testcases.SometimesSkipped
	}
	return test
}

// readPest reads the calls of it, test and describe, with the methods that are chained to each.
func readPest(c *testcases.Collector, root *syntax.Node, parent *testcases.Test) {
	root.Walk(func(statement *syntax.Node) bool {
		call := statement.At(0)
		var chained []*syntax.Node
		for ; call.Part(syntax.Owner) != nil; call = call.Part(syntax.Owner) {
			chained = append(chained, call)
		}
		word, arguments := call.Part(syntax.Name).String(), call.Part(syntax.Arguments)
		if !statement.IsA(syntax.Statement) || !text.OneOf(word, "it", "test", "describe", "todo") || arguments.At(0) == nil {
			return true
		}
		test := &testcases.Test{Parent: parent, Name: testcases.TitleOf(arguments.At(0)), IsGroup: word == "describe"}
		if test.IsInName = test.IsGroup; word == "it" {
			test.Name = "it " + test.Name
		}
		if parent != nil && !test.IsGroup {
			test.Aliases = []string{"`" + strings.Join(test.Titles(), "` → `") + "` → " + test.Name}
		}
		for _, method := range chained {
			readChained(c, test, method)
		}
		body := arguments.Child(syntax.Closure, syntax.Arrow).Part(syntax.Body)
		if body == nil && chained != nil && word != "todo" { // The chain is the test.
			body = statement
		}
		if c.AddTitled(test, statement, body); test.IsGroup && body != statement {
			readPest(c, body, test)
		}
		return false
	})
}

func readChained(c *testcases.Collector, test *testcases.Test, method *syntax.Node) {
	name, arguments := method.Part(syntax.Name).String(), method.Part(syntax.Arguments)
	switch first := arguments.At(0); {
	case name == "todo", name == "skip" && (first == nil || first.IsA(syntax.String) || first.Text == "true"):
		test.Skip = testcases.AlwaysSkipped
	case text.HasAnyPrefix(name, "skip", "onlyOn"):
		test.Skip = max(test.Skip, testcases.SometimesSkipped)
	case name == "only":
		c.Focus(test)
	case text.OneOf(name, "throws", "throwsIf", "throwsUnless"):
		test.Asserts = true
	case text.OneOf(name, "group", "ticket", "issue", "note") && arguments != nil:
		test.Tags = append(test.Tags, testcases.Tag{Text: name + arguments.Text, Line: arguments.Line})
	}
}

func skips(_, name string) testcases.Skip {
	if name == "markTestSkipped" || name == "markTestIncomplete" {
		return testcases.AlwaysSkipped
	}
	return testcases.NeverSkipped
}

// isSuiteOf also takes the class that Pest makes of a file.
func isSuiteOf(file, outer []string, isPlaced bool) bool {
	return testcases.ByNamespace(file, outer, isPlaced) || testcases.EndsWith(outer, file[len(file)-1:])
}
