package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// namesAssertion reports whether a function's name says that it can fail a test.
func namesAssertion(name string) bool {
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
	case "method_invocation":
		return node.Get("object").String(), node.Get("name").String()
	case "macro_invocation":
		whole = node.Get("macro").String()
	case "call", "call_expression":
		function := node.Get("function")
		if function.Is("generic_function") {
			function = function.Get("function")
		}
		whole = function.String()
	}
	at := strings.LastIndexAny(whole, ".:")
	return whole[:max(at, 0)], whole[at+1:]
}

// asserts reports whether a body can fail its test on purpose.
func (c *collector) asserts(body *syntax.Node) bool {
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
		case name == "" && !node.Is("assert_statement"):
			found = node.Is("throw_statement", "raise_statement", "try_expression") ||
				node.Is("property_identifier") && node.Text == "should" ||
				node.Is("identifier") && node.Parent.Is("token_tree") && (namesAssertion(node.Text) || node.Text == "unwrap")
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
	return namesAssertion(name) || slices.Contains(assertingCalls, name) ||
		text.HasAnyPrefix(name, "getBy", "findByText", "findByRole", "findByTestId", "getAllBy") && (receiver == "" || receiver == "screen") ||
		text.HasAnyPrefix(receiver, "assert", "t.assert", "chai.assert") || receiver == "t" && !text.HasAnyPrefix(name, "test", "skip", "todo", "diagnostic", "log", "after", "before") ||
		slices.ContainsFunc(call.Get("arguments").All(), func(argument *syntax.Node) bool { return argument.Text == "t" || argument.Text == "done" })
}

// findHelpers finds the functions of the file that assert, by themselves or through others.
func (c *collector) findHelpers() {
	c.helpers = map[string]bool{}
	callers := map[string][]string{}
	var asserting []string
	c.file.Root.Walk(func(node *syntax.Node) bool {
		body := node.Get("body")
		if node.Is("variable_declarator") {
			body = node.Get("value", "body")
		} else if !node.Is("function_definition", "function_declaration", "function_item", "method_declaration", "method_definition", "macro_definition") {
			return true
		}
		name := node.Get("name").String()
		c.helpers[name] = false
		if node.Is("macro_definition") {
			body = node
		}
		noteCall := func(_, called string) bool {
			callers[called] = append(callers[called], name)
			return false
		}
		if assertsOr(body, noteCall) || node.Is("macro_definition") && strings.Contains(node.Text, "assert") {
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

// skipIn finds the calls by which a test skips itself.
func skipIn(body *syntax.Node) Skip {
	skip := NeverSkipped
	body.Walk(func(node *syntax.Node) bool {
		receiver, name := callee(node)
		skips := slices.Contains([]string{"skip", "skipTest", "xfail", "todo"}, name) &&
			slices.Contains([]string{"pytest", "self", "this", "t", "ctx", "context", "test"}, receiver)
		switch {
		case skips && node.Parent.Parent == body && node.Parent == firstStatement(body) && (len(node.Get("arguments").All()) == 0 || node.Get("arguments").At(0).Is("string")):
			skip = AlwaysSkipped
		case skips || slices.Contains([]string{"assumeTrue", "assumeFalse", "assumeThat"}, name):
			skip = max(skip, SometimesSkipped)
		}
		return node == body || !node.Is(scriptFunctions...)
	})
	return skip
}

// firstStatement passes over a docstring.
func firstStatement(body *syntax.Node) *syntax.Node {
	if body.At(0).At(0).Is("string") {
		return body.At(1)
	}
	return body.At(0)
}
