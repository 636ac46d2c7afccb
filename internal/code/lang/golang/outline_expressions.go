package golang

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/code/parity/outline"
)

func (l outliner) goExprs(list []ast.Expr) []*outline.Expr {
	items := make([]*outline.Expr, len(list))
	for i, item := range list {
		items[i] = l.goExpr(item)
	}
	return items
}

// goExpr outlines an expression or a type. Pointers count as what they point to.
func (l outliner) goExpr(n ast.Expr) *outline.Expr {
	switch n := n.(type) {
	case *ast.Ident:
		if n.Name == "nil" {
			return &outline.Expr{Kind: outline.Absent}
		}
		return l.Name(n.Name)
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
			return l.Literal(text)
		}
		return &outline.Expr{Kind: outline.Numeric, Text: strings.Clone(n.Value)}
	case *ast.SelectorExpr:
		return outline.Dot(l.goExpr(n.X), n.Sel.Name)
	case *ast.ParenExpr:
		return l.goExpr(n.X)
	case *ast.StarExpr:
		return l.goExpr(n.X)
	case *ast.UnaryExpr:
		return l.goExpr(n.X)
	case *ast.IndexExpr:
		return &outline.Expr{Kind: outline.Element, Of: l.goExpr(n.X)}
	case *ast.BinaryExpr:
		if left, right := l.goExpr(n.X), l.goExpr(n.Y); n.Op == token.ADD {
			return outline.Group(outline.Joined, left, right)
		}
	case *ast.CallExpr:
		return l.Call(l.goExpr(n.Fun), l.goExprs(n.Args), l.file.line(n.Lparen))
	case *ast.FuncLit:
		return l.goFunction("", nil, n.Type, n.Body)
	case *ast.ArrayType:
		return outline.Group(outline.Sequence, l.goExpr(n.Elt))
	case *ast.StructType:
		return l.goStruct(n)
	case *ast.CompositeLit:
		return l.goComposite(n, nil)
	}
	return &outline.Expr{}
}

// goComposite outlines a literal, whose type is implied where it is an item of another.
func (l outliner) goComposite(n *ast.CompositeLit, typ *outline.Expr) *outline.Expr {
	const largest = 500 // Beyond this it is a table of data.
	if n.Type != nil {
		typ = l.goExpr(n.Type)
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
			e.Items = append(e.Items, l.goComposite(inner, itemType))
		} else if pair, ok := item.(*ast.KeyValueExpr); ok {
			e.Items = append(e.Items, l.goPair(pair, typ))
		} else {
			e.Items = append(e.Items, l.goExpr(item))
		}
	}
	return &outline.Expr{Kind: outline.Cast, Of: e, Type: typ}
}

func (l outliner) goPair(pair *ast.KeyValueExpr, typ *outline.Expr) *outline.Expr {
	key, value := l.goExpr(pair.Key), l.goExpr(pair.Value)
	if key.Kind == outline.Named && typ != nil && typ.Kind != outline.Unknown {
		l.Assign(outline.Dot(&outline.Expr{Kind: outline.Cast, Of: &outline.Expr{}, Type: typ}, key.Text), value)
	} else if key.Kind != outline.Textual {
		return outline.Keyed(outline.Spread, &outline.Expr{})
	}
	return outline.Keyed(key.Text, value)
}
