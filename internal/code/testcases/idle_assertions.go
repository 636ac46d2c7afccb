package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

var tautologies = []string{
	"assertTrue", "assert1", "assert1==1", "assert!(true)", "assert_eq!(1,1)", "assert(true)", "assert.ok(true)", "assertTrue(true)",
	"self.assertTrue(True)", "Assertions.assertTrue(true)", "Assert.assertTrue(true)", "expect(true).toBe(true)",
	"expect(true).toBeTruthy()", "expect(true).toEqual(true)", "expect(1).toBe(1)", "assertEquals(1,1)",
}

const longestTautology = 40

// cannotFail reports whether an assertion holds whatever the code does.
func cannotFail(node *syntax.Node) bool {
	if len(node.Text) <= longestTautology && slices.Contains(tautologies, strings.Join(strings.Fields(node.Text), "")) {
		return true
	}
	// In Python, assert (condition, "message") asserts a tuple, which is true.
	return node.Is("assert_statement") && node.At(0).Is("tuple", "string")
}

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
