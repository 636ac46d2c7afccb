package parity

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// python lowers what is particular to Python, or gives nil.
func (l *lowering) python(n *syntax.Node) *expr {
	switch n.Kind {
	case "attribute":
		return dot(l.lower(n.Get("object")), n.Get("attribute").String())
	case "subscript":
		parts := l.all(n)
		if len(parts) == 2 && parts[1].kind == textual && !oneOf(parts[0].name(), "Literal", "Optional", "list", "List") {
			return index(parts[0], parts[1])
		}
		return &expr{kind: generic, of: parts[0], items: parts[1:]}
	case "concatenated_string":
		return group(joined, l.all(n)...)
	case "conditional_expression":
		l.lower(n.At(1))
		return group(choice, l.lower(n.At(0)), l.lower(n.At(2)))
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
			mark.decorates = e.fn
		}
		if e.kind == lambda && marked(marks, "property", "cached_property") != nil && l.class != nil {
			l.class.add(e.fn.name, nil, &expr{kind: invoke, of: e})
			l.class.custom = l.class.custom || marked(marks, "computed_field") != nil
		}
	case "assignment":
		l.pythonAssign(n.Get("left"), l.maybe(n.Get("type")), l.maybe(n.Get("right")))
	case "as_pattern":
		l.declare(n.Get("alias").String(), nil, l.lower(n.At(0)))
	case "for_statement":
		l.bind(n.Get("left"), nil, &expr{kind: element, of: l.lower(n.Get("right"))})
		l.lower(n.Get("body"))
	case "import_statement", "import_from_statement":
		l.pythonImport(n)
	default:
		return nil
	}
	return &expr{}
}

func (l *lowering) inClassBody() bool { return l.class != nil && l.fn == nil }

func (l *lowering) pythonAssign(target *syntax.Node, typ, value *expr) {
	switch {
	case target.Is("identifier") && l.inClassBody():
		l.class.add(target.Text, typ, value)
		if typ != nil && !strings.HasPrefix(target.Text, "_") && typ.name() != "ClassVar" && value.name() != "Relationship" {
			l.class.fields = append(l.class.fields, field{strings.Clone(target.Text), typ, pythonNeed(typ, value)})
		}
	case target.Is("identifier") && (l.local(target.Text) == nil || typ != nil):
		l.declare(target.Text, typ, value)
	case value != nil:
		l.assign(l.lower(target), value)
	}
}

func pythonNeed(typ, value *expr) need {
	if typ.name() == "Annotated" && value == nil {
		value = typ.last()
	} else if value == nil {
		return required
	}
	if value == nil || value.kind != invoke || value.name() != "Field" {
		return optional
	}
	if given := value.arg(0, "default", "default_factory"); given != nil && (given.kind != unknown || given.key != "") {
		return optional
	}
	return required
}

func (l *lowering) pythonImport(n *syntax.Node) {
	from := n.Get("module_name")
	for _, item := range n.All() {
		name, alias := cmp.Or(item.Get("name"), item).Text, item.Get("alias").String()
		switch {
		case item == from:
		case item.Is("wildcard_import"):
			l.facts.wildcards = append(l.facts.wildcards, l.module(from.String()))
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

func (l *lowering) pythonFunction(n *syntax.Node) *expr {
	isMethod := l.inClassBody()
	e := l.function(n.Get("name").String(), n.Line, func(fn *function) {
		for i, p := range n.Get("parameters").All() {
			if name := cmp.Or(p.Get("name"), p.At(0), p).Text; isMethod && i == 0 && oneOf(name, "self", "cls") {
				l.declare(name, nil, l.this())
			} else if !p.Is("keyword_separator", "positional_separator") {
				l.param(name, l.maybe(p.Get("type")), l.maybe(p.Get("value")))
			}
		}
		fn.result = l.maybe(n.Get("return_type"))
		if !l.shallow {
			l.lower(n.Get("body"))
		}
	})
	if isMethod {
		l.class.add(e.fn.name, nil, e)
	} else {
		l.declare(e.fn.name, nil, e)
	}
	return e
}

func (l *lowering) pythonClass(n *syntax.Node) *expr {
	return l.inClass(n.Get("name").String(), func(c *class) {
		for _, base := range l.all(n.Get("superclasses")) {
			if base.key == "" {
				c.bases = append(c.bases, base)
			}
		}
		c.custom = containsAny(n.Text, "alias", "_serializer", `"before"`, `'before'`, "pre=True", `"allow"`, `'allow'`, "total=False")
		l.lower(n.Get("body"))
	})
}
