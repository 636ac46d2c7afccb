package java

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

type outliner struct{ *outline.Builder }

// lowerOutline lowers what is particular to Java, or gives nil.
func lowerOutline(builder *outline.Builder, n *syntax.Node) *outline.Expr {
	l := outliner{builder}
	switch n.Symbol {
	case "scoped_type_identifier":
		return outline.Dot(l.Lower(n.At(0)), n.At(1).String())
	case "annotation", "marker_annotation":
		name := cmp.Or(n.Get("name", "name"), n.Get("name")).String()
		return l.Mark(name, l.All(n.Get("arguments")), n.Line)
	case "import_declaration":
		l.imports(n)
	case "class_declaration", "record_declaration", "interface_declaration":
		return l.InClass(n.Get("name").String(), func(c *outline.Class) { l.class(c, n) })
	case "field_declaration", "constant_declaration":
		for _, declarator := range n.All() {
			if declarator.Is("variable_declarator") && l.Class != nil {
				l.field(n, declarator)
			}
		}
	case "method_declaration":
		l.method(n)
	case "method_invocation":
		return l.Call(l.member(n.Get("object"), n.Get("name")), l.All(n.Get("arguments")), cmp.Or(n.Get("name"), n).Line)
	case "method_reference":
		return l.member(n.At(0), n.Last())
	case "this":
		return l.This()
	case "lambda_expression":
		return l.Function("", n.Line, func(*outline.Function) { l.Body(n.Get("body")) })
	case "local_variable_declaration":
		declarator := n.Get("declarator")
		l.Declare(declarator.Get("name").String(), l.Lower(n.Get("type")), l.Maybe(declarator.Get("value")))
	case "constructor_declaration", "enum_declaration", "static_initializer":
	default:
		return nil
	}
	return &outline.Expr{}
}

func (l outliner) member(owner, name *syntax.Node) *outline.Expr {
	if owner == nil {
		return outline.Dot(l.This(), name.String())
	}
	return outline.Dot(l.Lower(owner), name.String())
}

func (l outliner) imports(n *syntax.Node) {
	path := n.First("scoped_identifier")
	owner, name := path.Get("scope").String(), path.Get("name").String()
	switch {
	case n.First("asterisk") != nil:
	case strings.HasPrefix(n.Text, "import static"):
		l.Declare(name, nil, outline.Dot(outline.Dot(l.Module(owner), path.Get("scope", "name").String()), name))
	default:
		l.Declare(name, nil, outline.Dot(l.Module(path.String()), name))
	}
}

func (l outliner) class(c *outline.Class, n *syntax.Node) {
	c.Marks = l.Marks(n.First("modifiers"))
	c.Bases = l.All(n.Get("superclass"))
	c.IsInterface = n.Is("interface_declaration")
	c.Custom = c.IsInterface ||
		text.ContainsAny(n.Text, "@JsonNaming", "@JsonValue", "@JsonSerialize", "@JsonDeserialize",
			"@JsonUnwrapped", "@JsonAny", "@JsonAlias", "@JsonCreator", "@JsonTypeInfo")
	c.Interfaces = l.All(n.Get("interfaces").First("type_list"))
	for _, component := range n.Get("parameters").All() {
		l.field(component, component)
	}
	l.All(n.Get("body"))
}

func (l outliner) field(n, declarator *syntax.Node) {
	name, typ, value := declarator.Get("name").String(), l.Lower(n.Get("type")), l.Maybe(declarator.Get("value"))
	l.Class.Add(name, typ, value)
	if strings.Contains(n.First("modifiers").String(), "static") || n.Is("constant_declaration") {
		l.Declare(name, nil, value)
		return
	}
	marks := l.Marks(n.First("modifiers"))
	f := outline.Field{Name: strings.Clone(name), Type: typ, Need: outline.Expected}
	if renamed := outline.Marked(marks, "JsonProperty"); renamed != nil && renamed.Arg(0, "value") != nil {
		f.Name = cmp.Or(renamed.Arg(0, "value").Text, f.Name)
	}
	if value != nil {
		f.Need = outline.Optional
	} else if outline.Marked(marks, "NotNull", "NotBlank", "NotEmpty") != nil {
		f.Need = outline.Required
	}
	if outline.Marked(marks, "JsonIgnore") == nil {
		l.Class.Fields = append(l.Class.Fields, f)
	}
}

func (l outliner) method(n *syntax.Node) {
	e := l.Function(n.Get("name").String(), n.Line, func(fn *outline.Function) {
		fn.Marks, fn.Result = l.Marks(n.First("modifiers")), l.Lower(n.Get("type"))
		for _, p := range n.Get("parameters").All() {
			l.Param(p.Get("name").String(), l.Lower(p.Get("type")), nil).Marks = l.Marks(p.First("modifiers"))
		}
		// Annotations declare most routes, so only a body that may declare one is kept.
		if body := n.Get("body"); strings.Contains(body.String(), `"/`) || strings.HasPrefix(fn.Result.Name(), "RouterFunction") {
			l.Lower(body)
		}
	})
	if l.Class == nil {
		return
	}
	l.Class.Add(e.Func.Name, nil, e)
	// A getter is a property too, with or without a field behind it.
	property := strings.TrimPrefix(strings.TrimPrefix(e.Func.Name, "get"), "is")
	if property != e.Func.Name && property != "" && len(e.Func.Params) == 0 {
		if property = strings.ToLower(property[:1]) + property[1:]; l.Class.Members[property] == nil {
			l.Class.Fields = append(l.Class.Fields, outline.Field{Name: property, Type: e.Func.Result})
		}
	}
}
