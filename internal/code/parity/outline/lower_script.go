package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// script lowers what is particular to JavaScript and TypeScript, or gives nil.
func (l *lowering) script(n *syntax.Node) *Expr {
	switch n.Kind {
	case "this":
		return l.this()
	case "member_expression":
		return dot(l.lower(n.Get("object")), n.Get("property").String())
	case "nested_type_identifier":
		return dot(l.lower(n.Get("module")), n.Get("name").String())
	case "subscript_expression":
		return index(l.lower(n.Get("object")), l.lower(n.Get("index")))
	case "ternary_expression":
		l.lower(n.Get("condition"))
		return Group(Choice, l.lower(n.Get("consequence")), l.lower(n.Get("alternative")))
	case "as_expression":
		return l.cast(l.lower(n.At(0)), l.maybe(n.At(1)))
	case "new_expression":
		return l.call(l.lower(n.Get("constructor")), l.all(n.Get("arguments")), n.Line)
	case "call_expression":
		return l.scriptCall(n)
	case "object":
		return l.entries(n)
	case "arrow_function", "function_expression", "function":
		return l.scriptFunction(n)
	case "function_declaration":
		e := l.scriptFunction(n)
		l.declare(e.Func.Name, nil, e)
		return e
	case "class", "class_declaration", "abstract_class_declaration", "interface_declaration", "object_type", "enum_declaration":
		return l.scriptClass(n)
	}
	return l.scriptStatement(n)
}

func (l *lowering) scriptCall(n *syntax.Node) *Expr {
	callee, args := n.Get("function"), n.Get("arguments")
	switch {
	case text.OneOf(callee.String(), "require", "import") && args.At(0).Is("string"):
		return l.module(unquote(args.At(0)))
	case text.OneOf(callee.String(), "require", "import"):
		return &Expr{}
	case text.OneOf(callee.String(), "useCallback", "React.useCallback", "Object.freeze", "fp", "fastifyPlugin"):
		return l.lower(args.At(0))
	case callee.Is("await_expression"): // The grammar reads await f<T>() as (await f)<T>().
		e := l.call(l.lower(callee.At(0)), l.all(args), callee.EndLine)
		e.Type = l.maybe(n.Get("type_arguments").At(0))
		return e
	}
	return nil
}

func (l *lowering) scriptStatement(n *syntax.Node) *Expr {
	switch n.Kind {
	case "statement_block":
		defer l.enter()()
		l.all(n)
	case "variable_declarator", "type_alias_declaration":
		l.bind(n.Get("name"), l.maybe(n.Get("type")), l.maybe(n.Get("value")))
	case "for_in_statement":
		defer l.enter()()
		l.bind(n.Get("left"), nil, &Expr{Kind: Element, Of: l.lower(n.Get("right"))})
		l.lower(n.Get("body"))
	case "import_statement":
		l.scriptImport(n.First("import_clause"), unquote(n.Get("source")))
	case "export_statement":
		l.scriptExport(n)
	case "assignment_expression":
		target := strings.TrimPrefix(n.Get("left").String(), "module.")
		if target != "exports" && !strings.HasPrefix(target, "exports.") {
			return nil
		}
		value := l.lower(n.Get("right"))
		l.export(cmp.Or(strings.TrimPrefix(target[len("exports"):], "."), "default"), value)
		return value
	default:
		return nil
	}
	return &Expr{}
}

// bind declares the names in a pattern.
func (l *lowering) bind(pattern *syntax.Node, typ, value *Expr) {
	if pattern.Is("identifier", "type_identifier", "shorthand_property_identifier_pattern") {
		l.declare(pattern.Text, typ, value)
		return
	}
	whole := l.cast(cmp.Or(value, &Expr{}), typ)
	for _, part := range pattern.All() {
		switch {
		case part.Is("rest_pattern"):
			l.bind(part.At(0), nil, whole)
		case !pattern.Is("object_pattern"):
			l.bind(part, nil, &Expr{})
		case part.Is("pair_pattern"):
			l.bind(part.Get("value"), nil, dot(whole, unquote(part.Get("key"))))
		case part.Is("object_assignment_pattern"):
			l.bind(part.Get("left"), nil, Group(Fallback, dot(whole, part.Get("left").String()), l.lower(part.Get("right"))))
		default:
			l.bind(part, nil, dot(whole, part.Text))
		}
	}
}

func (l *lowering) scriptImport(clause *syntax.Node, source string) {
	for _, part := range clause.All() {
		switch part.Kind {
		case "identifier":
			l.declare(part.Text, nil, dot(l.module(source), "default"))
		case "namespace_import":
			l.declare(part.At(0).String(), nil, l.module(source))
		default:
			for _, item := range part.All() {
				l.declare(cmp.Or(item.Get("alias"), item.Get("name")).String(), nil, dot(l.module(source), item.Get("name").String()))
			}
		}
	}
}

// ExportPrefix keeps an exported name apart from the file's own of the same spelling.
const ExportPrefix = "export "

func (l *lowering) export(name string, value *Expr) {
	l.facts.Globals[ExportPrefix+name] = &Variable{Name: strings.Clone(name), Values: []*Expr{value}}
}

func (l *lowering) scriptExport(n *syntax.Node) {
	source, clause := unquote(n.Get("source")), n.First("export_clause")
	switch body := cmp.Or(n.Get("declaration"), n.Get("value")); {
	case body != nil:
		value := l.lower(body)
		if value.Kind == Declared {
			value.Class.Marks = append(value.Class.Marks, l.marks(n)...)
		}
		if strings.Contains(n.Text[:body.Start-n.Start], "export default") {
			l.export("default", value)
		}
	case n.First("namespace_export") != nil:
		l.export(n.First("namespace_export").At(0).String(), l.module(source))
	case clause == nil && source != "":
		l.facts.Wildcards = append(l.facts.Wildcards, l.module(source))
	}
	for _, item := range clause.All() {
		value := l.name(item.Get("name").String())
		if source != "" {
			value = dot(l.module(source), value.Text)
		}
		l.export(cmp.Or(item.Get("alias"), item.Get("name")).String(), value)
	}
}

func (l *lowering) scriptFunction(n *syntax.Node) *Expr {
	return l.function(n.Get("name").String(), n.Line, func(fn *Function) {
		for _, typeParam := range n.Get("type_parameters").All() {
			l.declare(typeParam.Get("name").String(), nil, &Expr{})
		}
		if only := n.Get("parameter"); only != nil {
			l.param(only.Text, nil, nil)
		}
		for _, p := range n.Get("parameters").All() {
			pattern := cmp.Or(p.Get("pattern"), p.Get("left"), p)
			v := l.param(pattern.Text, l.maybe(p.Get("type")), l.maybe(cmp.Or(p.Get("value"), p.Get("right"))))
			v.Marks = l.marks(p)
			if !pattern.Is("identifier") {
				l.bind(pattern, nil, l.name(pattern.Text))
			} else if l.class != nil && (p.First("accessibility_modifier") != nil || strings.HasPrefix(p.Text, "readonly ")) {
				l.class.add(v.Name, v.Type, l.name(v.Name))
			}
		}
		fn.Result = l.maybe(n.Get("return_type"))
		if body := n.Get("body"); !l.shallow && body != nil {
			fn.Verbs = acceptedVerbs(body.Text)
			if value := l.lower(body); !body.Is("statement_block") {
				l.returns(value)
			}
		}
	})
}

func (l *lowering) scriptClass(n *syntax.Node) *Expr {
	return l.inClass(n.Get("name").String(), func(c *Class) {
		c.Marks, c.Custom = l.marks(n), n.Is("enum_declaration")
		if base := cmp.Or(n.First("class_heritage").First("extends_clause").Get("value"), n.First("class_heritage").First("identifier")); base != nil {
			c.Bases = append(c.Bases, l.lower(base))
		}
		c.Bases = append(c.Bases, l.all(n.First("extends_type_clause"))...)
		var marks []*Expr
		for _, member := range cmp.Or(n.Get("body"), n).All() {
			switch member.Kind {
			case "decorator":
				marks = append(marks, l.lower(member))
			case "method_definition":
				method := l.scriptFunction(member)
				method.Func.Marks, marks = slices.Concat(marks, l.marks(member)), nil
				c.add(method.Func.Name, nil, method)
			case "index_signature":
				c.Custom = true
			case "public_field_definition", "field_definition", "property_signature", "enum_assignment":
				l.scriptField(c, member)
			}
		}
	})
}

func (l *lowering) scriptField(c *Class, n *syntax.Node) {
	name := cmp.Or(n.Get("name"), n.Get("property"), n)
	typ, value, marks := l.maybe(n.Get("type")), l.maybe(n.Get("value")), l.marks(n)
	c.add(unquote(name), typ, value)
	f := Field{Name: strings.Clone(unquote(name)), Type: typ, Need: Required}
	if value != nil || strings.HasPrefix(n.Text[name.Start-n.Start+len(name.Text):], "?") || Marked(marks, "IsOptional") != nil {
		f.Need = Optional
	}
	c.Custom = c.Custom || Marked(marks, "Expose", "Transform") != nil
	c.Fields = append(c.Fields, f)
}
