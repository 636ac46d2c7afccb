package outline

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// java lowers Java's declarations, or gives nil. Spring needs no method bodies.
func (l *lowering) java(n *syntax.Node) *Expr {
	switch n.Kind {
	case "field_access":
		return dot(l.lower(n.Get("object")), n.Get("field").String())
	case "scoped_type_identifier":
		return dot(l.lower(n.At(0)), n.At(1).String())
	case "annotation", "marker_annotation":
		name := n.Get("name")
		return &Expr{Kind: Invoke, Of: l.name(cmp.Or(name.Get("name"), name).String()), Items: l.all(n.Get("arguments")), Line: int32(n.Line), File: l.facts}
	case "element_value_pair":
		return keyed(n.Get("key").String(), l.lower(n.Get("value")))
	case "import_declaration":
		l.javaImport(n)
	case "class_declaration", "record_declaration", "interface_declaration":
		return l.inClass(n.Get("name").String(), func(c *Class) { l.javaClass(c, n) })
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
	return &Expr{}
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

func (l *lowering) javaClass(c *Class, n *syntax.Node) {
	c.Marks = l.marks(n.First("modifiers"))
	c.Bases = l.all(n.Get("superclass"))
	c.Custom = n.Is("interface_declaration") ||
		text.ContainsAny(n.Text, "@JsonNaming", "@JsonValue", "@JsonSerialize", "@JsonDeserialize", "@JsonUnwrapped", "@JsonAny", "@JsonAlias", "@JsonCreator", "@JsonTypeInfo")
	for _, contract := range l.all(n.Get("interfaces").First("type_list")) {
		c.Marks = append(c.Marks, &Expr{Kind: Invoke, Of: &Expr{Kind: Named, Text: "implements"}, Items: []*Expr{contract}})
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
	f := Field{Name: strings.Clone(name), Type: typ, Need: Expected}
	if renamed := Marked(marks, "JsonProperty"); renamed != nil && renamed.Arg(0, "value") != nil {
		f.Name = cmp.Or(renamed.Arg(0, "value").Text, f.Name)
	}
	if value != nil {
		f.Need = Optional
	} else if Marked(marks, "NotNull", "NotBlank", "NotEmpty") != nil {
		f.Need = Required
	}
	if Marked(marks, "JsonIgnore") == nil {
		l.class.Fields = append(l.class.Fields, f)
	}
}

func (l *lowering) javaMethod(n *syntax.Node) {
	e := l.function(n.Get("name").String(), n.Line, func(fn *Function) {
		fn.Marks, fn.Result = l.marks(n.First("modifiers")), l.lower(n.Get("type"))
		for _, p := range n.Get("parameters").All() {
			l.param(p.Get("name").String(), l.lower(p.Get("type")), nil).Marks = l.marks(p.First("modifiers"))
		}
	})
	if l.class == nil {
		return
	}
	l.class.add(e.Func.Name, nil, e)
	// A getter is a property too, with or without a field behind it.
	if property := strings.TrimPrefix(strings.TrimPrefix(e.Func.Name, "get"), "is"); property != e.Func.Name && property != "" && len(e.Func.Params) == 0 {
		if property = strings.ToLower(property[:1]) + property[1:]; l.class.Members[property] == nil {
			l.class.Fields = append(l.class.Fields, Field{Name: property, Type: e.Func.Result})
		}
	}
}
