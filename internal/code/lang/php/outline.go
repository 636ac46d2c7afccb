package php

import (
	"cmp"
	"path"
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

// outliner spells each class's name in full. Variables and properties keep their dollar sign.
type outliner struct{ *outline.Builder }

// declaration lowers what declares a name, or gives nil.
func (l outliner) declaration(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "namespace_definition":
		l.Facts.Namespace = dotted(n.Get("name").String())
		l.Lower(n.Get("body"))
	case "namespace_use_declaration":
		l.imports(n)
	case "class_declaration", "trait_declaration", "interface_declaration", "enum_declaration":
		l.InClass(l.inNamespace(n.Get("name").String()), func(c *outline.Class) {
			c.Bases, c.Marks, c.IsInterface = l.bases(n), l.attributes(n), n.Is("interface_declaration")
			c.Interfaces = l.All(n.First("class_interface_clause"))
			l.All(n.Get("body"))
		})
	case "function_definition":
		l.Declare(n.Get("name").String(), nil, l.function(n))
	case "anonymous_function", "arrow_function":
		return l.function(n)
	case "use_declaration", "method_declaration", "const_declaration", "property_declaration":
		l.classMember(n)
	case "if_statement":
		if !strings.EqualFold(strings.Trim(n.Part(syntax.Condition).String(), "() "), "false") {
			return nil
		}
		for _, branch := range n.All() {
			if branch.Field == "alternative" {
				l.Lower(branch)
			}
		}
	case "foreach_statement":
		target := n.Part(syntax.Target)
		if target.Is("pair") {
			l.Declare(target.At(0).String(), nil, &outline.Expr{Kind: outline.AnyKey, Of: l.Lower(n.Part(syntax.Value))})
		}
		l.EachItem(cmp.Or(target.Last(), target).String(), n.Part(syntax.Value), n.Get("body"))
	default:
		return nil
	}
	return &outline.Expr{}
}

func dotted(name string) string { return strings.Clone(strings.ReplaceAll(name, `\`, ".")) }

func (l outliner) inNamespace(name string) string {
	return strings.TrimPrefix(l.Facts.Namespace+"."+name, ".")
}

func (l outliner) imports(n *syntax.Node) {
	clauses, common := n.All(), ""
	if group := n.First("namespace_use_group"); group != nil {
		clauses, common = group.All(), n.First("namespace_name").String()+`\`
	}
	if l.Aliases == nil {
		l.Aliases = map[string]string{}
	}
	for _, clause := range clauses {
		whole := strings.TrimPrefix(dotted(common+clause.At(0).String()), ".")
		l.Aliases[cmp.Or(clause.At(1).String(), whole[strings.LastIndexByte(whole, '.')+1:])] = whole
	}
}

func (l outliner) className(written string) *outline.Expr {
	name := dotted(written)
	first, _, _ := strings.Cut(name, ".")
	switch {
	case first == "":
		return l.Name(strings.TrimPrefix(name, "."))
	case l.Aliases[first] != "":
		return l.Name(l.Aliases[first] + name[len(first):])
	}
	return l.Name(l.inNamespace(name))
}

func (l outliner) attributes(n *syntax.Node) []*outline.Expr {
	return l.Marks(n.Child(syntax.Modifiers))
}

// bases gives the class that one extends, and the traits that it uses.
func (l outliner) bases(n *syntax.Node) []*outline.Expr {
	clauses := lists.Filter(n.All(), func(part *syntax.Node) bool { return part.Role == syntax.Bases && !part.Is("class_interface_clause") })
	return lists.Map(lists.Filter(lists.FlatMap(clauses, (*syntax.Node).All),
		func(name *syntax.Node) bool { return name.IsA(syntax.Identifier) }), l.Lower)
}

func (l outliner) classMember(n *syntax.Node) {
	switch c := l.Class; {
	case c == nil:
	case n.Is("method_declaration"):
		c.Add(n.Get("name").String(), nil, l.function(n))
	default:
		for _, part := range n.All() {
			switch part.Symbol {
			case "name", "qualified_name": // A trait.
				c.Bases = append(c.Bases, l.Lower(part))
			case "const_element", "property_element":
				c.Add(part.At(0).String(), l.Maybe(n.Get("type")), l.Maybe(part.At(1)))
			}
		}
	}
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	return l.Function(n.Get("name").String(), cmp.Or(n.Get("name"), n).Line, func(fn *outline.Function) {
		fn.Marks, fn.IsInternal = l.attributes(n), n.HasModifier("private")
		for _, p := range n.Get("parameters").All() {
			v := l.Param(p.Get("name").String(), l.Maybe(p.Get("type")), l.Maybe(p.Get("default_value")))
			if p.Is("property_promotion_parameter") && l.Class != nil {
				l.Class.Add(v.Name, v.Type, nil)
			}
		}
		l.Body(n.Get("body"))
	})
}

// expression lowers what is particular to PHP, or gives nil.
func (l outliner) expression(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "attribute":
		return l.Mark(dotted(n.At(0).String()), l.All(n.Part(syntax.Arguments)), n.Line)
	case "name", "qualified_name":
		return l.name(n)
	case "variable_name", "relative_scope":
		if n.IsA(syntax.Reserved) {
			return l.This()
		}
	case "array_creation_expression":
		return l.array(n)
	case "named_type", "optional_type":
		return l.Lower(n.At(0))
	case "class_constant_access_expression":
		if n.Last().String() == "class" {
			return l.Lower(n.At(0))
		}
	case "member_access_expression", "nullsafe_member_access_expression":
		return outline.Dot(l.Lower(n.Part(syntax.Owner)), "$"+n.Last().String())
	case "subscript_expression":
		return outline.Index(l.Lower(n.At(0)), l.Lower(n.At(1)))
	case "require_expression", "require_once_expression", "include_expression", "include_once_expression":
		return l.Call(l.Name("require"), l.All(n), n.Line)
	case "conditional_expression":
		l.Lower(n.At(0))
		return outline.Group(outline.Choice, l.Lower(n.Get("body")), l.Lower(n.Last()))
	}
	if n.IsA(syntax.Binding) {
		target, value := n.Part(syntax.Target).String(), l.Lower(n.Part(syntax.Value))
		if l.IsLocal(target) {
			l.Assign(l.Name(target), value)
		} else {
			l.Declare(target, nil, value)
		}
		return value
	}
	return nil
}

func (l outliner) name(n *syntax.Node) *outline.Expr {
	switch {
	case n.Text == "__DIR__":
		return l.Literal(path.Dir("/" + l.Facts.Path))
	case n.Parent.Is("function_call_expression"):
		return l.Name(strings.TrimPrefix(n.Text, `\`))
	}
	return l.className(n.Text)
}

// array lowers one that has keys, or gives nil.
func (l outliner) array(n *syntax.Node) *outline.Expr {
	if !n.IsA(syntax.Dictionary) {
		return nil
	}
	return outline.Group(outline.Record, lists.Map(n.All(), func(item *syntax.Node) *outline.Expr {
		if !item.IsA(syntax.Pair) {
			return l.Lower(item)
		}
		value := l.Lower(item.Last())
		if key := l.Lower(item.At(0)); key.Kind == outline.Textual {
			return outline.Keyed(key.Text, value)
		}
		return outline.Keyed(outline.Spread, &outline.Expr{}) // It may have any key.
	})...)
}
