package outline

import (
	"go/ast"
	"go/token"
	"path"
	"strconv"
	"strings"
)

func (l *lowering) goExprs(list []ast.Expr) []*Expr {
	items := make([]*Expr, len(list))
	for i, item := range list {
		items[i] = l.goExpr(item)
	}
	return items
}

// goExpr outlines an expression or a type. Pointers count as what they point to.
func (l *lowering) goExpr(n ast.Expr) *Expr {
	switch n := n.(type) {
	case *ast.Ident:
		if n.Name == "nil" {
			return &Expr{Kind: Absent}
		}
		return l.name(n.Name)
	case *ast.BasicLit:
		if text, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
			return l.literal(text)
		}
		return &Expr{Kind: Numeric, Text: strings.Clone(n.Value)}
	case *ast.SelectorExpr:
		return dot(l.goExpr(n.X), n.Sel.Name)
	case *ast.ParenExpr:
		return l.goExpr(n.X)
	case *ast.StarExpr:
		return l.goExpr(n.X)
	case *ast.UnaryExpr:
		return l.goExpr(n.X)
	case *ast.IndexExpr:
		return &Expr{Kind: Element, Of: l.goExpr(n.X)}
	case *ast.BinaryExpr:
		if left, right := l.goExpr(n.X), l.goExpr(n.Y); n.Op == token.ADD {
			return Group(Joined, left, right)
		}
	case *ast.CallExpr:
		return l.call(l.goExpr(n.Fun), l.goExprs(n.Args), l.source.Line(n.Lparen))
	case *ast.FuncLit:
		return l.goFunction("", nil, n.Type, n.Body)
	case *ast.ArrayType:
		return Group(Sequence, l.goExpr(n.Elt))
	case *ast.StructType:
		return l.goStruct(n)
	case *ast.CompositeLit:
		return l.goComposite(n, nil)
	}
	return &Expr{}
}

// goComposite outlines a literal, whose type is implied where it is an item of another.
func (l *lowering) goComposite(n *ast.CompositeLit, typ *Expr) *Expr {
	const largest = 500 // Beyond this it is a table of data.
	if n.Type != nil {
		typ = l.goExpr(n.Type)
	}
	e := &Expr{Kind: Record}
	var itemType *Expr
	if typ != nil && typ.Kind == Sequence {
		e.Kind, itemType = Sequence, typ.Items[0]
	}
	if len(n.Elts) > largest {
		return &Expr{}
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
	return &Expr{Kind: Cast, Of: e, Type: typ}
}

func (l *lowering) goPair(pair *ast.KeyValueExpr, typ *Expr) *Expr {
	key, value := l.goExpr(pair.Key), l.goExpr(pair.Value)
	if key.Kind == Named && typ != nil && typ.Kind != Unknown {
		l.assign(dot(&Expr{Kind: Cast, Of: &Expr{}, Type: typ}, key.Text), value)
	} else if key.Kind != Textual {
		return keyed(Spread, &Expr{})
	}
	return keyed(key.Text, value)
}

// GoFramework gives the short name of a router's package, or "".
func GoFramework(importPath string) string {
	for _, known := range []string{"go-chi/chi", "gin-gonic/gin", "labstack/echo", "gorilla/mux"} {
		if rest, ok := strings.CutPrefix(importPath, "github.com/"+known); ok && (rest == "" || len(rest) == len("/v5")) {
			return path.Base(known)
		}
	}
	return ""
}
