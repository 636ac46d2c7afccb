package syntax

import (
	"go/ast"
	"sort"
	"strings"
)

// Function is a function or method that has a name and a body. Its strings are
// parts of the file's text.
type Function struct {
	// Name is bare. A function value has that of its variable, property or field.
	Name string
	// Owner is the receiver, class or impl type, if any.
	Owner string
	// Line declares the name. FirstLine takes in the comments and decorators above.
	Line, FirstLine, EndLine int
	// Decorators holds decorators, annotations and attributes without their
	// markers, such as `app.get("/")`, `Override` or `cfg(test)`.
	Decorators []string
	// InTest says that the file, or in Rust the function or a module around it, is test code.
	InTest bool
	// IsValue says that it is an expression, named by where it is put.
	IsValue bool

	// Go is set for Go, where a function literal gets a declaration made for it.
	Go *ast.FuncDecl
	// Node is set for the other languages, and has the field "body".
	Node *Node
	// Container is the class, interface, enum, trait, impl or object that holds Node directly.
	Container *Node
}

// Functions lists a file's functions in source order, nested ones included.
func Functions(file *File) []*Function {
	return Derived(file, func(file *File) []*Function {
		functions := append(goFunctions(file), treeFunctions(file)...)
		for _, function := range functions {
			function.InTest = function.InTest || file.IsTest
			function.FirstLine = file.commentsAbove(function.FirstLine)
		}
		return functions
	})
}

// commentsAbove gives the first line of the comments that stand directly above a line, or that line.
func (f *File) commentsAbove(line int) int {
	i := sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].Line >= line })
	for i--; i >= 0 && f.Comments[i].EndLine >= line-1; i-- {
		before := strings.TrimRight(f.Text[:f.Comments[i].Start], " \t")
		if before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		line = f.Comments[i].Line
	}
	return line
}

func goFunctions(file *File) []*Function {
	if file.Go == nil {
		return nil
	}
	var functions []*Function
	add := func(declaration *ast.FuncDecl, isValue bool) {
		line := file.Line(declaration.Name.Pos())
		functions = append(functions, &Function{
			Name: declaration.Name.Name, Owner: goReceiver(declaration), Go: declaration, IsValue: isValue,
			Line: line, FirstLine: line, EndLine: max(line, file.Line(min(declaration.End(), file.Go.FileEnd))),
		})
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
	ast.Inspect(file.Go, func(node ast.Node) bool {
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
