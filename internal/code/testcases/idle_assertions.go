package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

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
		return claim.IsA(syntax.Tuple) || isConstant(claim) && !strings.EqualFold(claim.String(), "false") ||
			claim.Part(syntax.Operator).String() == "or" && last.String() == "True" ||
			claim.IsA(syntax.Operation) && len(claim.All()) == 3 && claim.At(1).Role == syntax.Keyword && isSameName(claim.At(0), last)
	}
	start := node.Part(syntax.Callee, syntax.Owner)
	if !start.IsA(syntax.Call) || start.Part(syntax.Callee).String() != "expect" {
		return false
	}
	actual, expected := start.Part(syntax.Arguments).At(0), node.Part(syntax.Arguments)
	return isConstant(actual) && isConstant(expected) || isSameName(actual, expected.At(0))
}

func isConstant(node *syntax.Node) bool {
	names := 0
	node.Walk(func(part *syntax.Node) bool {
		if part.IsA(syntax.Identifier, syntax.Reserved, syntax.Shorthand) {
			names++
		}
		return names == 0
	})
	return names == 0
}

func isSameName(a, b *syntax.Node) bool { return a.IsA(syntax.Identifier) && a.Text == b.String() }

// needsCalling matches the last name of a chain that compares nothing unless it is called or goes on. Chai's .true and .empty do.
var needsCalling = lazy.Regexp(`^(?:to[A-Z]\w*|not|resolves|rejects|to|be|been|is|that|and|has|have|with|deep|a|an|eq|eql|equals?|` +
	`includes?|contains?|match|throws?|property|above|below|least|most|within|lengthOf|keys|members|instanceOf)$`)

// lacksMatcher reports whether a call only starts an assertion that its statement never ends, as expect(x).toBeTruthy does.
func lacksMatcher(call *syntax.Node, receiver, name string) bool {
	starts := name == "expect" && (receiver == "" || receiver == "chai") || name == "assertThat" || name == "raises" && receiver == "pytest"
	if !starts || len(arguments(call)) != 1 && name != "expect" {
		return false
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
