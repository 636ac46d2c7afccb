package golang

import (
	"go/ast"
	"slices"

	"github.com/specreferee/referee/internal/code/syntax"
)

// roleOf says what a node is to the one around it.
func roleOf(node, outer ast.Node) syntax.Role {
	type roles = map[ast.Node]syntax.Role
	expression, isExpression := node.(ast.Expr)
	either := func(isFirst bool, first, second syntax.Role) syntax.Role {
		if isFirst {
			return first
		}
		return second
	}
	switch outer := outer.(type) {
	case *ast.FuncDecl:
		return roles{outer.Name: syntax.Name, outer.Body: syntax.Body}[node]
	case *ast.FuncLit:
		return roles{outer.Body: syntax.Body}[node]
	case *ast.TypeSpec:
		return roles{outer.Name: syntax.Name}[node]
	case *ast.IfStmt:
		return roles{outer.Init: syntax.Start, outer.Cond: syntax.Condition, outer.Body: syntax.Body, outer.Else: syntax.Alternative}[node]
	case *ast.CaseClause:
		_, isCall := node.(*ast.CallExpr)
		_, isBinary := node.(*ast.BinaryExpr)
		_, isUnary := node.(*ast.UnaryExpr)
		return either(isCall || isBinary || isUnary, syntax.Condition, either(isExpression, syntax.NoRole, syntax.Body))
	case *ast.ForStmt:
		return roles{outer.Init: syntax.Start, outer.Post: syntax.Start, outer.Cond: syntax.Condition}[node]
	case *ast.RangeStmt:
		return roles{outer.Value: syntax.Target, outer.X: syntax.Value}[node]
	case *ast.KeyValueExpr:
		return either(node == outer.Key, syntax.Key, syntax.Value)
	case *ast.SelectorExpr:
		return either(node == outer.Sel, syntax.Name, syntax.Owner)
	case *ast.CallExpr:
		return either(node == outer.Fun, syntax.Callee, syntax.Arguments)
	case *ast.AssignStmt:
		return either(slices.Contains(outer.Rhs, expression), syntax.Value, syntax.NoRole)
	case *ast.ValueSpec:
		return either(slices.Contains(outer.Values, expression), syntax.Value, either(node == outer.Type, syntax.Type, syntax.Target))
	case *ast.Field:
		return either(node == outer.Type || node == ast.Node(outer.Tag), syntax.Type, syntax.Target)
	}
	return syntax.NoRole
}
