package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

func (reader) Terms(file *syntax.File, declared *syntax.Function) term.Function {
	function, _ := declared.Native.(*ast.FuncDecl)
	list := function.Body.List
	s := term.Function{
		Count: len(list),
		Statement: func(i int) *term.Term {
			if isLockPair(list[i:]) || i > 0 && isLockPair(list[i-1:]) {
				return term.Group(term.Block)
			}
			return goStatement(list[i])
		},
		Text: func(i int) string { return sourceOf(file).textOf(list[i]) },
		Signature: term.Signature{
			ReturnsNothing:  function.Type.Results == nil,
			IgnoresReceiver: function.Recv.NumFields() > 0 && len(function.Recv.List[0].Names) == 0,
		},
	}
	for _, field := range function.Type.Params.List {
		typeName := types.ExprString(field.Type)
		if len(field.Names) == 0 {
			s.Parameters = append(s.Parameters, term.Parameter{Type: typeName})
		}
		for _, name := range field.Names {
			s.Parameters = append(s.Parameters, term.Parameter{Name: name.Name, Type: typeName})
		}
	}
	s.IsAsync = len(s.Parameters) > 0 && s.Parameters[0].Type == "context.Context"
	if results := function.Type.Results; results.NumFields() > 0 {
		s.ReturnsError = types.ExprString(results.List[len(results.List)-1].Type) == "error"
	}
	return s
}

func goStatement(statement ast.Stmt) *term.Term {
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
		return term.Group(term.Block)
	case *ast.ExprStmt:
		if copied := goCopy(s); copied != nil {
			return copied
		}
		return goExpression(s.X)
	case *ast.ReturnStmt:
		return term.Group(term.Return, term.Each(s.Results, goExpression)...)
	case *ast.BlockStmt:
		return term.Group(term.Block, term.Each(s.List, goStatement)...)
	case *ast.DeferStmt:
		return goExpression(s.Call)
	case *ast.ForStmt:
		if counter, ok := s.Init.(*ast.AssignStmt); ok && counter.Tok == token.DEFINE && s.Cond != nil {
			return &term.Term{
				Kind: term.Loop, Target: goExpression(counter.Lhs[0]), Parts: []*term.Term{{Kind: term.Literal, Text: "1"}, goStatement(s.Body)},
			}
		}
	case *ast.IfStmt:
		if isContextCheck(s) {
			return term.Group(term.Block)
		}
		choice := &term.Term{Kind: term.Branch, Target: goExpression(s.Cond), Parts: []*term.Term{goStatement(s.Body), goStatement(s.Else)}}
		return term.Group(term.Block, goStatement(s.Init), choice)
	case *ast.RangeStmt:
		items := slices.DeleteFunc([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e == nil })
		return &term.Term{Kind: term.Loop, Target: term.Group(term.Record,
			term.Each(items, goExpression)...), Parts: []*term.Term{goExpression(s.X), goStatement(s.Body)}}
	case *ast.IncDecStmt:
		return &term.Term{Kind: term.Assign, Text: term.Counts, Target: goExpression(s.X)}
	case *ast.SelectStmt:
		return goSelect(s)
	case *ast.AssignStmt:
		if grown := goAppend(s); grown != nil {
			return grown
		}
		return &term.Term{Kind: term.Assign, Text: s.Tok.String(), Target: term.Group(term.Record,
			term.Each(s.Lhs, goExpression)...), Parts: term.Each(s.Rhs, goExpression)}
	case *ast.DeclStmt:
		if declaration, ok := s.Decl.(*ast.GenDecl); ok && declaration.Tok != token.TYPE {
			return term.Group(term.Block, term.Each(declaration.Specs, goVariables)...)
		}
	}
	return term.Group(term.Opaque)
}

func goVariables(spec ast.Spec) *term.Term {
	variables, ok := spec.(*ast.ValueSpec)
	if !ok || variables.Names[0].Name == "_" { // A compile-time assertion.
		return term.Group(term.Opaque)
	}
	names := term.Each(variables.Names, func(name *ast.Ident) *term.Term { return goExpression(name) })
	values := variables.Values
	if values == nil && isFillable(variables.Type) {
		values = []ast.Expr{&ast.CompositeLit{}}
	}
	return &term.Term{Kind: term.Assign, Text: term.Declares, Target: term.Group(term.Record,
		names...), Parts: term.Each(values, goExpression)}
}

// maxMiddleware is the most statements that a function literal is read for.
const maxMiddleware = 3

func goExpression(expression ast.Expr) *term.Term {
	switch e := expression.(type) {
	case *ast.BasicLit:
		return &term.Term{Kind: term.Literal, Text: e.Value}
	case *ast.Ident:
		if e.Name == "nil" || e.Name == "true" || e.Name == "false" {
			return &term.Term{Kind: term.Literal, Text: e.Name}
		}
		return &term.Term{Kind: term.Name, Text: e.Name}
	case *ast.ArrayType, *ast.MapType, *ast.ChanType:
		return &term.Term{Kind: term.Literal, Text: `""`}
	case *ast.FuncLit:
		if len(e.Body.List) <= maxMiddleware {
			return term.Group(term.Closure, goStatement(e.Body))
		}
	case *ast.ParenExpr:
		return goExpression(e.X)
	case *ast.SelectorExpr:
		return &term.Term{Kind: term.Member, Text: e.Sel.Name, Target: goExpression(e.X)}
	case *ast.SliceExpr:
		return &term.Term{Kind: term.Slice, Target: goExpression(e.X)}
	case *ast.KeyValueExpr:
		return goExpression(e.Value)
	case *ast.CompositeLit:
		return &term.Term{Kind: term.Record, Parts: term.Each(e.Elts, goExpression)}
	case *ast.CallExpr:
		if _, converts := e.Fun.(*ast.ArrayType); converts && len(e.Args) == 1 {
			return goExpression(e.Args[0])
		}
		return &term.Term{Kind: term.Call, Target: goExpression(e.Fun), Parts: term.Each(e.Args, goExpression)}
	case *ast.BinaryExpr:
		return &term.Term{Kind: term.Operation, Text: e.Op.String(), Parts: []*term.Term{goExpression(e.X), goExpression(e.Y)}}
	case *ast.IndexExpr:
		return term.Group(term.Operation, goExpression(e.X), goExpression(e.Index))
	case *ast.UnaryExpr:
		if e.Op == token.AND || e.Op == token.ARROW && strings.HasPrefix(types.ExprString(e.X), "time.After(") {
			return goExpression(e.X)
		}
		if e.Op != token.ARROW {
			return term.Group(term.Operation, goExpression(e.X))
		}
	}
	return term.Group(term.Opaque)
}
