package golang

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// expr outlines an expression or a type. Pointers count as what they point to.
func (l outliner) expr(n ast.Expr) *outline.Expr {
	switch n := n.(type) {
	case *ast.Ident:
		if n.Name == "nil" {
			return &outline.Expr{Kind: outline.Absent}
		}
		return l.Name(n.Name)
	case *ast.BasicLit:
		if written, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
			return l.Literal(written)
		}
		return &outline.Expr{Kind: outline.Numeric, Text: strings.Clone(n.Value)}
	case *ast.SelectorExpr:
		return outline.Dot(l.expr(n.X), n.Sel.Name)
	case *ast.ParenExpr:
		return l.expr(n.X)
	case *ast.StarExpr:
		return l.expr(n.X)
	case *ast.UnaryExpr:
		return l.expr(n.X)
	case *ast.IndexExpr:
		return &outline.Expr{Kind: outline.Element, Of: l.expr(n.X)}
	case *ast.BinaryExpr:
		if left, right := l.expr(n.X), l.expr(n.Y); n.Op == token.ADD {
			return outline.Group(outline.Joined, left, right)
		}
	case *ast.CallExpr:
		return l.Call(l.expr(n.Fun), lists.Map(n.Args, l.expr), l.file.line(n.Lparen))
	case *ast.FuncLit:
		return l.function("", nil, n.Type, n.Body)
	case *ast.ArrayType:
		return outline.Group(outline.Sequence, l.expr(n.Elt))
	case *ast.StructType:
		return l.structure(n)
	case *ast.CompositeLit:
		return l.composite(n, nil)
	}
	return &outline.Expr{}
}

// composite outlines a literal, whose type is implied where it is an item of another.
func (l outliner) composite(n *ast.CompositeLit, typ *outline.Expr) *outline.Expr {
	const largest = 500 // Beyond this it is a table of data.
	if n.Type != nil {
		typ = l.expr(n.Type)
	}
	e := &outline.Expr{Kind: outline.Record}
	var itemType *outline.Expr
	if typ != nil && typ.Kind == outline.Sequence {
		e.Kind, itemType = outline.Sequence, typ.Items[0]
	}
	if len(n.Elts) > largest {
		return &outline.Expr{}
	}
	for _, item := range n.Elts {
		if inner, ok := item.(*ast.CompositeLit); ok {
			e.Items = append(e.Items, l.composite(inner, itemType))
		} else if pair, ok := item.(*ast.KeyValueExpr); ok {
			e.Items = append(e.Items, l.pair(pair, typ))
		} else {
			e.Items = append(e.Items, l.expr(item))
		}
	}
	return &outline.Expr{Kind: outline.Cast, Of: e, Type: typ}
}

func (l outliner) pair(pair *ast.KeyValueExpr, typ *outline.Expr) *outline.Expr {
	key, value := l.expr(pair.Key), l.expr(pair.Value)
	if key.Kind == outline.Named && typ != nil && typ.Kind != outline.Unknown {
		l.Assign(outline.Dot(&outline.Expr{Kind: outline.Cast, Of: &outline.Expr{}, Type: typ}, key.Text), value)
	} else if key.Kind != outline.Textual {
		return outline.Keyed(outline.Spread, &outline.Expr{})
	}
	return outline.Keyed(key.Text, value)
}
