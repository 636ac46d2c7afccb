package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// This file reads the assertions whose calls have an Owner and a Name, as in C#, Kotlin, Ruby and PHP.

var (
	// namedLikeAssertion matches the calls that set up, skip or count, and check nothing.
	namedLikeAssertion = lazy.Regexp(`^(?:\S*Assert\.(?:Ignore|Inconclusive|Pass|Warn|Skip\w*|Multiple|EnterMultipleScope)|` +
		`\S*\.(?:expectNotToPerformAssertions|addToAssertionCount|EnsureCreated\w*|EnsureDeleted\w*|assertSoftly))$`)
	otherAssertion = lazy.Regexp(`^(?:\S*Assert\.\w+|Should\.\w+|is_expected\.\w+|(?s:.*)\.(?:refute\w*|wont_\w+|flunk|` +
		`Received\w*|DidNotReceive\w*|` +
		`coVerify\w*|confirmVerified))$`)
	// comparison matches the assertions that are about their arguments alone.
	comparison = lazy.Regexp(`^(?i:(?:assert_?|is|are)?(?:true|equals?|same|not_?null|that)|assert)$`)
)

// byOwnerAndName says whether a call asserts, where its owner and name settle that.
func byOwnerAndName(call *syntax.Node, receiver, name string) (asserts, isSettled bool) {
	if call.Part(syntax.Name) == nil {
		return false, false
	}
	const longestReceiver = 60
	whole := receiver[max(len(receiver)-longestReceiver, 0):] + "." + name
	if namedLikeAssertion().MatchString(whole) {
		return false, true
	}
	asserts = otherAssertion().MatchString(whole)
	return asserts, asserts
}

// comparesConstants reports whether an assertion has only literals to look at, or compares a name with itself.
func comparesConstants(call *syntax.Node) bool {
	name, owner, operands := call.Part(syntax.Name).String(), call.Part(syntax.Owner), arguments(call)
	switch starter := owner.Part(syntax.Name).String(); {
	case !call.IsA(syntax.Call) || name == "":
		return false
	case starter == "expect" && len(arguments(owner)) == 1:
		if matcher := call.Part(syntax.Arguments).At(0); name == "to" && matcher.IsA(syntax.Call) {
			operands = arguments(matcher)
		}
		operands = slices.Concat(arguments(owner), operands)
	case starter == "Should":
		operands = append([]*syntax.Node{owner.Part(syntax.Owner)}, operands...)
	case text.OneOf(name, "shouldBe", "ShouldBe", "ShouldBeTrue", "shouldBeTrue") && owner != nil:
		operands = append([]*syntax.Node{owner}, operands...)
	case !comparison().MatchString(name) || len(operands) == 0 || strings.EqualFold(operands[0].Text, "false"),
		!NamesAssertion(name) && !strings.HasSuffix(owner.String(), "Assert"):
		return false
	}
	isLiteral := func(node *syntax.Node) bool {
		return node.IsA(syntax.Boolean, syntax.Number, syntax.Null, syntax.String) && !hasName(node)
	}
	return !slices.ContainsFunc(operands, func(node *syntax.Node) bool { return !isLiteral(node) }) ||
		len(operands) == 2 && isSameName(operands[0], operands[1])
}

// onlyStarts reports whether a statement stops at the word that should lead to its matcher: total.Should();.
func onlyStarts(call *syntax.Node, name string) bool {
	return name == "Should" && call.Parent.IsA(syntax.Statement)
}
