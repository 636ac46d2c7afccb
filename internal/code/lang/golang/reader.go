package golang

import (
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"math"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// reader lowers Go from the tree of go/parser, so a build without cgo reads it too.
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
	if syntax.HasFarTooManyBrackets(file.Text) && goOpensTooMany(file.Text) {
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

func goOpensTooMany(text string) bool {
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

func (reader) Imports(file *syntax.File) (imports []string) {
	for _, imported := range sourceOf(file).tree.Imports {
		imports = append(imports, strings.Trim(imported.Path.Value, `"`))
	}
	return imports
}

// Unparsed gives all that follows the first error.
func (reader) Unparsed(file *syntax.File) []syntax.Lines {
	if file.ErrorLine == 0 {
		return nil
	}
	return []syntax.Lines{{First: file.ErrorLine, Last: math.MaxInt32}}
}
