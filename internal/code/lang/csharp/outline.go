package csharp

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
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
	case "using_directive":
		l.using(n)
	case "namespace_declaration", "file_scoped_namespace_declaration":
		l.Facts.Namespace = strings.Clone(n.Get("name").String())
		l.All(n)
	case "class_declaration", "record_declaration", "struct_declaration", "interface_declaration":
		l.InClass(n.Get("name").String(), func(c *outline.Class) { l.class(c, n) })
	case "method_declaration":
		if e := l.function(n); l.Class != nil {
			l.Class.Add(e.Func.Name, nil, e)
		}
	case "local_function_statement":
		l.Declare(n.Get("name").String(), nil, l.function(n))
	case "constructor_declaration":
		if e := l.function(n); l.Class != nil {
			l.Class.Members["constructor"] = &outline.Variable{Values: []*outline.Expr{e}}
		}
	case "lambda_expression", "anonymous_method_expression":
		return l.function(n)
	case "property_declaration":
		l.Declare(n.Get("name").String(), l.typeOf(n), l.Maybe(cmp.Or(n.Part(syntax.Value), n.Part(syntax.Body))))
	case "variable_declarator":
		l.Declare(n.Get("name").String(), l.typeOf(n.Parent), l.Maybe(n.Part(syntax.Value)))
	case "foreach_statement":
		l.EachItem(n.Get("left").String(), n.Get("right"), n.Get("body"))
	case "if_statement", "preproc_if", "preproc_elif":
		if strings.Trim(n.Get("condition").String(), "()") != "false" {
			return nil
		}
		l.Lower(n.Get("alternative"))
	case "block":
		defer l.Enter()()
		l.All(n)
	default:
		return nil
	}
	return &outline.Expr{}
}

func (l outliner) using(n *syntax.Node) {
	switch alias := n.Get("name"); {
	case alias != nil && alias != n.Last():
		l.Declare(alias.Text, nil, l.Lower(n.Last()))
	case strings.Contains(n.Text, "using static "):
		l.Facts.Wildcards = append(l.Facts.Wildcards, l.Lower(n.Last()))
	default:
		l.Facts.Opened = append(l.Facts.Opened, strings.Clone(n.Last().String()))
	}
}

func (l outliner) typeOf(n *syntax.Node) *outline.Expr {
	if n.Get("type").Is("implicit_type") {
		return nil
	}
	return l.Maybe(n.Get("type"))
}

func (l outliner) attributes(n *syntax.Node) []*outline.Expr {
	return l.Marks(n.Child(syntax.Modifiers))
}

func (l outliner) class(c *outline.Class, n *syntax.Node) {
	c.Name, c.IsInterface = l.Facts.Namespace+"."+c.Name, n.Is("interface_declaration")
	c.IsAbstract = c.IsInterface || n.HasModifier("abstract") || n.HasModifier("static") || n.First("type_parameter_list") != nil
	for _, base := range n.First("base_list").All() {
		if !base.Is("argument_list") {
			c.Bases = append(c.Bases, l.Lower(base))
		}
	}
	l.AmongMembers(c, func() {
		// Any part of a partial class may make it public, so that is kept as a mark. A nested one is never public to a framework.
		if c.Marks = l.attributes(n); n.HasModifier("public") && n.Enclosing(syntax.Class) == nil {
			c.Marks = append(c.Marks, l.Mark("public", nil, n.Line))
		}
		for _, p := range n.First("parameter_list").All() {
			c.Add(p.Get("name").String(), l.typeOf(p), nil)
		}
		l.All(n.Get("body"))
	})
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	marks := l.attributes(n)
	return l.Function(n.Get("name").String(), cmp.Or(n.Get("name"), n).Line, func(fn *outline.Function) {
		fn.Marks, fn.Result = marks, l.Maybe(n.Get("returns"))
		fn.IsInternal = !n.HasModifier("public") || n.HasModifier("static")
		if only := n.Get("parameters"); only.Is("implicit_parameter") {
			l.Param(only.Text, nil, nil)
		}
		for _, p := range n.Get("parameters").All() {
			l.parameter(p)
		}
		if chained := n.First("constructor_initializer"); chained != nil {
			l.Call(l.Name("base"), l.All(chained.Child(syntax.ArgumentList)), chained.Line)
		}
		l.Body(n.Part(syntax.Body))
	})
}

func (l outliner) parameter(p *syntax.Node) {
	if name := p.Get("name").String(); p.HasModifier("this") {
		l.Extend(name, l.typeOf(p))
	} else if name != "" {
		l.Param(name, l.typeOf(p), l.Maybe(p.Part(syntax.Value))).Marks = l.attributes(p)
	}
}

// expression lowers what is particular to C#, or gives nil.
func (l outliner) expression(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "attribute":
		name := cmp.Or(n.Get("name", "name"), n.Get("name")).String()
		return l.Mark(strings.TrimSuffix(name, "Attribute"), l.All(n.Part(syntax.Arguments)), n.Line)
	case "this":
		return l.This()
	case "verbatim_string_literal", "raw_string_literal":
		return l.Literal(strings.Trim(strings.TrimPrefix(n.Text, "@"), `"`))
	case "string_content":
		return l.Literal(strings.ReplaceAll(strings.ReplaceAll(n.Text, "{{", "{"), "}}", "}"))
	case "interpolated_string_expression":
		return outline.Join(l.All(n))
	case "qualified_name": // What comes before is a namespace, or else a class around it.
		return outline.Group(outline.Fallback, l.Lower(n.Last()), outline.Dot(l.Lower(n.At(0)), n.Last().String()))
	case "anonymous_object_creation_expression":
		return outline.Group(outline.Record, lists.Map(n.All(), func(entry *syntax.Node) *outline.Expr {
			return outline.Keyed(cmp.Or(entry.At(0), entry).Text, l.Lower(cmp.Or(entry.Part(syntax.Value), entry)))
		})...)
	case "initializer_expression":
		return outline.Group(outline.Sequence, l.All(n)...)
	case "implicit_array_creation_expression", "array_creation_expression", "cast_expression":
		return l.Lower(n.Last())
	case "interpolation", "nullable_type", "primary_constructor_base_type":
		return l.Lower(n.At(0))
	case "conditional_expression":
		l.Lower(n.At(0))
		return outline.Group(outline.Choice, l.Lower(n.At(1)), l.Lower(n.At(2)))
	}
	if target := n.Part(syntax.Target); n.IsA(syntax.Assignment) &&
		target.IsA(syntax.Identifier) && l.Class != nil && !l.IsLocal(target.Text) &&
		n.Enclosing(syntax.Constructor) != nil {
		l.Assign(outline.Dot(l.This(), target.Text), l.Lower(n.Part(syntax.Value)))
		return &outline.Expr{}
	}
	if n.IsA(syntax.Member) && strings.EqualFold(n.Text, "string.Empty") {
		return l.Literal("")
	}
	if named := n.Part(syntax.Arguments).At(0).String(); n.IsA(syntax.Call) && n.Part(syntax.Name).String() == "nameof" {
		return l.Literal(named[strings.LastIndexByte(named, '.')+1:])
	}
	return nil
}
