package outline

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// python lowers what is particular to Python, or gives nil.
func (l *lowering) python(n *syntax.Node) *Expr {
	switch n.Kind {
	case "attribute":
		return dot(l.lower(n.Get("object")), n.Get("attribute").String())
	case "subscript":
		parts := l.all(n)
		if len(parts) == 2 && parts[1].Kind == Textual && !text.OneOf(parts[0].Name(), "Literal", "Optional", "list", "List") {
			return index(parts[0], parts[1])
		}
		return &Expr{Kind: Generic, Of: parts[0], Items: parts[1:]}
	case "concatenated_string":
		return Group(Joined, l.all(n)...)
	case "conditional_expression":
		l.lower(n.At(1))
		return Group(Choice, l.lower(n.At(0)), l.lower(n.At(2)))
	case "dictionary":
		return l.entries(n)
	case "keyword_argument":
		return keyed(n.Get("name").String(), l.lower(n.Get("value")))
	case "function_definition":
		return l.pythonFunction(n)
	case "class_definition":
		return l.pythonClass(n)
	case "decorated_definition":
		marks, e := l.marks(n), l.lower(n.Get("definition"))
		for _, mark := range marks {
			mark.Decorates = e.Func
		}
		if e.Kind == Lambda {
			e.Func.Marks = marks
		}
		if e.Kind == Lambda && Marked(marks, "property", "cached_property") != nil && l.class != nil {
			l.class.add(e.Func.Name, nil, &Expr{Kind: Invoke, Of: e})
			l.class.Custom = l.class.Custom || Marked(marks, "computed_field") != nil
		}
	case "assignment":
		l.pythonAssign(n.Get("left"), l.maybe(n.Get("type")), l.maybe(n.Get("right")))
	case "as_pattern":
		l.declare(n.Get("alias").String(), nil, l.lower(n.At(0)))
	case "for_statement":
		l.bind(n.Get("left"), nil, &Expr{Kind: Element, Of: l.lower(n.Get("right"))})
		l.lower(n.Get("body"))
	case "import_statement", "import_from_statement":
		l.pythonImport(n)
	default:
		return nil
	}
	return &Expr{}
}

func (l *lowering) inClassBody() bool { return l.class != nil && l.fn == nil }

func (l *lowering) pythonAssign(target *syntax.Node, typ, value *Expr) {
	switch {
	case target.Is("identifier") && l.inClassBody():
		l.class.add(target.Text, typ, value)
		if typ != nil && !strings.HasPrefix(target.Text, "_") && typ.Name() != "ClassVar" && value.Name() != "Relationship" {
			l.class.Fields = append(l.class.Fields, Field{strings.Clone(target.Text), typ, pythonNeed(typ, value)})
		}
	case target.Is("identifier") && (l.local(target.Text) == nil || typ != nil):
		l.declare(target.Text, typ, value)
	case value != nil:
		l.assign(l.lower(target), value)
	}
}

func pythonNeed(typ, value *Expr) Need {
	if typ.Name() == "Annotated" && value == nil {
		value = typ.Last()
	} else if value == nil {
		return Required
	}
	if value == nil || value.Kind != Invoke || value.Name() != "Field" {
		return Optional
	}
	if given := value.Arg(0, "default", "default_factory"); given != nil && (given.Kind != Unknown || given.Key != "") {
		return Optional
	}
	return Required
}

func (l *lowering) pythonImport(n *syntax.Node) {
	from := n.Get("module_name")
	for _, item := range n.All() {
		name, alias := cmp.Or(item.Get("name"), item).Text, item.Get("alias").String()
		switch {
		case item == from:
		case item.Is("wildcard_import"):
			l.facts.Wildcards = append(l.facts.Wildcards, l.module(from.String()))
		case from != nil:
			l.declare(cmp.Or(alias, name), nil, dot(l.module(from.Text), name))
		case alias != "":
			l.declare(alias, nil, l.module(name))
		default:
			top, _, _ := strings.Cut(name, ".")
			l.declare(top, nil, l.module(top))
		}
	}
}

func (l *lowering) pythonFunction(n *syntax.Node) *Expr {
	isMethod := l.inClassBody()
	e := l.function(n.Get("name").String(), n.Line, func(fn *Function) {
		for i, p := range n.Get("parameters").All() {
			if name := cmp.Or(p.Get("name"), p.At(0), p).Text; isMethod && i == 0 && text.OneOf(name, "self", "cls") {
				l.declare(name, nil, l.this())
			} else if !p.Is("keyword_separator", "positional_separator") {
				l.param(name, l.maybe(p.Get("type")), l.maybe(p.Get("value")))
			}
		}
		fn.Result = l.maybe(n.Get("return_type"))
		if !l.shallow {
			l.lower(n.Get("body"))
		}
	})
	if isMethod {
		l.class.add(e.Func.Name, nil, e)
	} else {
		l.declare(e.Func.Name, nil, e)
	}
	return e
}

func (l *lowering) pythonClass(n *syntax.Node) *Expr {
	return l.inClass(n.Get("name").String(), func(c *Class) {
		for _, base := range l.all(n.Get("superclasses")) {
			if base.Key == "" {
				c.Bases = append(c.Bases, base)
			}
		}
		c.Custom = text.ContainsAny(n.Text, "alias", "_serializer", `"before"`, `'before'`, "pre=True", `"allow"`, `'allow'`, "total=False")
		l.lower(n.Get("body"))
	})
}
