package trace

import (
	"go/ast"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// inlineHandlers gives the nameless functions that may handle a request, each at the line where it starts.
func inlineHandlers(file *syntax.File) (handlers []*syntax.Function) {
	if file.Go != nil {
		return inlineGoHandlers(file)
	}
	if file.Language != syntax.JavaScript && file.Language != syntax.TypeScript {
		return nil
	}
	file.Root.Walk(func(node *syntax.Node) bool {
		if !node.Is("arguments") {
			return true
		}
		route, handler := strings.Trim(node.At(0).String(), "\"'`"), node.At(len(node.Children)-1)
		if strings.HasPrefix(route, "/") && handler.Is("arrow_function", "function_expression") && handler.Get("name") == nil {
			name := strings.ToUpper(node.Parent.Get("function", "property").String()) + " " + route
			handlers = append(handlers, &syntax.Function{Name: name, Line: handler.Line, FirstLine: handler.Line, EndLine: handler.EndLine, Node: handler})
		}
		return true
	})
	return handlers
}

// inlineGoHandlers names a literal by the route beside it, or by the function that returns it.
func inlineGoHandlers(file *syntax.File) (handlers []*syntax.Function) {
	add := func(name string, value ast.Expr) {
		if wrapper, ok := value.(*ast.CallExpr); ok && len(wrapper.Args) == 1 {
			value = wrapper.Args[0]
		}
		if literal, ok := value.(*ast.FuncLit); ok && literal.Type.Params.NumFields() > 0 && literal.Body.Rbrace.IsValid() {
			line := file.Line(literal.Pos())
			handlers = append(handlers, &syntax.Function{
				Name: name, Line: line, FirstLine: line, EndLine: file.Line(literal.Body.Rbrace),
				Go: &ast.FuncDecl{Name: &ast.Ident{NamePos: literal.Pos(), Name: name}, Type: literal.Type, Body: literal.Body},
			})
		}
	}
	outer := "handler"
	ast.Inspect(file.Go, func(node ast.Node) bool {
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
