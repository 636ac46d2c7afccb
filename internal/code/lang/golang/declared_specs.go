package golang

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/testcases"
)

const ginkgoModule = `"github.com/onsi/ginkgo`

// calledName gives the name that a call calls, with or without a package.
func calledName(call *ast.CallExpr) string {
	if name, isBare := call.Fun.(*ast.Ident); isBare {
		return name.Name
	}
	return methodName(call)
}

// readSpecs reads Ginkgo's containers and specs as the subtests of whichever test starts them.
func (c testReader) readSpecs(around ast.Node, parent *testcases.Test) {
	ast.Inspect(around, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || node == around || len(call.Args) == 0 {
			return true
		}
		name := calledName(call)
		kind := strings.TrimLeft(name, "FPX")
		isGroup := text.OneOf(kind, "Describe", "Context", "When", "DescribeTable", "DescribeTableSubtree")
		if !isGroup && !text.OneOf(kind, "It", "Specify", "Entry") {
			return true
		}
		test := &testcases.Test{Name: subtestName(call.Args[0]), Parent: parent, IsGroup: isGroup, IsRow: kind == "Entry"}
		if kind == "When" { // Ginkgo 2 puts "when " before it in some versions.
			test.Name = testcases.Wildcard + test.Name
		}
		body := c.readDecorators(test, call)
		if name[0] == 'P' || name[0] == 'X' || body == nil && !isGroup && !test.IsRow && len(call.Args) == 1 {
			test.Skip = testcases.AlwaysSkipped
		}
		test.Asserts = test.IsRow && parent.Asserts || body != nil && specAsserts(body)
		if c.add(test, call, testBody{}); isGroup {
			c.readSpecs(call, test)
		}
		return false
	})
}

// readDecorators takes in a node's labels and skips, and gives its body.
func (c testReader) readDecorators(test *testcases.Test, call *ast.CallExpr) (body *ast.BlockStmt) {
	for _, argument := range call.Args[1:] {
		switch argument := argument.(type) {
		case *ast.FuncLit:
			if body == nil {
				body = argument.Body
			}
		case *ast.CallExpr:
			if calledName(argument) == "Label" {
				test.Tags = append(test.Tags, testcases.Tag{Text: c.file.textOf(argument), Line: c.file.line(argument.Pos())})
			}
		default:
			if text.OneOf(c.file.textOf(argument), "Pending", "ginkgo.Pending") {
				test.Skip = testcases.AlwaysSkipped
			}
		}
	}
	if body != nil && !test.IsGroup && calls(body, func(call *ast.CallExpr) bool { return calledName(call) == "Skip" }) {
		test.Skip = max(test.Skip, testcases.SometimesSkipped)
	}
	return body
}

func calls(body ast.Node, matches func(*ast.CallExpr) bool) bool {
	for node := range ast.Preorder(body) {
		if call, isCall := node.(*ast.CallExpr); isCall && matches(call) {
			return true
		}
	}
	return false
}

// specAsserts does not count an Expect that has no matcher.
func specAsserts(body *ast.BlockStmt) bool {
	return calls(body, func(call *ast.CallExpr) bool {
		name := calledName(call)
		return isMatch(call) || text.OneOf(name, "Fail", "GinkgoT", "panic") || name != "Expect" && testcases.NamesAssertion(name)
	})
}

// isMatch reports whether a call gives Gomega a matcher for a value that is not written out.
func isMatch(call *ast.CallExpr) bool {
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	if !isMethod || !slices.Contains([]string{"To", "ToNot", "NotTo", "Should", "ShouldNot"}, method.Sel.Name) {
		return false
	}
	return calls(method.X, func(subject *ast.CallExpr) bool {
		if !text.HasAnyPrefix(calledName(subject), "Expect", "Eventually", "Consistently", "Ω") || len(subject.Args) == 0 {
			return false
		}
		_, isLiteral := subject.Args[0].(*ast.BasicLit)
		return len(subject.Args) > 1 || !isLiteral && !isNamed(subject.Args[0], "true") && !isNamed(subject.Args[0], "false")
	})
}
