package javascript

import (
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

type testReader struct {
	*testcases.Collector
	// focused holds the tests and groups that are marked "only".
	focused map[*testcases.Test]bool
}

func readTests(collector *testcases.Collector) {
	c := testReader{collector, map[*testcases.Test]bool{}}
	c.readScript(c.File.Root, nil)
	c.skipUnfocused()
}

// readScript reads describe, it and test calls of JavaScript and TypeScript.
func (c testReader) readScript(root *syntax.Node, parent *testcases.Test) {
	root.Walk(func(node *syntax.Node) bool {
		if !node.Is("call_expression") {
			return true
		}
		test, callback := c.scriptTest(node, parent)
		if test != nil {
			c.readScript(callback, test)
		}
		return test == nil
	})
}

// chain gives the names of a callee such as it.skip.each(rows), and what they are given.
func chain(callee *syntax.Node) (names []string, arguments []*syntax.Node) {
	for callee.Is("member_expression", "call_expression") {
		if callee.Is("call_expression") {
			callee, arguments = callee.Get("function"), append(arguments, callee.Get("arguments"))
		} else {
			callee, names = callee.Get("object"), append(names, callee.Get("property").String())
		}
	}
	names = append(names, callee.String())
	slices.Reverse(names)
	return names, arguments
}

func (c testReader) scriptTest(call *syntax.Node, parent *testcases.Test) (*testcases.Test, *syntax.Node) {
	names, given := chain(call.Get("function"))
	if parent != nil && !parent.IsGroup && len(names) == 2 && names[0] == "t" && names[1] == "test" {
		names = names[1:]
	}
	test := &testcases.Test{
		Parent: parent, Line: call.Line, EndLine: call.EndLine, Tags: testcases.TagsOf(given, syntax.ArgumentList, syntax.Template),
	}
	arguments := call.Get("arguments")
	title, callback := arguments.At(0), arguments.Child(syntax.Arrow, syntax.Closure)
	if !readModifiers(test, names) || title == nil {
		return nil, nil
	}
	hasCode := slices.ContainsFunc(arguments.All()[1:], func(argument *syntax.Node) bool { return !argument.Is("object", "number") })
	if !title.Is("string", "template_string") && (title == callback || callback == nil ||
		test.Skip != testcases.NeverSkipped && parent != nil && !parent.IsGroup) {
		return nil, nil // Such as test.skip(condition, "reason").
	}
	test.Name = scriptTitle(title)
	if slices.Contains(names, "each") || slices.Contains(names, "for") {
		test.Name = testcases.WithWildcards(test.Name)
	}
	readOptions(test, arguments.First("object"))
	if !hasCode {
		test.Skip = testcases.AlwaysSkipped
	}
	if !test.IsGroup {
		test.Asserts = callback == nil || c.Asserts(callback.Get("body"))
		test.Skip = max(test.Skip, testcases.SkipIn(callback.Get("body")))
	}
	if slices.Contains(names, "only") || names[0] == "fit" || names[0] == "fdescribe" {
		c.focused[test] = true
	}
	return c.Add(test, call.Start, callback.String()), callback
}

// readModifiers reports whether the names of a callee declare a test or a group.
func readModifiers(t *testcases.Test, names []string) bool {
	switch names[0] {
	case "describe", "suite", "context", "fdescribe", "xdescribe", "xcontext":
		t.IsGroup = true
	case "it", "test", "specify", "fit", "xit", "xtest":
	default:
		return false
	}
	if names[0][0] == 'x' {
		t.Skip = testcases.AlwaysSkipped
	}
	for _, name := range names[1:] {
		switch name {
		case "describe":
			t.IsGroup = true
		case "skip", "todo", "fixme", "fails", "failing", "fail":
			t.Skip = testcases.AlwaysSkipped
		case "skipIf", "runIf":
			t.Skip = max(t.Skip, testcases.SometimesSkipped)
		case "only", "each", "for", "concurrent", "sequential", "serial", "parallel", "shuffle":
		default:
			return false
		}
	}
	return true
}

func readOptions(t *testcases.Test, options *syntax.Node) {
	for _, pair := range options.All() {
		t.Tags = append(t.Tags, testcases.Tag{Text: pair.Text, Line: pair.Line})
		switch value := pair.Get("value"); {
		case !text.OneOf(pair.Get("key").String(), "skip", "todo", "fails") || value.Is("false"):
		case value.Is("true", "string"):
			t.Skip = testcases.AlwaysSkipped
		default:
			t.Skip = max(t.Skip, testcases.SometimesSkipped)
		}
	}
}

func scriptTitle(title *syntax.Node) string {
	if title.Is("binary_expression") {
		return scriptTitle(title.Get("left")) + scriptTitle(title.Get("right"))
	}
	if !title.Is("string", "template_string") {
		return testcases.Wildcard
	}
	var name strings.Builder
	next := 1
	for _, part := range title.All() {
		if part.Is("template_substitution", "escape_sequence") {
			name.WriteString(title.Text[next : part.Start-title.Start])
			next = part.Start - title.Start + len(part.Text)
			if part.Is("template_substitution") {
				name.WriteString(testcases.Wildcard)
			} else if text, err := strconv.Unquote(`"` + part.Text + `"`); err == nil {
				name.WriteString(text)
			} else {
				name.WriteString(part.Text[1:])
			}
		}
	}
	return name.String() + title.Text[min(next, len(title.Text)):max(next, len(title.Text)-1)]
}

// skipUnfocused marks what an "only" elsewhere in the file may keep from running.
func (c testReader) skipUnfocused() {
	for _, test := range c.Tests {
		if c.focused[test.Parent] {
			c.focused[test] = true
		}
		if len(c.focused) > 0 && !c.focused[test] && !test.IsGroup {
			test.Skip = max(test.Skip, testcases.SometimesSkipped)
		}
	}
}
