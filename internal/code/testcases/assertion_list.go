package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Assertion is a statement that can fail a test.
type Assertion struct {
	Line, EndLine int
	// IsInverted says that it states when the test fails, as `if got != want` does, and not what must hold.
	IsInverted bool
	// IsSwallowed says that it cannot fail the test: its failure is caught, it is never reached, or it always holds.
	IsSwallowed bool
}

// Assertions lists those of a file in order, at most one to a line.
func Assertions(file *syntax.File) (all []Assertion) {
	if !file.IsParsed() {
		return nil
	}
	if own := dialects[file.Language].Assertions; own != nil {
		all = own(file)
	}
	file.Root.Walk(func(node *syntax.Node) bool {
		receiver, name := callee(node)
		// In Rust, unwrap gets at a value, and is seldom what a test is about.
		asserts := name != "" && name != "unwrap" && isAssertion(node, receiver, name)
		if asserts || node.IsA(syntax.Assert) || node.IsA(syntax.Property) && node.Text == "should" {
			whole := node
			for whole.Parent.IsA(syntax.Member, syntax.Await) || whole.Role == syntax.Callee || whole.Role == syntax.Owner {
				whole = whole.Parent
			}
			isIdle := cannotFail(whole) || lacksMatcher(node, receiver, name)
			all = append(all, Assertion{Line: whole.Line, EndLine: whole.EndLine, IsSwallowed: isIdle || isSwallowed(whole)})
		}
		return true
	})
	slices.SortStableFunc(all, func(a, b Assertion) int { return a.Line - b.Line })
	return slices.CompactFunc(all, func(a, b Assertion) bool { return a.Line == b.Line })
}

func isSwallowed(assertion *syntax.Node) bool {
	if _, name := callee(assertion.At(0)); name == "catch" || strings.HasSuffix(assertion.Part(syntax.Callee).String(), ".catch") {
		return true
	}
	for node := assertion; node.Parent != nil && !node.IsA(syntax.Routine); node = node.Parent {
		switch around := node.Parent; {
		case around.IsA(syntax.Try) && node.Role == syntax.Body && catchesSilently(around),
			around.IsA(syntax.Call) && around.Part(syntax.Name).String() == "runCatching" && around.Parent.IsA(syntax.Statement),
			strings.Contains(around.Part(syntax.Start).String(), "suppress("),
			around.IsA(syntax.If) && isFalse(around.Part(syntax.Condition)) && !node.IsA(syntax.Else),
			around.IsA(syntax.Block) && followsReturn(node):
			return true
		}
	}
	return false
}

func isFalse(condition *syntax.Node) bool {
	return slices.Contains([]string{"false", "0"}, strings.ToLower(strings.Trim(condition.String(), "()")))
}

func followsReturn(statement *syntax.Node) bool {
	return slices.ContainsFunc(statement.Parent.Children, func(other *syntax.Node) bool {
		return other.Start < statement.Start && (other.IsA(syntax.Return) ||
			other.Text == "next" || other.IsA(syntax.Statement) && other.At(0).IsA(syntax.Return))
	})
}

// catchesSilently reports whether a try has a handler that neither throws nor asserts.
func catchesSilently(try *syntax.Node) bool {
	return slices.ContainsFunc(try.Children, func(handler *syntax.Node) bool {
		isHandler := handler.Role != syntax.Body && !handler.IsA(syntax.Finally, syntax.Else)
		return isHandler && !assertsOr(handler, func(string, string) bool { return false })
	})
}
