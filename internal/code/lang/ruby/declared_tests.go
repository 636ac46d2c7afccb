package ruby

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

var (
	// An x before a word of RSpec skips, and an f focuses.
	groupWord  = lazy.Regexp(`^([xf]?)(?:describe|context|feature|example_group)$`)
	testWord   = lazy.Regexp(`^([xf]?)(?:it|its|specify|example|scenario|focus|skip|pending)$`)
	sharedWord = lazy.Regexp(`^shared_(?:examples|examples_for|context)$`)
	spaces     = lazy.Regexp(`\s+`)
)

func readTests(c *testcases.Collector) { readBlock(c, c.File.Root, nil, "") }

// readBlock reads the examples of RSpec and the tests of Minitest. The scope names the modules and classes around them.
func readBlock(c *testcases.Collector, block *syntax.Node, parent *testcases.Test, scope string) {
	block.Walk(func(node *syntax.Node) bool {
		name := node.Part(syntax.Name).String()
		switch {
		case node.IsA(syntax.Class):
			readClass(c, node, scope+name)
		case node.IsA(syntax.Routine):
			if parent != nil && node.Is("method") && strings.HasPrefix(name, "test_") {
				c.AddDeclared(&testcases.Test{Parent: parent}, node, node.Start)
			} else if name == "setup" {
				c.SkipAll(parent, node.Part(syntax.Body))
			}
		case node.IsA(syntax.Call) && text.OneOf(node.Part(syntax.Owner).String(), "", "RSpec", "::RSpec"):
			return !readCallOfTest(c, node, parent, scope)
		default:
			return true
		}
		return false
	})
}

func readClass(c *testcases.Collector, class *syntax.Node, name string) {
	body := class.Part(syntax.Body)
	declaresTest := func(member *syntax.Node) bool { return strings.HasPrefix(member.Part(syntax.Name).String(), "test_") }
	var group *testcases.Test
	switch {
	case class.Is("class"):
		group = c.AddTitled(&testcases.Test{Name: name, IsGroup: true}, class, nil)
	case slices.ContainsFunc(body.All(), declaresTest): // They run in each class that takes the module in.
		group = c.AddTitled(&testcases.Test{Name: testcases.Wildcard, IsGroup: true}, class, nil)
	}
	readBlock(c, body, group, name+"::")
}

// readCallOfTest reports whether a call declares a test, a group or a hook.
func readCallOfTest(c *testcases.Collector, call *syntax.Node, parent *testcases.Test, scope string) bool {
	word, given := call.Part(syntax.Name).String(), call.Part(syntax.Arguments).All()
	var body *syntax.Node
	if block := call.Part(syntax.Arguments).Last(); block.IsA(syntax.Arrow) {
		body, given = block.Part(syntax.Body), given[:len(given)-1]
	}
	test := &testcases.Test{Parent: parent, IsGroup: groupWord().MatchString(word)}
	switch {
	case text.OneOf(word, "before", "setup"):
		c.SkipAll(parent, body)
		return true
	case text.OneOf(word, "let", "let!", "subject", "subject!", "after", "around"):
		return true
	case sharedWord().MatchString(word): // They run in whichever group asks for them.
		test.Parent, test.IsGroup, test.Name = nil, true, testcases.Wildcard
		test.Tags = testcases.TagsOf(given, syntax.String)
	case word == "test" && parent != nil && len(given) > 0:
		test.Name = "test_" + spaces().ReplaceAllString(testcases.TitleOf(given[0]), "_")
		test.Tags = testcases.TagsOf(given, syntax.String)
	case test.IsGroup && body != nil, testWord().MatchString(word) && parent != nil && (body != nil || len(given) > 0):
		test.Name = titleOf(given, scope, word == "its")
		readMetadata(c, test, word, given)
	default:
		return false
	}
	if c.AddTitled(test, call, body); test.IsGroup {
		readBlock(c, body, test, scope)
	}
	return true
}

// titleOf gives a description as RSpec words it. An example that has none is named after its matcher as it runs.
func titleOf(given []*syntax.Node, scope string, isUnnamed bool) string {
	if len(given) == 0 || isUnnamed || given[0].IsA(syntax.Pair) {
		return testcases.Wildcard
	}
	title := testcases.TitleOf(given[0])
	if given[0].Is("constant", "scope_resolution", "simple_symbol") {
		if title = strings.TrimLeft(given[0].Text, ":"); scope != "" && !given[0].Is("simple_symbol") {
			title = testcases.Wildcard + title // The constant may be one of the modules around it.
		}
	}
	if len(given) > 1 && given[1].IsA(syntax.String) {
		second := testcases.TitleOf(given[1])
		if given[0].IsA(syntax.String) || !text.HasAnyPrefix(second, "#", ".", "::") {
			title += " "
		}
		title += second
	}
	return title
}

func readMetadata(c *testcases.Collector, test *testcases.Test, word string, given []*syntax.Node) {
	isFocused := word[0] == 'f' && word != "feature"
	if word[0] == 'x' || word == "skip" || word == "pending" {
		test.Skip = testcases.AlwaysSkipped
	}
	for i, option := range given {
		if i == 0 && !option.IsA(syntax.Pair) {
			continue
		}
		test.Tags = append(test.Tags, testcases.Tag{Text: option.Text, Line: option.Line})
		key, value := option, option.Part(syntax.Value)
		if option.IsA(syntax.Pair) {
			key = option.Part(syntax.Key)
		}
		switch name := strings.Trim(key.String(), ":"); {
		case name == "focus":
			isFocused = !value.Is("false")
		case name == "if" && value.Is("false"), name == "unless" && value.Is("true"),
			text.OneOf(name, "skip", "pending") && (value == nil || value.Is("true", "string")):
			test.Skip = testcases.AlwaysSkipped
		case text.OneOf(name, "skip", "pending", "if", "unless") && !value.Is("false", "true", "nil"):
			test.Skip = max(test.Skip, testcases.SometimesSkipped)
		}
	}
	if isFocused {
		c.Focus(test)
	}
}

func skips(receiver, name string) testcases.Skip {
	if receiver == "" && text.OneOf(name, "skip", "pending", "omit") {
		return testcases.AlwaysSkipped
	}
	return testcases.NeverSkipped
}
