package body

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

func readGo(file *syntax.File, function *ast.FuncDecl) source {
	list := function.Body.List
	s := source{
		count: len(list),
		statement: func(i int) *term {
			if isLockPair(list[i:]) || i > 0 && isLockPair(list[i-1:]) {
				return group(block)
			}
			return goStatement(list[i])
		},
		text: func(i int) string {
			return file.Text[file.Positions.Offset(list[i].Pos()):file.Positions.Offset(list[i].End())]
		},
	}
	for _, field := range function.Type.Params.List {
		typeName := types.ExprString(field.Type)
		if len(field.Names) == 0 {
			s.parameters = append(s.parameters, parameter{"", typeName})
		}
		for _, name := range field.Names {
			s.parameters = append(s.parameters, parameter{name.Name, typeName})
		}
	}
	return s
}

func each[T any](nodes []T, read func(T) *term) []*term {
	terms := make([]*term, len(nodes))
	for i, node := range nodes {
		terms[i] = read(node)
	}
	return terms
}

func goStatement(statement ast.Stmt) *term {
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
		return group(block)
	case *ast.ExprStmt:
		if copied := goCopy(s); copied != nil {
			return copied
		}
		return goExpression(s.X)
	case *ast.ReturnStmt:
		return group(give, each(s.Results, goExpression)...)
	case *ast.BlockStmt:
		return group(block, each(s.List, goStatement)...)
	case *ast.DeferStmt:
		return goExpression(s.Call)
	case *ast.ForStmt:
		if counter, ok := s.Init.(*ast.AssignStmt); ok && counter.Tok == token.DEFINE && s.Cond != nil {
			return &term{kind: loop, target: goExpression(counter.Lhs[0]), parts: []*term{{kind: literal, text: "1"}, goStatement(s.Body)}}
		}
	case *ast.IfStmt:
		if isContextCheck(s) {
			return group(block)
		}
		choice := &term{kind: branch, target: goExpression(s.Cond), parts: []*term{goStatement(s.Body), goStatement(s.Else)}}
		return group(block, goStatement(s.Init), choice)
	case *ast.RangeStmt:
		items := slices.DeleteFunc([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e == nil })
		return &term{kind: loop, target: group(record, each(items, goExpression)...), parts: []*term{goExpression(s.X), goStatement(s.Body)}}
	case *ast.IncDecStmt:
		return &term{kind: assign, text: counts, target: goExpression(s.X)}
	case *ast.SelectStmt:
		return goSelect(s)
	case *ast.AssignStmt:
		if grown := goAppend(s); grown != nil {
			return grown
		}
		return &term{kind: assign, text: s.Tok.String(), target: group(record, each(s.Lhs, goExpression)...), parts: each(s.Rhs, goExpression)}
	case *ast.DeclStmt:
		if declaration, ok := s.Decl.(*ast.GenDecl); ok && declaration.Tok != token.TYPE {
			return group(block, each(declaration.Specs, goVariables)...)
		}
	}
	return group(opaque)
}

func goVariables(spec ast.Spec) *term {
	variables, ok := spec.(*ast.ValueSpec)
	if !ok || variables.Names[0].Name == "_" { // A compile-time assertion.
		return group(opaque)
	}
	names := each(variables.Names, func(name *ast.Ident) *term { return goExpression(name) })
	values := variables.Values
	if values == nil && isFillable(variables.Type) {
		values = []ast.Expr{&ast.CompositeLit{}}
	}
	return &term{kind: assign, text: declares, target: group(record, names...), parts: each(values, goExpression)}
}

// maxMiddleware is the most statements that a function literal is read for.
const maxMiddleware = 3

func goExpression(expression ast.Expr) *term {
	switch e := expression.(type) {
	case *ast.BasicLit:
		return &term{kind: literal, text: e.Value}
	case *ast.Ident:
		if e.Name == "nil" || e.Name == "true" || e.Name == "false" {
			return &term{kind: literal, text: e.Name}
		}
		return &term{kind: name, text: e.Name}
	case *ast.ArrayType, *ast.MapType, *ast.ChanType:
		return &term{kind: literal, text: `""`}
	case *ast.FuncLit:
		if len(e.Body.List) <= maxMiddleware {
			return group(closure, goStatement(e.Body))
		}
	case *ast.ParenExpr:
		return goExpression(e.X)
	case *ast.SelectorExpr:
		return &term{kind: member, text: e.Sel.Name, target: goExpression(e.X)}
	case *ast.SliceExpr:
		return &term{kind: cut, target: goExpression(e.X)}
	case *ast.KeyValueExpr:
		return goExpression(e.Value)
	case *ast.CompositeLit:
		return &term{kind: record, parts: each(e.Elts, goExpression)}
	case *ast.CallExpr:
		if _, converts := e.Fun.(*ast.ArrayType); converts && len(e.Args) == 1 {
			return goExpression(e.Args[0])
		}
		return &term{kind: call, target: goExpression(e.Fun), parts: each(e.Args, goExpression)}
	case *ast.BinaryExpr:
		return &term{kind: operation, text: e.Op.String(), parts: []*term{goExpression(e.X), goExpression(e.Y)}}
	case *ast.IndexExpr:
		return group(operation, goExpression(e.X), goExpression(e.Index))
	case *ast.UnaryExpr:
		if e.Op == token.AND || e.Op == token.ARROW && strings.HasPrefix(types.ExprString(e.X), "time.After(") {
			return goExpression(e.X)
		}
		if e.Op != token.ARROW {
			return group(operation, goExpression(e.X))
		}
	}
	return group(opaque)
}
