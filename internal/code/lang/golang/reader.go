package golang

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"math"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
)

// reader lowers Go from the tree of go/parser.
type reader struct{}

// source is a file with the tree that reader made of it.
type source struct {
	*syntax.File
	tree      *ast.File
	positions *token.File
}

func sourceOf(file *syntax.File) source {
	parsed, _ := file.Native.(source)
	return parsed
}

// line gives the line of a position, whatever //line directives say.
func (s source) line(position token.Pos) int { return s.positions.PositionFor(position, false).Line }

func (s source) textOf(node ast.Node) string {
	return s.Text[s.positions.Offset(node.Pos()):s.positions.Offset(node.End())]
}

// MaxBytes allows for a tree of some 23 times its file's size.
func (reader) MaxBytes() int { return 8 << 20 }

func (reader) Parse(file *syntax.File) {
	// Brackets in strings do not count, since a large file may hold data.
	if syntax.HasFarTooManyBrackets(file.Text) && opensTooMany(file.Text) {
		file.RefuseAsTooDeep()
		return
	}
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, file.Path, file.Text, parser.ParseComments|parser.SkipObjectResolution)
	problems, _ := err.(scanner.ErrorList) //nolint:errorlint // The parser returns the list itself.
	if len(problems) > 0 && strings.Contains(problems[len(problems)-1].Msg, "max nesting depth") || isTooDeep(tree) {
		file.RefuseAsTooDeep()
		return
	}
	if len(problems) > 0 { // An error at the end of the file belongs to its last line.
		file.ErrorLine = strings.Count(file.Text[:max(0, min(problems[0].Pos.Offset, len(file.Text)-1))], "\n") + 1
	}
	parsed := source{file, tree, files.File(tree.FileStart)}
	file.Native = parsed
	for _, group := range tree.Comments {
		for _, c := range group.List {
			line, start := parsed.line(c.Pos()), parsed.positions.Offset(c.Pos())
			file.Comments = append(file.Comments, syntax.Comment{
				Text: c.Text, Line: line, EndLine: line + strings.Count(c.Text, "\n"), Start: start, End: start + len(c.Text),
			})
		}
	}
}

func isTooDeep(tree *ast.File) (found bool) {
	ast.PreorderStack(tree, nil, func(_ ast.Node, stack []ast.Node) bool {
		found = found || len(stack) > syntax.MaxDepth
		return !found
	})
	return found
}

func opensTooMany(text string) bool {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, 0)
	for depth := 0; depth <= syntax.MaxDepth; {
		switch _, next, _ := tokens.Scan(); next {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth = max(depth-1, 0)
		case token.EOF:
			return false
		}
	}
	return true
}

func (reader) EachValue(file *syntax.File, visit func(line int, written string, isString bool)) {
	parsed := sourceOf(file)
	for node := range ast.Preorder(parsed.tree) {
		switch node := node.(type) {
		case *ast.Ident:
			visit(parsed.line(node.Pos()), node.Name, false)
		case *ast.BasicLit:
			if node.Kind == token.STRING {
				visit(parsed.line(node.Pos()), node.Value, true)
			}
		}
	}
}

func (reader) Imports(file *syntax.File) []string {
	return lists.Map(sourceOf(file).tree.Imports, importPath)
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, `"`) }

// Unparsed gives all that follows the first error.
func (reader) Unparsed(file *syntax.File) []syntax.Lines {
	if file.ErrorLine == 0 {
		return nil
	}
	return []syntax.Lines{{First: file.ErrorLine, Last: math.MaxInt32}}
}

// Functions makes a declaration for each function literal that has a name.
func (reader) Functions(parsed *syntax.File) []*syntax.Function {
	file := sourceOf(parsed)
	var functions []*syntax.Function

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
				functions = append(functions, file.function(node, false))
			}
		case *ast.FuncLit:
			if names[node] != nil {
				functions = append(functions, file.function(declare(names[node], node), true))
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

func receiverName(declaration *ast.FuncDecl) string {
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
		for wrapper, ok := value.(*ast.CallExpr); ok && len(wrapper.Args) == 1; wrapper, ok = value.(*ast.CallExpr) {
			value = wrapper.Args[0]
		}
		if literal, ok := value.(*ast.FuncLit); ok && literal.Type.Params.NumFields() > 0 && literal.Body.Rbrace.IsValid() {
			handlers = append(handlers, file.function(declare(&ast.Ident{NamePos: literal.Pos(), Name: name}, literal), false))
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
			if methodName(node) == "" || len(node.Args) < 2 {
				break
			}
			if route, ok := node.Args[0].(*ast.BasicLit); ok && strings.Contains(route.Value, "/") {
				name := strings.Trim(route.Value, "\"`")
				if strings.HasPrefix(name, "/") {
					name = strings.ToUpper(methodName(node)) + " " + name
				}
				add(name, node.Args[len(node.Args)-1])
			}
		}
		return true
	})
	return handlers
}

func declare(name *ast.Ident, literal *ast.FuncLit) *ast.FuncDecl {
	return &ast.FuncDecl{Name: name, Type: literal.Type, Body: literal.Body}
}

func (s source) function(declaration *ast.FuncDecl, isValue bool) *syntax.Function {
	line := s.line(declaration.Name.Pos())
	endLine := max(line, s.line(min(declaration.End(), s.tree.FileEnd)))
	return &syntax.Function{
		Name: declaration.Name.Name, Owner: receiverName(declaration), Native: declaration, IsValue: isValue,
		Line: line, FirstLine: line, EndLine: endLine, Broken: s.ErrorLine != 0 && endLine >= s.ErrorLine || !declaration.Body.Rbrace.IsValid(),
	}
}
