package parity

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// java lowers Java's declarations, or gives nil. Spring needs no method bodies.
func (l *lowering) java(n *syntax.Node) *expr {
	switch n.Kind {
	case "field_access":
		return dot(l.lower(n.Get("object")), n.Get("field").String())
	case "scoped_type_identifier":
		return dot(l.lower(n.At(0)), n.At(1).String())
	case "annotation", "marker_annotation":
		name := n.Get("name")
		return &expr{kind: invoke, of: l.name(cmp.Or(name.Get("name"), name).String()), items: l.all(n.Get("arguments")), line: int32(n.Line), file: l.facts}
	case "element_value_pair":
		return keyed(n.Get("key").String(), l.lower(n.Get("value")))
	case "import_declaration":
		l.javaImport(n)
	case "class_declaration", "record_declaration", "interface_declaration":
		return l.inClass(n.Get("name").String(), func(c *class) { l.javaClass(c, n) })
	case "field_declaration", "constant_declaration":
		for _, declarator := range n.All() {
			if declarator.Is("variable_declarator") && l.class != nil {
				l.javaField(n, declarator)
			}
		}
	case "method_declaration":
		l.javaMethod(n)
	case "constructor_declaration", "enum_declaration", "static_initializer":
	default:
		return nil
	}
	return &expr{}
}

func (l *lowering) javaImport(n *syntax.Node) {
	path := n.First("scoped_identifier")
	owner, name := path.Get("scope").String(), path.Get("name").String()
	switch {
	case n.First("asterisk") != nil:
	case strings.HasPrefix(n.Text, "import static"):
		l.declare(name, nil, dot(dot(l.module(owner), path.Get("scope", "name").String()), name))
	default:
		l.declare(name, nil, dot(l.module(path.String()), name))
	}
}

func (l *lowering) javaClass(c *class, n *syntax.Node) {
	c.marks = l.marks(n.First("modifiers"))
	c.bases = l.all(n.Get("superclass"))
	c.custom = n.Is("interface_declaration") ||
		containsAny(n.Text, "@JsonNaming", "@JsonValue", "@JsonSerialize", "@JsonDeserialize", "@JsonUnwrapped", "@JsonAny", "@JsonAlias", "@JsonCreator", "@JsonTypeInfo")
	for _, contract := range l.all(n.Get("interfaces").First("type_list")) {
		c.marks = append(c.marks, &expr{kind: invoke, of: &expr{kind: named, text: "implements"}, items: []*expr{contract}})
	}
	for _, component := range n.Get("parameters").All() {
		l.javaField(component, component)
	}
	l.all(n.Get("body"))
}

func (l *lowering) javaField(n, declarator *syntax.Node) {
	name, typ, value := declarator.Get("name").String(), l.lower(n.Get("type")), l.maybe(declarator.Get("value"))
	l.class.add(name, typ, value)
	if strings.Contains(n.First("modifiers").String(), "static") || n.Is("constant_declaration") {
		l.declare(name, nil, value)
		return
	}
	marks := l.marks(n.First("modifiers"))
	f := field{name: strings.Clone(name), typ: typ, need: expected}
	if renamed := marked(marks, "JsonProperty"); renamed != nil && renamed.arg(0, "value") != nil {
		f.name = cmp.Or(renamed.arg(0, "value").text, f.name)
	}
	if value != nil {
		f.need = optional
	} else if marked(marks, "NotNull", "NotBlank", "NotEmpty") != nil {
		f.need = required
	}
	if marked(marks, "JsonIgnore") == nil {
		l.class.fields = append(l.class.fields, f)
	}
}

func (l *lowering) javaMethod(n *syntax.Node) {
	e := l.function(n.Get("name").String(), n.Line, func(fn *function) {
		fn.marks, fn.result = l.marks(n.First("modifiers")), l.lower(n.Get("type"))
		for _, p := range n.Get("parameters").All() {
			l.param(p.Get("name").String(), l.lower(p.Get("type")), nil).marks = l.marks(p.First("modifiers"))
		}
	})
	if l.class == nil {
		return
	}
	l.class.add(e.fn.name, nil, e)
	// A getter is a property too, with or without a field behind it.
	if property := strings.TrimPrefix(strings.TrimPrefix(e.fn.name, "get"), "is"); property != e.fn.name && property != "" && len(e.fn.params) == 0 {
		if property = strings.ToLower(property[:1]) + property[1:]; l.class.members[property] == nil {
			l.class.fields = append(l.class.fields, field{name: property, typ: e.fn.result})
		}
	}
}
