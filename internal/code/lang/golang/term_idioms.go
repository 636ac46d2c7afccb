package golang

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax/term"
)

// isLockPair reports whether the statements open with a lock and its deferred release, which is no work in itself.
func isLockPair(list []ast.Stmt) bool {
	if len(list) < 2 {
		return false
	}
	_, isCall := list[0].(*ast.ExprStmt)
	release, isDeferred := list[1].(*ast.DeferStmt)
	return isCall && isDeferred && strings.HasSuffix(types.ExprString(release.Call), "Unlock()")
}

// isContextCheck reports whether the statement only gives up when the context has ended.
func isContextCheck(s *ast.IfStmt) bool {
	asked := s.Cond
	if init, ok := s.Init.(*ast.AssignStmt); ok {
		asked = init.Rhs[0]
	}
	return s.Else == nil && len(s.Body.List) == 1 && strings.HasPrefix(types.ExprString(asked), "ctx.Err()")
}

// goAppend reads list = append(list, item) as other languages' list.append(item), or gives nil.
func goAppend(s *ast.AssignStmt) *term.Term {
	grow, isCall := s.Rhs[0].(*ast.CallExpr)
	list, isName := s.Lhs[0].(*ast.Ident)
	if !isCall || !isName || len(grow.Args) < 2 || types.ExprString(grow.Fun) != "append" || types.ExprString(grow.Args[0]) != list.Name {
		return nil
	}
	return &term.Term{Kind: term.Call, Target: &term.Term{
		Kind: term.Member, Text: "append", Target: goExpression(list),
	}, Parts: term.Each(grow.Args[1:], goExpression)}
}

// goSelect reads a wait for a timer, which the context may cut short, as a sleep.
func goSelect(s *ast.SelectStmt) *term.Term {
	t := term.Group(term.Block)
	for _, clause := range s.Body.List {
		arm, _ := clause.(*ast.CommClause)
		wait, ok := arm.Comm.(*ast.ExprStmt)
		switch {
		case ok && strings.HasPrefix(types.ExprString(wait.X), "<-time.After("):
			t.Parts = append(append(t.Parts, goExpression(wait.X)), term.Each(arm.Body, goStatement)...)
		case !ok || types.ExprString(wait.X) != "<-ctx.Done()":
			return term.Group(term.Opaque)
		}
	}
	if len(t.Parts) == 0 {
		return term.Group(term.Opaque)
	}
	return t
}

// goCopy reads copy(to, from) as an assignment, or gives nil.
func goCopy(s *ast.ExprStmt) *term.Term {
	copying, isCall := s.X.(*ast.CallExpr)
	if !isCall || len(copying.Args) != 2 || types.ExprString(copying.Fun) != "copy" {
		return nil
	}
	return &term.Term{
		Kind: term.Assign, Text: term.Overwrites, Target: goExpression(copying.Args[0]), Parts: []*term.Term{goExpression(copying.Args[1])},
	}
}

// isFillable reports whether the zero value of a type is a slice or, by its name, a structure.
func isFillable(declared ast.Expr) bool {
	switch t := declared.(type) {
	case *ast.Ident:
		return t.IsExported()
	case *ast.ArrayType, *ast.SelectorExpr:
		return true
	}
	return false
}
