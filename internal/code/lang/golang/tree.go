package golang

import (
	"go/ast"
	"go/token"

	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
)

var idiom = &knockout.Idiom{
	Tree: sharedTree, False: "((OLD) && false)", True: "((OLD) || true)", Skip: "if false { OLD }",
	Instead: "refereeFirst(NEW, OLD)", Unset: "refereeZero(OLD)",
	Footer: "\nfunc refereeFirst[T any](first, _ T) T { return first }\nfunc refereeZero[T any](T) (zero T) { return zero }\n",
}

// sharedTree lowers as much of a file to the shared form as it takes to find its sites.
func sharedTree(parsed *syntax.File) *syntax.Node {
	file := sourceOf(parsed)
	root := &syntax.Node{Text: file.Text, Line: 1, EndLine: file.line(file.tree.FileEnd)}
	if file.ErrorLine > 0 {
		return root
	}
	lowered := map[ast.Node]*syntax.Node{file.tree: root}
	ast.PreorderStack(file.tree, nil, func(node ast.Node, stack []ast.Node) bool {
		if _, isComment := node.(*ast.CommentGroup); isComment || len(stack) == 0 {
			return !isComment
		}
		outer := stack[len(stack)-1]
		parent, role := lowered[outer], roleOf(node, outer)
		switch role {
		case syntax.Arguments:
			call := outer.(*ast.CallExpr)
			if parent.Part(role) == nil {
				file.lower(parent, syntax.ArgumentList, role, call.Lparen, call.End())
			}
			parent, role = parent.Part(role), syntax.NoRole
		case syntax.Alternative:
			parent = file.lower(parent, syntax.Else, role, node.Pos(), node.End())
		case syntax.Body:
			if _, isCase := outer.(*ast.CaseClause); isCase {
				if parent.Part(role) == nil {
					file.lower(parent, syntax.Block, role, node.Pos(), outer.End())
				}
				parent, role = parent.Part(role), syntax.NoRole
			}
		}
		if isChange(node) && parent.IsA(syntax.Block) {
			parent = file.lower(parent, syntax.Statement, role, node.Pos(), node.End())
		}
		lowered[node] = file.lower(parent, kindOf(node, stack), role, node.Pos(), node.End())
		switch node := node.(type) {
		case *ast.BinaryExpr:
			file.lower(lowered[node], syntax.Other, syntax.Operator, node.OpPos, node.OpPos+token.Pos(len(node.Op.String())))
		case *ast.AssignStmt:
			file.lower(lowered[node], syntax.Values, syntax.Target, node.Pos(), node.Lhs[len(node.Lhs)-1].End())
		}
		return true
	})
	root.Walk(tidy)
	return root
}

// tidy puts an operator between its operands, and marks the range of a slice.
func tidy(node *syntax.Node) bool {
	switch {
	case node.IsA(syntax.Binary):
		node.Children[0], node.Children[1] = node.Children[1], node.Children[0]
	case node.IsA(syntax.Slice) && !node.Parent.IsA(syntax.Index):
		node.Kind, node.Children = syntax.Index, append(node.Children, &syntax.Node{Kind: syntax.Slice, Start: node.Start, Parent: node})
	}
	return true
}

func (s source) lower(parent *syntax.Node, kind syntax.Kind, role syntax.Role, from, to token.Pos) *syntax.Node {
	start := s.positions.Offset(from)
	node := &syntax.Node{
		Kind: kind, Role: role, Text: s.Text[start:max(start, s.positions.Offset(to))], Start: start,
		Line: s.line(from), EndLine: s.line(to), Parent: parent,
	}
	parent.Children = append(parent.Children, node)
	return node
}

func isChange(node ast.Node) bool {
	assignment, isAssignment := node.(*ast.AssignStmt)
	_, isIncrement := node.(*ast.IncDecStmt)
	return isIncrement || isAssignment && assignment.Tok != token.DEFINE
}

func kindOf(node ast.Node, stack []ast.Node) syntax.Kind {
	switch node := node.(type) {
	case *ast.ImportSpec:
		return syntax.Import
	case *ast.FuncDecl:
		return syntax.Routine
	case *ast.FuncLit:
		return syntax.Closure
	case *ast.TypeSpec:
		return syntax.Class
	case *ast.Field:
		return syntax.Field
	case *ast.BlockStmt, *ast.FieldList, *ast.GenDecl:
		return syntax.Block
	case *ast.ExprStmt:
		if roleOf(node, stack[len(stack)-1]) != syntax.Start {
			return syntax.Statement
		}
	case *ast.ValueSpec:
		return syntax.Variable
	case *ast.AssignStmt:
		if node.Tok == token.DEFINE {
			return syntax.Variable
		}
		return syntax.Assignment
	case *ast.IncDecStmt:
		return syntax.Increment
	case *ast.IfStmt:
		return syntax.If
	case *ast.CaseClause:
		if choice, isSwitch := stack[len(stack)-2].(*ast.SwitchStmt); isSwitch && choice.Tag == nil {
			return syntax.If
		}
	case *ast.ForStmt, *ast.RangeStmt:
		return syntax.Loop
	case *ast.ReturnStmt:
		return syntax.Return
	}
	return expressionKind(node)
}

func expressionKind(node ast.Node) syntax.Kind {
	switch node := node.(type) {
	case *ast.Ident:
		if node.Name == "true" || node.Name == "false" {
			return syntax.Boolean
		}
		return syntax.Identifier
	case *ast.BasicLit:
		return map[token.Token]syntax.Kind{token.INT: syntax.Number, token.FLOAT: syntax.Number, token.STRING: syntax.String}[node.Kind]
	case *ast.CompositeLit:
		return syntax.Object
	case *ast.KeyValueExpr:
		return syntax.Pair
	case *ast.SelectorExpr:
		return syntax.Member
	case *ast.IndexExpr:
		return syntax.Index
	case *ast.SliceExpr:
		return syntax.Slice
	case *ast.CallExpr:
		return syntax.Call
	case *ast.BinaryExpr:
		return syntax.Binary
	case *ast.UnaryExpr:
		return syntax.Operation
	case *ast.ParenExpr:
		return syntax.Wrapper
	}
	return syntax.Other
}
