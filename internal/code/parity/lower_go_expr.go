package parity

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"
)

func (l *lowering) goExprs(list []ast.Expr) []*expr {
	items := make([]*expr, len(list))
	for i, item := range list {
		items[i] = l.goExpr(item)
	}
	return items
}

// goExpr outlines an expression or a type. Pointers count as what they point to.
func (l *lowering) goExpr(n ast.Expr) *expr {
	switch n := n.(type) {
	case *ast.Ident:
		if n.Name == "nil" {
			return &expr{kind: absent}
		}
		return l.name(n.Name)
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
			return l.literal(text)
		}
		return &expr{kind: numeric, text: strings.Clone(n.Value)}
	case *ast.SelectorExpr:
		return dot(l.goExpr(n.X), n.Sel.Name)
	case *ast.ParenExpr:
		return l.goExpr(n.X)
	case *ast.StarExpr:
		return l.goExpr(n.X)
	case *ast.UnaryExpr:
		return l.goExpr(n.X)
	case *ast.IndexExpr:
		return &expr{kind: element, of: l.goExpr(n.X)}
	case *ast.BinaryExpr:
		if left, right := l.goExpr(n.X), l.goExpr(n.Y); n.Op == token.ADD {
			return group(joined, left, right)
		}
	case *ast.CallExpr:
		return l.call(l.goExpr(n.Fun), l.goExprs(n.Args), l.source.Line(n.Lparen))
	case *ast.FuncLit:
		return l.goFunction("", nil, n.Type, n.Body)
	case *ast.ArrayType:
		return group(sequence, l.goExpr(n.Elt))
	case *ast.StructType:
		return l.goStruct(n)
	case *ast.CompositeLit:
		return l.goComposite(n, nil)
	}
	return &expr{}
}

// goComposite outlines a literal, whose type is implied where it is an item of another.
func (l *lowering) goComposite(n *ast.CompositeLit, typ *expr) *expr {
	const largest = 500 // Beyond this it is a table of data.
	if n.Type != nil {
		typ = l.goExpr(n.Type)
	}
	e := &expr{kind: record}
	var itemType *expr
	if typ != nil && typ.kind == sequence {
		e.kind, itemType = sequence, typ.items[0]
	}
	if len(n.Elts) > largest {
		return &expr{}
	}
	for _, item := range n.Elts {
		if inner, ok := item.(*ast.CompositeLit); ok {
			e.items = append(e.items, l.goComposite(inner, itemType))
		} else if pair, ok := item.(*ast.KeyValueExpr); ok {
			e.items = append(e.items, l.goPair(pair, typ))
		} else {
			e.items = append(e.items, l.goExpr(item))
		}
	}
	return &expr{kind: cast, of: e, typ: typ}
}

func (l *lowering) goPair(pair *ast.KeyValueExpr, typ *expr) *expr {
	key, value := l.goExpr(pair.Key), l.goExpr(pair.Value)
	if key.kind == named && typ != nil && typ.kind != unknown {
		l.assign(dot(&expr{kind: cast, of: &expr{}, typ: typ}, key.text), value)
	} else if key.kind != textual {
		return keyed(spread, &expr{})
	}
	return keyed(key.text, value)
}
