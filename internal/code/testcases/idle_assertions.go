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
	if claim := node.At(0); node.Is("assert_statement") {
		last := claim.At(len(claim.All()) - 1)
		// In Python, assert (condition, "message") asserts a tuple, which is true.
		return claim.Is("tuple") || isConstant(claim) && !claim.Is("false") || claim.Get("operator").String() == "or" && last.Is("true") ||
			claim.Is("comparison_operator") && len(claim.All()) == 3 && isSameName(claim.At(0), last)
	}
	start := node.Get("function", "object")
	if !start.Is("call_expression") || start.Get("function").String() != "expect" {
		return false
	}
	actual, expected := start.Get("arguments").At(0), node.Get("arguments")
	return isConstant(actual) && isConstant(expected) || isSameName(actual, expected.At(0))
}

func isConstant(node *syntax.Node) bool {
	names := 0
	node.Walk(func(part *syntax.Node) bool {
		if part.Is("identifier", "this", "shorthand_property_identifier") {
			names++
		}
		return names == 0
	})
	return names == 0
}

func isSameName(a, b *syntax.Node) bool { return a.Is("identifier") && a.Text == b.String() }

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
	for end.Parent.Is("member_expression") {
		end = end.Parent
	}
	if end.Parent.Is("call_expression") && end.Field == "function" {
		return false
	}
	if end != call {
		return needsCalling().MatchString(end.Get("property").String())
	}
	if end.Parent.Is("await_expression") {
		end = end.Parent
	}
	return end.Parent.Is("expression_statement", "arrow_function") && len(arguments(call)) == 1
}

func arguments(call *syntax.Node) []*syntax.Node { return call.Get("arguments").All() }
