package golang

import (
	"go/ast"
	"slices"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// assertionsIn takes the condition that leads to t.Error for an assertion, and so any call that is handed t.
func assertionsIn(parsed *syntax.File) (all []testcases.Assertion) {
	file := sourceOf(parsed)
	ast.PreorderStack(file.tree, nil, func(node ast.Node, stack []ast.Node) bool {
		found := testcases.Assertion{Line: file.line(node.Pos()), IsInverted: true}
		switch node := node.(type) {
		case *ast.IfStmt:
			if slices.ContainsFunc(node.Body.List, failsTest) {
				found.EndLine = file.line(node.Body.Lbrace)
				found.IsSwallowed = text.ContainsAny(file.textOf(node.Cond), "false &&", "&& false")
			}
		case *ast.CaseClause:
			if slices.ContainsFunc(node.Body, failsTest) {
				found.EndLine = file.line(node.Colon)
			}
		case *ast.ExprStmt:
			if call, isCall := node.X.(*ast.CallExpr); isCall && callsAssertion(file, call) {
				found.EndLine, found.IsInverted, found.IsSwallowed = file.line(call.End()), false, cannotFail(call)
			}
		}
		if found.EndLine > 0 {
			found.IsSwallowed = found.IsSwallowed || followsReturn(node, stack)
			all = append(all, found)
		}
		return true
	})
	return all
}

func failsTest(statement ast.Stmt) bool {
	expression, isExpression := statement.(*ast.ExprStmt)
	if !isExpression {
		return false
	}
	call, isCall := expression.X.(*ast.CallExpr)
	if !isCall {
		return false
	}
	method, isMethod := call.Fun.(*ast.SelectorExpr)
	return isMethod && text.HasAnyPrefix(method.Sel.Name, "Error", "Fatal", "Fail")
}

func callsAssertion(file source, call *ast.CallExpr) bool {
	callee := file.textOf(call.Fun)
	if isMatch(call) {
		return true
	}
	if method, isMethod := call.Fun.(*ast.SelectorExpr); isMethod && testcases.NamesAssertion(method.Sel.Name) {
		return true
	}
	return testcases.NamesAssertion(callee) || text.HasAnyPrefix(callee, "require.", "is.", "s.Equal", "s.Require().", "suite.Equal") ||
		len(call.Args) > 1 && file.textOf(call.Args[0]) == "t"
}

func followsReturn(node ast.Node, around []ast.Node) bool {
	return slices.ContainsFunc(around, func(outer ast.Node) bool {
		block, isBlock := outer.(*ast.BlockStmt)
		return isBlock && slices.ContainsFunc(block.List, func(statement ast.Stmt) bool {
			_, isReturn := statement.(*ast.ReturnStmt)
			return isReturn && statement.End() < node.Pos()
		})
	})
}

func cannotFail(call *ast.CallExpr) bool {
	return methodName(call) == "True" && len(call.Args) > 1 && isNamed(call.Args[1], "true")
}
