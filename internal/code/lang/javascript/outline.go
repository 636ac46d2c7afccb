package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

type outliner struct{ *outline.Builder }

// lowerOutline lowers what is particular to JavaScript and TypeScript, or gives nil.
func lowerOutline(builder *outline.Builder, n *syntax.Node) *outline.Expr {
	l := outliner{builder}
	switch n.Symbol {
	case "this":
		return l.This()
	case "nested_type_identifier":
		return outline.Dot(l.Lower(n.Get("module")), n.Get("name").String())
	case "subscript_expression":
		return outline.Index(l.Lower(n.Get("object")), l.Lower(n.Get("index")))
	case "ternary_expression":
		l.Lower(n.Get("condition"))
		return outline.Group(outline.Choice, l.Lower(n.Get("consequence")), l.Lower(n.Get("alternative")))
	case "as_expression":
		return l.Cast(l.Lower(n.At(0)), l.Maybe(n.At(1)))
	case "new_expression":
		return l.Call(l.Lower(n.Get("constructor")), l.All(n.Get("arguments")), n.Line)
	case "call_expression":
		return l.call(n)
	case "arrow_function", "function_expression", "function", "method_definition":
		return l.function(n)
	case "function_declaration":
		e := l.function(n)
		l.Declare(e.Func.Name, nil, e)
		return e
	case "class", "class_declaration", "abstract_class_declaration", "interface_declaration", "object_type", "enum_declaration":
		return l.class(n)
	}
	return l.statement(n)
}

func (l outliner) call(n *syntax.Node) *outline.Expr {
	callee, args := n.Get("function"), n.Get("arguments")
	switch {
	case text.OneOf(callee.String(), "require", "import") && args.At(0).Is("string"):
		return l.Module(outline.Unquote(args.At(0)))
	case text.OneOf(callee.String(), "require", "import"):
		return &outline.Expr{}
	case text.OneOf(callee.String(), "useCallback", "React.useCallback", "Object.freeze", "fp", "fastifyPlugin"):
		return l.Lower(args.At(0))
	case callee.Is("await_expression"): // The grammar reads await f<T>() as (await f)<T>().
		e := l.Call(l.Lower(callee.At(0)), l.All(args), callee.EndLine)
		e.Type = l.Maybe(n.Get("type_arguments").At(0))
		return e
	}
	return nil
}

func (l outliner) statement(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "statement_block":
		defer l.Enter()()
		l.All(n)
	case "if_statement":
		if strings.Trim(n.Get("condition").String(), "() ") != "false" {
			return nil
		}
		l.Lower(n.Get("alternative"))
	case "variable_declarator", "type_alias_declaration":
		l.bind(n.Get("name"), l.Maybe(n.Get("type")), l.Maybe(n.Get("value")))
	case "for_in_statement":
		defer l.Enter()()
		l.bind(n.Get("left"), nil, &outline.Expr{Kind: outline.Element, Of: l.Lower(n.Get("right"))})
		l.Lower(n.Get("body"))
	case "import_statement":
		l.imports(n.First("import_clause"), outline.Unquote(n.Get("source")))
	case "export_statement":
		l.exports(n)
	case "assignment_expression":
		target := strings.TrimPrefix(n.Get("left").String(), "module.")
		if target != "exports" && !strings.HasPrefix(target, "exports.") {
			return nil
		}
		value := l.Lower(n.Get("right"))
		l.export(cmp.Or(strings.TrimPrefix(target[len("exports"):], "."), "default"), value)
		return value
	default:
		return nil
	}
	return &outline.Expr{}
}

// bind declares the names in a pattern.
func (l outliner) bind(pattern *syntax.Node, typ, value *outline.Expr) {
	if pattern.IsA(syntax.Identifier, syntax.TypeName, syntax.Shorthand) {
		l.Declare(pattern.Text, typ, value)
		return
	}
	whole := l.Cast(cmp.Or(value, &outline.Expr{}), typ)
	for _, part := range pattern.All() {
		switch {
		case part.Is("rest_pattern"):
			l.bind(part.At(0), nil, whole)
		case !pattern.Is("object_pattern"):
			l.bind(part, nil, &outline.Expr{})
		case part.Is("pair_pattern"):
			l.bind(part.Get("value"), nil, outline.Dot(whole, outline.Unquote(part.Get("key"))))
		case part.Is("object_assignment_pattern"):
			l.bind(part.Get("left"), nil, outline.Group(outline.Fallback, outline.Dot(whole, part.Get("left").String()), l.Lower(part.Get("right"))))
		default:
			l.bind(part, nil, outline.Dot(whole, part.Text))
		}
	}
}

func (l outliner) imports(clause *syntax.Node, source string) {
	for _, part := range clause.All() {
		switch part.Symbol {
		case "identifier":
			l.Declare(part.Text, nil, outline.Dot(l.Module(source), "default"))
		case "namespace_import":
			l.Declare(part.At(0).String(), nil, l.Module(source))
		default:
			for _, item := range part.All() {
				l.Declare(cmp.Or(item.Get("alias"), item.Get("name")).String(), nil, outline.Dot(l.Module(source), item.Get("name").String()))
			}
		}
	}
}

func (l outliner) export(name string, value *outline.Expr) {
	l.Facts.Globals[outline.ExportPrefix+name] = &outline.Variable{Name: strings.Clone(name), Values: []*outline.Expr{value}}
}

func (l outliner) exports(n *syntax.Node) {
	source, clause := outline.Unquote(n.Get("source")), n.First("export_clause")
	switch body := cmp.Or(n.Get("declaration"), n.Get("value")); {
	case body != nil:
		value := l.Lower(body)
		if value.Kind == outline.Declared {
			value.Class.Marks = append(value.Class.Marks, l.Marks(n)...)
		}
		if strings.Contains(n.Text[:body.Start-n.Start], "export default") {
			l.export("default", value)
		}
	case n.First("namespace_export") != nil:
		l.export(n.First("namespace_export").At(0).String(), l.Module(source))
	case clause == nil && source != "":
		l.Facts.Wildcards = append(l.Facts.Wildcards, l.Module(source))
	}
	for _, item := range clause.All() {
		value := l.Name(item.Get("name").String())
		if source != "" {
			value = outline.Dot(l.Module(source), value.Text)
		}
		l.export(cmp.Or(item.Get("alias"), item.Get("name")).String(), value)
	}
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	return l.Function(n.Get("name").String(), n.Line, func(fn *outline.Function) {
		for _, typeParam := range n.Get("type_parameters").All() {
			l.Declare(typeParam.Get("name").String(), nil, &outline.Expr{})
		}
		if only := n.Get("parameter"); only != nil {
			l.Param(only.Text, nil, nil)
		}
		for _, p := range n.Get("parameters").All() {
			pattern := cmp.Or(p.Get("pattern"), p.Get("left"), p)
			v := l.Param(pattern.Text, l.Maybe(p.Get("type")), l.Maybe(cmp.Or(p.Get("value"), p.Get("right"))))
			v.Marks = l.Marks(p)
			if !pattern.Is("identifier") {
				l.bind(pattern, nil, l.Name(pattern.Text))
			} else if l.Class != nil && (p.First("accessibility_modifier") != nil || strings.HasPrefix(p.Text, "readonly ")) {
				l.Class.Add(v.Name, v.Type, l.Name(v.Name))
			}
		}
		fn.Result = l.Maybe(n.Get("return_type"))
		if body := n.Get("body"); !l.Shallow && body != nil {
			fn.Verbs = outline.AcceptedVerbs(body.Text)
			if value := l.Lower(body); !body.Is("statement_block") {
				l.Returns(value)
			}
		}
	})
}

func (l outliner) class(n *syntax.Node) *outline.Expr {
	return l.InClass(n.Get("name").String(), func(c *outline.Class) {
		c.Marks, c.Custom = l.Marks(n), n.Is("enum_declaration")
		heritage := n.First("class_heritage")
		if base := cmp.Or(heritage.First("extends_clause").Get("value"), heritage.First("identifier")); base != nil {
			c.Bases = append(c.Bases, l.Lower(base))
		}
		c.Bases = append(c.Bases, l.All(n.First("extends_type_clause"))...)
		var marks []*outline.Expr
		for _, member := range cmp.Or(n.Get("body"), n).All() {
			switch member.Symbol {
			case "decorator":
				marks = append(marks, l.Lower(member))
			case "method_definition":
				method := l.function(member)
				method.Func.Marks, marks = slices.Concat(marks, l.Marks(member)), nil
				c.Add(method.Func.Name, nil, method)
			case "index_signature":
				c.Custom = true
			case "public_field_definition", "field_definition", "property_signature", "enum_assignment":
				l.field(c, member)
			}
		}
	})
}

func (l outliner) field(c *outline.Class, n *syntax.Node) {
	name := cmp.Or(n.Get("name"), n.Get("property"), n)
	typ, value, marks := l.Maybe(n.Get("type")), l.Maybe(n.Get("value")), l.Marks(n)
	c.Add(outline.Unquote(name), typ, value)
	f := outline.Field{Name: strings.Clone(outline.Unquote(name)), Type: typ, Need: outline.Required}
	if value != nil || strings.HasPrefix(n.Text[name.Start-n.Start+len(name.Text):], "?") || outline.Marked(marks, "IsOptional") != nil {
		f.Need = outline.Optional
	}
	c.Custom = c.Custom || outline.Marked(marks, "Expose", "Transform") != nil
	c.Fields = append(c.Fields, f)
}
