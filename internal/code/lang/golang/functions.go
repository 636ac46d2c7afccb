package golang

import (
	"go/ast"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Functions makes a declaration for each function literal that has a name.
func (reader) Functions(parsed *syntax.File) []*syntax.Function {
	file := sourceOf(parsed)
	var functions []*syntax.Function
	add := func(declaration *ast.FuncDecl, isValue bool) {
		line := file.line(declaration.Name.Pos())
		function := &syntax.Function{
			Name: declaration.Name.Name, Owner: goReceiver(declaration), Native: declaration, IsValue: isValue,
			Line: line, FirstLine: line, EndLine: max(line, file.line(min(declaration.End(), file.tree.FileEnd))),
		}
		function.Broken = file.isBroken(function.EndLine, declaration.Body)
		functions = append(functions, function)
	}
	// A literal is named on the way down and listed when reached, which keeps the order.
	names := map[*ast.FuncLit]*ast.Ident{}
	name := func(target, value ast.Expr) {
		if literal, ok := value.(*ast.FuncLit); ok {
			if selector, ok := target.(*ast.SelectorExpr); ok {
				target = selector.Sel
			}
			names[literal], _ = target.(*ast.Ident)
		}
	}
	ast.Inspect(file.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil {
				add(node, false)
			}
		case *ast.FuncLit:
			if names[node] != nil {
				add(&ast.FuncDecl{Name: names[node], Type: node.Type, Body: node.Body}, true)
			}
		case *ast.KeyValueExpr:
			name(node.Key, node.Value)
		case *ast.AssignStmt:
			for i := range min(len(node.Lhs), len(node.Rhs)) {
				name(node.Lhs[i], node.Rhs[i])
			}
		case *ast.ValueSpec:
			for i := range min(len(node.Names), len(node.Values)) {
				name(node.Names[i], node.Values[i])
			}
		}
		return true
	})
	return functions
}

func goReceiver(declaration *ast.FuncDecl) string {
	if declaration.Recv == nil || len(declaration.Recv.List) == 0 {
		return ""
	}
	for node := range ast.Preorder(declaration.Recv.List[0].Type) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}

// Handlers names a literal by the route beside it, or by the function that returns it.
func (reader) Handlers(parsed *syntax.File) (handlers []*syntax.Function) {
	file := sourceOf(parsed)
	add := func(name string, value ast.Expr) {
		if wrapper, ok := value.(*ast.CallExpr); ok && len(wrapper.Args) == 1 {
			value = wrapper.Args[0]
		}
		if literal, ok := value.(*ast.FuncLit); ok && literal.Type.Params.NumFields() > 0 && literal.Body.Rbrace.IsValid() {
			line := file.line(literal.Pos())
			handlers = append(handlers, &syntax.Function{
				Name: name, Line: line, FirstLine: line, EndLine: file.line(literal.Body.Rbrace),
				Broken: file.isBroken(file.line(literal.Body.Rbrace), literal.Body),
				Native: &ast.FuncDecl{Name: &ast.Ident{NamePos: literal.Pos(), Name: name}, Type: literal.Type, Body: literal.Body},
			})
		}
	}
	outer := "handler"
	ast.Inspect(file.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			outer = node.Name.Name
		case *ast.ReturnStmt:
			if len(node.Results) == 1 {
				add(outer, node.Results[0])
			}
		case *ast.CallExpr:
			method, isMethod := node.Fun.(*ast.SelectorExpr)
			if !isMethod || len(node.Args) < 2 {
				break
			}
			if route, ok := node.Args[0].(*ast.BasicLit); ok && strings.Contains(route.Value, "/") {
				name := strings.Trim(route.Value, "\"`")
				if strings.HasPrefix(name, "/") {
					name = strings.ToUpper(method.Sel.Name) + " " + name
				}
				add(name, node.Args[len(node.Args)-1])
			}
		}
		return true
	})
	return handlers
}

func (s source) isBroken(endLine int, body *ast.BlockStmt) bool {
	return s.ErrorLine != 0 && endLine >= s.ErrorLine || !body.Rbrace.IsValid()
}
