package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Goose is a migration that a file registers with goose.
type Goose struct {
	// IdleDownLine is that of a down function that does nothing, though the up function works.
	IdleDownLine int
	// Up holds the strings that the up function can reach, with ? for each part that is computed.
	Up []Statement
}

// Statement is a string in the source.
type Statement struct {
	Text string
	Line int
}

type gooseReader struct {
	Goose
	file source
	// names holds the file's functions, constants and variables, until each is followed.
	names map[string]ast.Node
}

// ReadGoose gives the migration that a Go file registers, or nil.
func ReadGoose(file *syntax.File) *Goose {
	if !file.IsParsed() || !strings.Contains(file.Text, "goose.Add") {
		return nil
	}
	p := &gooseReader{file: sourceOf(file), names: map[string]ast.Node{}}
	var ways []ast.Expr
	ast.Inspect(p.file.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			p.names[node.Name.Name] = node
		case *ast.ValueSpec:
			p.names[node.Names[0].Name] = node
		case *ast.CallExpr:
			if methodName(node) != "" && len(node.Args) >= 2 && strings.HasPrefix(types.ExprString(node.Fun), "goose.Add") {
				ways = node.Args[len(node.Args)-2:]
			}
		}
		return true
	})
	if ways == nil {
		return nil
	}
	if p.works(ways[0]) && !p.works(ways[1]) {
		p.IdleDownLine = p.file.line(p.resolve(ways[1]).Pos())
	}
	p.follow(ways[0])
	return &p.Goose
}

func (p *gooseReader) resolve(expression ast.Expr) ast.Node {
	if name, ok := expression.(*ast.Ident); ok && p.names[name.Name] != nil {
		return p.names[name.Name]
	}
	return expression
}

var messageCall = lazy.Regexp(`^(?:(?:errors|log|slog)\.|fmt\.(?:Errorf|Print)|panic$)`)

func (p *gooseReader) works(function ast.Expr) bool {
	node := p.resolve(function)
	switch node.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return types.ExprString(function) != "nil"
	}
	for inner := range ast.Preorder(node) {
		if call, ok := inner.(*ast.CallExpr); ok && !messageCall().MatchString(types.ExprString(call.Fun)) {
			return true
		}
	}
	return false
}

// follow reads as SQL every string that the code can reach, messages aside.
func (p *gooseReader) follow(code ast.Node) {
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			return !messageCall().MatchString(types.ExprString(node.Fun))
		case *ast.Ident:
			if named := p.names[node.Name]; named != nil {
				delete(p.names, node.Name)
				p.follow(named)
			}
		case *ast.BasicLit, *ast.BinaryExpr:
			if operation, ok := node.(*ast.BinaryExpr); !ok || operation.Op == token.ADD {
				p.Up = append(p.Up, Statement{sqlText(node), p.file.line(node.Pos())})
				return false
			}
		}
		return true
	})
}

func sqlText(expression ast.Node) string {
	switch node := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(node.Value)
		return text
	case *ast.BinaryExpr:
		return sqlText(node.X) + sqlText(node.Y)
	}
	return "?"
}
