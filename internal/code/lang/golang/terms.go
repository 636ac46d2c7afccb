package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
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
			return stmtTerm(list[i])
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

func stmtTerm(statement ast.Stmt) *term.Term {
	switch s := statement.(type) {
	case nil, *ast.EmptyStmt:
		return term.Group(term.Block)
	case *ast.ExprStmt:
		if call, ok := s.X.(*ast.CallExpr); ok && len(call.Args) == 2 && isNamed(call.Fun, "copy") {
			return term.Assignment(term.Overwrites, exprTerm(call.Args[0]), exprTerm(call.Args[1]))
		}
		return exprTerm(s.X)
	case *ast.ReturnStmt:
		return term.Group(term.Return, lists.Map(s.Results, exprTerm)...)
	case *ast.BlockStmt:
		return term.Group(term.Block, lists.Map(s.List, stmtTerm)...)
	case *ast.DeferStmt:
		return exprTerm(s.Call)
	case *ast.ForStmt:
		if counter, ok := s.Init.(*ast.AssignStmt); ok && counter.Tok == token.DEFINE && s.Cond != nil {
			return loop(exprTerm(counter.Lhs[0]), term.Leaf(term.Literal, "1"), s.Body)
		}
	case *ast.IfStmt:
		if isContextCheck(s) {
			return term.Group(term.Block)
		}
		choice := &term.Term{Kind: term.Branch, Target: exprTerm(s.Cond), Parts: []*term.Term{stmtTerm(s.Body), stmtTerm(s.Else)}}
		return term.Group(term.Block, stmtTerm(s.Init), choice)
	case *ast.RangeStmt:
		items := lists.Filter([]ast.Expr{s.Key, s.Value}, func(e ast.Expr) bool { return e != nil })
		return loop(record(items), exprTerm(s.X), s.Body)
	case *ast.IncDecStmt:
		return term.Assignment(term.Counts, exprTerm(s.X))
	case *ast.SelectStmt:
		return selectTerm(s)
	case *ast.AssignStmt:
		return assignmentTerm(s)
	case *ast.DeclStmt:
		if declaration, ok := s.Decl.(*ast.GenDecl); ok && declaration.Tok != token.TYPE {
			return term.Group(term.Block, lists.Map(declaration.Specs, variablesTerm)...)
		}
	}
	return term.Group(term.Opaque)
}

func variablesTerm(spec ast.Spec) *term.Term {
	variables, ok := spec.(*ast.ValueSpec)
	if !ok || variables.Names[0].Name == "_" { // A compile-time assertion.
		return term.Group(term.Opaque)
	}
	names := lists.Map(variables.Names, func(name *ast.Ident) *term.Term { return exprTerm(name) })
	values := variables.Values
	if values == nil && isFillable(variables.Type) {
		values = []ast.Expr{&ast.CompositeLit{}}
	}
	return term.Assignment(term.Declares, term.Group(term.Record, names...), lists.Map(values, exprTerm)...)
}

// maxMiddleware is the most statements that a function literal is read for.
const maxMiddleware = 3

func exprTerm(expression ast.Expr) *term.Term {
	switch e := expression.(type) {
	case *ast.BasicLit:
		return term.Leaf(term.Literal, e.Value)
	case *ast.Ident:
		if e.Name == "nil" || e.Name == "true" || e.Name == "false" {
			return term.Leaf(term.Literal, e.Name)
		}
		return term.Leaf(term.Name, e.Name)
	case *ast.ArrayType, *ast.MapType, *ast.ChanType:
		return term.Leaf(term.Literal, `""`)
	case *ast.FuncLit:
		if len(e.Body.List) <= maxMiddleware {
			return term.Group(term.Closure, stmtTerm(e.Body))
		}
	case *ast.ParenExpr:
		return exprTerm(e.X)
	case *ast.SelectorExpr:
		return &term.Term{Kind: term.Member, Text: e.Sel.Name, Target: exprTerm(e.X)}
	case *ast.SliceExpr:
		return &term.Term{Kind: term.Slice, Target: exprTerm(e.X)}
	case *ast.KeyValueExpr:
		return exprTerm(e.Value)
	case *ast.CompositeLit:
		return record(e.Elts)
	case *ast.CallExpr:
		if _, converts := e.Fun.(*ast.ArrayType); converts && len(e.Args) == 1 {
			return exprTerm(e.Args[0])
		}
		return &term.Term{Kind: term.Call, Target: exprTerm(e.Fun), Parts: lists.Map(e.Args, exprTerm)}
	case *ast.BinaryExpr:
		return &term.Term{Kind: term.Operation, Text: e.Op.String(), Parts: []*term.Term{exprTerm(e.X), exprTerm(e.Y)}}
	case *ast.IndexExpr:
		return term.Group(term.Operation, exprTerm(e.X), exprTerm(e.Index))
	case *ast.UnaryExpr:
		if e.Op == token.AND || e.Op == token.ARROW && strings.HasPrefix(types.ExprString(e.X), "time.After(") {
			return exprTerm(e.X)
		}
		if e.Op != token.ARROW {
			return term.Group(term.Operation, exprTerm(e.X))
		}
	}
	return term.Group(term.Opaque)
}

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

// assignmentTerm reads list = append(list, item) as other languages' list.append(item).
func assignmentTerm(s *ast.AssignStmt) *term.Term {
	if grow, ok := s.Rhs[0].(*ast.CallExpr); ok && len(grow.Args) > 1 && isNamed(grow.Fun, "append") && sameName(grow.Args[0], s.Lhs[0]) {
		method := &term.Term{Kind: term.Member, Text: "append", Target: exprTerm(s.Lhs[0])}
		return &term.Term{Kind: term.Call, Target: method, Parts: lists.Map(grow.Args[1:], exprTerm)}
	}
	return term.Assignment(s.Tok.String(), record(s.Lhs), lists.Map(s.Rhs, exprTerm)...)
}

func record(items []ast.Expr) *term.Term {
	return term.Group(term.Record, lists.Map(items, exprTerm)...)
}

func loop(item, items *term.Term, body ast.Stmt) *term.Term {
	return &term.Term{Kind: term.Loop, Target: item, Parts: []*term.Term{items, stmtTerm(body)}}
}

// selectTerm reads a wait for a timer, which the context may cut short, as a sleep.
func selectTerm(s *ast.SelectStmt) *term.Term {
	t := term.Group(term.Block)
	for _, clause := range s.Body.List {
		arm, _ := clause.(*ast.CommClause)
		wait, ok := arm.Comm.(*ast.ExprStmt)
		switch {
		case ok && strings.HasPrefix(types.ExprString(wait.X), "<-time.After("):
			t.Parts = append(append(t.Parts, exprTerm(wait.X)), lists.Map(arm.Body, stmtTerm)...)
		case !ok || types.ExprString(wait.X) != "<-ctx.Done()":
			return term.Group(term.Opaque)
		}
	}
	if len(t.Parts) == 0 {
		return term.Group(term.Opaque)
	}
	return t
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
