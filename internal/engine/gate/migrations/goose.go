package migrations

import (
	"go/ast"
	gotoken "go/token"
	"go/types"
	"path"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

// goProgram is a goose migration in Go, read into the SQL of its way up.
type goProgram struct {
	file *syntax.File
	// names holds the file's functions, constants and variables, until each is followed.
	names map[string]ast.Node
	up    script
}

func scanGoose(file *syntax.File) *migration {
	if file.Go == nil || file.IsTest || versionOf(file.Path) == "" || !strings.Contains(file.Text, "goose.Add") {
		return nil
	}
	p := &goProgram{file: file, names: map[string]ast.Node{}}
	var ways []ast.Expr
	ast.Inspect(file.Go, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			p.names[node.Name.Name] = node
		case *ast.ValueSpec:
			p.names[node.Names[0].Name] = node
		case *ast.CallExpr:
			if _, isMethod := node.Fun.(*ast.SelectorExpr); isMethod && len(node.Args) >= 2 && strings.HasPrefix(types.ExprString(node.Fun), "goose.Add") {
				ways = node.Args[len(node.Args)-2:]
			}
		}
		return true
	})
	if ways == nil {
		return nil
	}
	m := &migration{tool: goose, folder: path.Dir(file.Path), path: file.Path, version: versionOf(file.Path)}
	if p.works(ways[0]) && !p.works(ways[1]) {
		m.lacksDown(file.Line(p.resolve(ways[1]).Pos()), "the down function undoes nothing", "make it undo the migration")
	}
	p.follow(ways[0])
	m.takeUp(&p.up)
	return m
}

func (p *goProgram) resolve(expression ast.Expr) ast.Node {
	if name, ok := expression.(*ast.Ident); ok && p.names[name.Name] != nil {
		return p.names[name.Name]
	}
	return expression
}

var idleGoCall = lazy.Regexp(`^(?:(?:errors|log|slog)\.|fmt\.(?:Errorf|Print)|panic$)`)

func (p *goProgram) works(function ast.Expr) bool {
	node := p.resolve(function)
	switch node.(type) {
	case *ast.Ident, *ast.SelectorExpr:
		return types.ExprString(function) != "nil"
	}
	for inner := range ast.Preorder(node) {
		if call, ok := inner.(*ast.CallExpr); ok && !idleGoCall().MatchString(types.ExprString(call.Fun)) {
			return true
		}
	}
	return false
}

// follow reads as SQL every string that the code can reach, messages aside.
func (p *goProgram) follow(code ast.Node) {
	ast.Inspect(code, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			return !idleGoCall().MatchString(types.ExprString(node.Fun))
		case *ast.Ident:
			if named := p.names[node.Name]; named != nil {
				delete(p.names, node.Name)
				p.follow(named)
			}
		case *ast.BasicLit:
			p.up.add(goText(node), p.file.Line(node.Pos()))
		case *ast.BinaryExpr:
			if node.Op == gotoken.ADD {
				p.up.add(goText(node), p.file.Line(node.Pos()))
				return false
			}
		}
		return true
	})
}

func goText(expression ast.Expr) string {
	switch node := expression.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(node.Value)
		return text
	case *ast.BinaryExpr:
		return goText(node.X) + goText(node.Y)
	}
	return unknownName
}
