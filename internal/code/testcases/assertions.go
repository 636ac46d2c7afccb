package testcases

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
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
	if !node.IsA(syntax.Call, syntax.MacroCall) {
		return "", ""
	}
	if name := node.Part(syntax.Name); name != nil {
		return node.Part(syntax.Owner).String(), name.Text
	}
	function := node.Part(syntax.Callee)
	if function.IsA(syntax.Converted) {
		function = function.At(0)
	}
	whole := function.String()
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
	if asserts, isSettled := byOwnerAndName(call, receiver, name); isSettled {
		return asserts
	}
	if receiver == "expect" && (name == "assertions" || name == "hasAssertions") {
		return false // It only counts the others.
	}
	return NamesAssertion(name) || slices.Contains(assertingCalls, name) ||
		text.HasAnyPrefix(name, "getBy", "findByText", "findByRole", "findByTestId", "getAllBy") && (receiver == "" || receiver == "screen") ||
		text.HasAnyPrefix(receiver, "assert", "t.assert", "chai.assert") ||
		receiver == "t" && !text.HasAnyPrefix(name, "test", "skip", "todo", "diagnostic", "log", "after", "before") ||
		slices.ContainsFunc(arguments(call), func(argument *syntax.Node) bool { return argument.Text == "t" || argument.Text == "done" })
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
		skips := text.OneOf(name, "skip", "skipTest", "xfail", "todo") &&
			text.OneOf(receiver, "pytest", "self", "this", "t", "ctx", "context", "test")
		switch {
		case skips && node.Parent.Parent == body && node.Parent == firstStatement(body) &&
			(len(arguments(node)) == 0 || arguments(node)[0].IsA(syntax.String)):
			skip = AlwaysSkipped
		case skips || text.OneOf(name, "assumeTrue", "assumeFalse", "assumeThat"):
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

var tautologies = []string{
	"assert!(true)", "assert_eq!(1,1)", "assert(true)", "assert.ok(true)", "assertTrue(true)", "self.assertTrue(True)",
	"Assertions.assertTrue(true)", "Assert.assertTrue(true)", "assertEquals(1,1)",
}

const longestTautology = 40

// cannotFail reports whether an assertion holds or fails whatever the code does.
func cannotFail(node *syntax.Node) bool {
	if len(node.Text) <= longestTautology && slices.Contains(tautologies, strings.Join(strings.Fields(node.Text), "")) {
		return true
	}
	if claim := node.At(0); node.IsA(syntax.Assert) {
		last := claim.Last()
		// In Python, assert (condition, "message") asserts a tuple, which is true.
		return claim.IsA(syntax.Tuple) || !hasName(claim) && !strings.EqualFold(claim.String(), "false") ||
			claim.Part(syntax.Operator).String() == "or" && last.String() == "True" ||
			claim.IsA(syntax.Operation) && len(claim.All()) == 3 && claim.At(1).Role == syntax.Keyword && isSameName(claim.At(0), last)
	}
	if comparesConstants(node) {
		return true
	}
	start := node.Part(syntax.Callee, syntax.Owner)
	if !start.IsA(syntax.Call) || start.Part(syntax.Callee).String() != "expect" {
		return false
	}
	actual, expected := start.Part(syntax.Arguments).At(0), node.Part(syntax.Arguments)
	return !hasName(actual) && !hasName(expected) || isSameName(actual, expected.At(0))
}

func hasName(node *syntax.Node) bool {
	return node.IsA(syntax.Identifier, syntax.Reserved, syntax.Shorthand) || slices.ContainsFunc(node.All(), hasName)
}

func isSameName(a, b *syntax.Node) bool { return a.IsA(syntax.Identifier) && a.Text == b.String() }

// needsCalling matches the last name of a chain that compares nothing unless it is called or goes on. Chai's .true and .empty do.
var needsCalling = lazy.Regexp(`^(?:to[A-Z]\w*|not|resolves|rejects|to|be|been|is|that|and|has|have|with|deep|a|an|eq|eql|equals?|` +
	`includes?|contains?|match|throws?|property|above|below|least|most|within|lengthOf|keys|members|instanceOf)$`)

// lacksMatcher reports whether a call only starts an assertion that its statement never ends, as expect(x).toBeTruthy does.
func lacksMatcher(call *syntax.Node, receiver, name string) bool {
	starts := name == "expect" && (receiver == "" || receiver == "chai") || name == "assertThat" || name == "raises" && receiver == "pytest"
	if !starts || len(arguments(call)) != 1 && name != "expect" {
		return onlyStarts(call, name)
	}
	end := call
	for end.Parent.IsA(syntax.Member) {
		end = end.Parent
	}
	if end.Parent.IsA(syntax.Call) && end.Role == syntax.Callee {
		return false
	}
	if end != call {
		return needsCalling().MatchString(end.Part(syntax.Name).String())
	}
	if end.Parent.IsA(syntax.Await) {
		end = end.Parent
	}
	return end.Parent.IsA(syntax.Statement, syntax.Arrow) && len(arguments(call)) == 1
}

func arguments(call *syntax.Node) []*syntax.Node { return call.Part(syntax.Arguments).All() }
