package kotlin

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

var outlineDialect = outline.Namespaced(func(builder *outline.Builder, n *syntax.Node) *outline.Expr {
	l := outliner{builder}
	if e := l.declaration(n); e != nil {
		return e
	}
	return l.expression(n)
})

type outliner struct{ *outline.Builder }

// declaration lowers what declares a name, or gives nil.
func (l outliner) declaration(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "package_header":
		l.Facts.Namespace = strings.Clone(n.At(0).String())
	case "import":
		l.imports(n)
	case "class_declaration", "object_declaration":
		l.InClass(n.Part(syntax.Name).String(), func(c *outline.Class) { l.class(c, n) })
	case "function_declaration":
		if e := l.function(n); l.Class != nil && l.Func == nil {
			l.Class.Add(e.Func.Name, nil, e)
		} else {
			l.Declare(e.Func.Name, nil, e)
		}
	case "anonymous_function", "lambda_literal", "anonymous_initializer":
		return l.function(n)
	case "property_declaration":
		l.Declare(n.Part(syntax.Target).String(), l.Maybe(n.Part(syntax.Type)), l.Maybe(n.Part(syntax.Value)))
	case "for_statement":
		l.EachItem(n.Part(syntax.Target).String(), n.Part(syntax.Value), n.Part(syntax.Body))
	default:
		return nil
	}
	return &outline.Expr{}
}

func (l outliner) imports(n *syntax.Node) {
	whole := strings.Clone(n.At(0).String())
	parts := strings.Split(whole, ".")
	name, alias := parts[len(parts)-1], n.At(1).String()
	switch owner := parts[max(len(parts)-2, 0)]; {
	case strings.Contains(n.Text, "*") || len(parts) == 1:
		l.Facts.Opened = append(l.Facts.Opened, whole)
	case owner != "" && unicode.IsUpper(rune(owner[0])):
		l.Declare(cmp.Or(alias, name), nil, outline.Dot(l.Name(owner), name))
	default:
		if l.Facts.Opened = append(l.Facts.Opened, strings.TrimSuffix(whole, "."+name)); alias != "" {
			l.Declare(alias, nil, l.Name(name))
		}
	}
}

// annotations gives override as Java's annotation too.
func (l outliner) annotations(n *syntax.Node) []*outline.Expr {
	marks := l.Marks(n.Child(syntax.Modifiers))
	if n.HasModifier("override") {
		marks = append(marks, l.Mark("Override", nil, n.Line))
	}
	return marks
}

func (l outliner) class(c *outline.Class, n *syntax.Node) {
	c.IsInterface = n.IsA(syntax.Abstract) && !n.HasModifier("abstract")
	for _, base := range n.Part(syntax.Bases).All() {
		if made := base.First("constructor_invocation"); made != nil {
			c.Bases = append(c.Bases, l.Lower(made.At(0)))
		} else {
			c.Interfaces = append(c.Interfaces, l.Lower(base.At(0)))
		}
	}
	l.AmongMembers(c, func() {
		c.Marks = l.annotations(n)
		for _, p := range n.First("primary_constructor").First("class_parameters").All() {
			c.Add(p.Part(syntax.Name).String(), l.Maybe(p.Part(syntax.Type)), nil)
		}
		l.All(n.Part(syntax.Body)) // A companion's members become the class's own.
	})
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	name, marks := n.Part(syntax.Name), l.annotations(n)
	return l.Function(name.String(), cmp.Or(name, n).Line, func(fn *outline.Function) {
		fn.Marks, fn.Result = marks, l.Maybe(n.Part(syntax.Type))
		if extended := n.First("user_type", "nullable_type"); extended != nil && extended.Role != syntax.Type {
			l.Extend("this", l.Lower(extended))
		}
		// A parameter's annotations and its default are its siblings.
		list := n.Part(syntax.Parameters)
		for i, p := range list.All() {
			if p.Is("parameter", "variable_declaration") {
				v := l.Param(p.Part(syntax.Name).String(), l.Maybe(p.Part(syntax.Type)), nil)
				if next := list.At(i + 1); next != nil && next.Role == syntax.Value {
					v.Values = append(v.Values, l.Lower(next))
				}
				if list.At(i - 1).IsA(syntax.Modifiers) {
					v.Marks = l.Marks(list.At(i - 1))
				}
			}
		}
		l.Body(n.Part(syntax.Body))
	})
}

// expression lowers what is particular to Kotlin, or gives nil.
func (l outliner) expression(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "annotation":
		return l.Mark(n.Part(syntax.Name).Last().String(), l.All(n.Part(syntax.Arguments)), n.Line)
	case "this_expression":
		return l.Name("this")
	case "string_literal":
		return outline.Join(l.All(n))
	case "string_content", "escape_sequence":
		return l.Literal(strings.ReplaceAll(n.Text, `\$`, "$"))
	case "callable_reference":
		l.Call(l.Name(n.Last().String()), nil, n.Line) // Whatever is given the function will call it.
		return l.Name(n.Last().String())
	case "navigation_expression":
		if n.At(0).Is("this_expression") {
			return l.Lower(n.Last())
		}
		if strings.HasSuffix(n.Text, "::"+n.Last().String()) {
			return l.Call(outline.Dot(l.Lower(n.At(0)), n.Last().String()), nil, n.Line).Of
		}
	case "call_expression":
		return l.call(n)
	case "nullable_type", "type_projection":
		return l.Lower(n.At(0))
	case "if_expression":
		if n.Part(syntax.Condition).String() == "false" {
			return l.Lower(n.At(2))
		}
		return outline.Group(outline.Choice, l.All(n)[min(1, len(n.All())):]...)
	}
	if n.IsA(syntax.TypeName) {
		return l.userType(n)
	}
	if n.IsA(syntax.Interpolation) || n.IsA(syntax.Return) && n.Part(syntax.Keyword) != nil {
		return l.Lower(n.Last())
	}
	return nil
}

func (l outliner) userType(n *syntax.Node) *outline.Expr {
	name, _, _ := strings.Cut(n.Text, "<")
	parts := strings.Split(strings.TrimSpace(name), ".")
	typ := l.Name(parts[0])
	for _, part := range parts[1:] {
		typ = outline.Dot(typ, part)
	}
	if arguments := n.Child(syntax.TypeArguments); arguments != nil {
		return &outline.Expr{Kind: outline.Generic, Of: typ, Items: l.All(arguments)}
	}
	return typ
}

// call lowers those that make a list or go through one, or gives nil.
func (l outliner) call(n *syntax.Node) *outline.Expr {
	switch args := n.Part(syntax.Arguments); n.Part(syntax.Name).String() {
	case "arrayOf", "listOf", "setOf":
		return outline.Group(outline.Sequence, l.All(args)...)
	case "forEach":
		if block := args.Last(); block.IsA(syntax.Arrow) {
			return l.EachItem(cmp.Or(block.Part(syntax.Parameters).At(0).String(), "it"), n.Part(syntax.Owner), block.Part(syntax.Body))
		}
	}
	return nil
}
