package testcases

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// NamesAssertion reports whether a function's name says that it can fail a test.
func NamesAssertion(name string) bool {
	name = strings.ToLower(strings.TrimLeft(name, "_"))
	if text.HasAnyPrefix(name, "checkout", "checksum", "checkpoint", "checkbox") {
		return false
	}
	return strings.Contains(name, "assert") || text.HasAnyPrefix(name, "check", "expect", "verify", "must", "should", "ensure")
}

// Calls of test libraries that fail a test, and whose names do not say so.
var assertingCalls = []string{
	"fail", "raises", "warns", "deprecated_call", "raise_for_status", "throws", "rejects", "doesNotThrow", "doesNotReject",
	"strictEqual", "deepStrictEqual", "deepEqual", "notStrictEqual", "notEqual", "equal", "ok", "ifError", "snapshot",
	"unwrap", "unwrap_err", "panic", "unreachable", "andExpect", "andExpectAll", "statusCode", "until", "waitFor",
}

// callee gives the name that a node calls and what it is called on. The name is empty for any other node.
func callee(node *syntax.Node) (receiver, name string) {
	var whole string
	switch node.Kind {
	case syntax.Call, syntax.MacroCall:
		if name := node.Part(syntax.Name); name != nil {
			return node.Part(syntax.Owner).String(), name.Text
		}
		function := node.Part(syntax.Callee)
		if function.IsA(syntax.Converted) {
			function = function.At(0)
		}
		whole = function.String()
	}
	at := strings.LastIndexAny(whole, ".:")
	return whole[:max(at, 0)], whole[at+1:]
}

// Asserts reports whether a body can fail its test on purpose.
func (c *Collector) Asserts(body *syntax.Node) bool {
	if c.helpers == nil {
		c.findHelpers()
	}
	return assertsOr(body, func(receiver, name string) bool {
		asserts, declared := c.helpers[name]
		inherited := receiver == "self" && !declared && !text.HasAnyPrefix(name, "skipTest", "subTest", "addCleanup", "setUp", "tearDown")
		return asserts || inherited
	})
}

// assertsOr looks for an assertion, and asks helper about every other call.
func assertsOr(body *syntax.Node, helper func(receiver, name string) bool) bool {
	found := false
	body.Walk(func(node *syntax.Node) bool {
		if found {
			return false
		}
		switch receiver, name := callee(node); {
		case name == "" && !node.IsA(syntax.Assert):
			found = node.IsA(syntax.Throw, syntax.Propagate) ||
				node.IsA(syntax.Property) && node.Text == "should" ||
				node.IsA(syntax.Identifier) && node.Parent.IsA(syntax.Tokens) && (NamesAssertion(node.Text) || node.Text == "unwrap")
		case cannotFail(node), lacksMatcher(node, receiver, name):
			return false
		default:
			found = name == "" || isAssertion(node, receiver, name) || helper(receiver, name)
		}
		return !found
	})
	return found
}

func isAssertion(call *syntax.Node, receiver, name string) bool {
	if receiver == "expect" && (name == "assertions" || name == "hasAssertions") {
		return false // It only counts the others.
	}
	return NamesAssertion(name) || slices.Contains(assertingCalls, name) ||
		text.HasAnyPrefix(name, "getBy", "findByText", "findByRole", "findByTestId", "getAllBy") && (receiver == "" || receiver == "screen") ||
		text.HasAnyPrefix(receiver, "assert", "t.assert", "chai.assert") ||
		receiver == "t" && !text.HasAnyPrefix(name, "test", "skip", "todo", "diagnostic", "log", "after", "before") ||
		slices.ContainsFunc(call.Part(syntax.Arguments).All(),
			func(argument *syntax.Node) bool { return argument.Text == "t" || argument.Text == "done" })
}

// findHelpers finds the functions of the file that assert, by themselves or through others.
func (c *Collector) findHelpers() {
	c.helpers = map[string]bool{}
	callers := map[string][]string{}
	var asserting []string
	c.File.Root.Walk(func(node *syntax.Node) bool {
		body := node.Part(syntax.Body)
		if node.IsA(syntax.Variable) {
			body = node.Part(syntax.Value, syntax.Body)
		} else if !node.IsA(syntax.Routine, syntax.Macro) {
			return true
		}
		name := cmp.Or(node.Part(syntax.Name), node.Part(syntax.Target)).String()
		c.helpers[name] = false
		if node.IsA(syntax.Macro) {
			body = node
		}
		noteCall := func(_, called string) bool {
			callers[called] = append(callers[called], name)
			return false
		}
		if assertsOr(body, noteCall) || node.IsA(syntax.Macro) && strings.Contains(node.Text, "assert") {
			asserting = append(asserting, name)
		}
		return true
	})
	for i := 0; i < len(asserting); i++ {
		if name := asserting[i]; !c.helpers[name] {
			c.helpers[name] = true
			asserting = append(asserting, callers[name]...)
		}
	}
}

// SkipIn finds the calls by which a test skips itself.
func SkipIn(body *syntax.Node) Skip {
	skip := NeverSkipped
	body.Walk(func(node *syntax.Node) bool {
		receiver, name := callee(node)
		skips := slices.Contains([]string{"skip", "skipTest", "xfail", "todo"}, name) &&
			slices.Contains([]string{"pytest", "self", "this", "t", "ctx", "context", "test"}, receiver)
		switch {
		case skips && node.Parent.Parent == body && node.Parent == firstStatement(body) &&
			(len(node.Part(syntax.Arguments).All()) == 0 || node.Part(syntax.Arguments).At(0).IsA(syntax.String)):
			skip = AlwaysSkipped
		case skips || slices.Contains([]string{"assumeTrue", "assumeFalse", "assumeThat"}, name):
			skip = max(skip, SometimesSkipped)
		}
		return node == body || !node.IsA(syntax.Arrow, syntax.Closure)
	})
	return skip
}

// firstStatement passes over a docstring.
func firstStatement(body *syntax.Node) *syntax.Node {
	if body.At(0).At(0).IsA(syntax.String) {
		return body.At(1)
	}
	return body.At(0)
}
