package python

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

type outliner struct{ *outline.Builder }

// lowerOutline lowers what is particular to Python, or gives nil.
func lowerOutline(builder *outline.Builder, n *syntax.Node) *outline.Expr {
	l := outliner{builder}
	switch n.Symbol {
	case "subscript":
		parts := l.All(n)
		if len(parts) == 2 && parts[1].Kind == outline.Textual && !text.OneOf(parts[0].Name(), "Literal", "Optional", "list", "List") {
			return outline.Index(parts[0], parts[1])
		}
		return &outline.Expr{Kind: outline.Generic, Of: parts[0], Items: parts[1:]}
	case "conditional_expression":
		l.Lower(n.At(1))
		return outline.Group(outline.Choice, l.Lower(n.At(0)), l.Lower(n.At(2)))
	case "attribute": // Its place tells what has been done to the object by then.
		e := outline.Dot(l.Lower(n.Get("object")), n.Get("attribute").String())
		e.File, e.Func, e.Line = l.Facts, l.Func, int32(n.Line)
		return e
	case "if_statement":
		return l.liveBranches(n)
	case "function_definition":
		return l.function(n)
	case "lambda":
		return l.Function("", n.Line, func(*outline.Function) {
			for _, p := range n.Get("parameters").All() {
				l.Param(cmp.Or(p.Get("name"), p.At(0), p).Text, nil, l.Maybe(p.Get("value")))
			}
			l.Returns(l.Lower(n.Get("body")))
		})
	case "class_definition":
		return l.class(n)
	case "decorated_definition":
		marks, e := l.Marks(n), l.Lower(n.Get("definition"))
		for _, mark := range marks {
			mark.Decorates = e.Func
		}
		if e.Kind == outline.Lambda {
			e.Func.Marks = marks
		}
		if e.Kind == outline.Declared {
			e.Class.Marks = marks
		}
		if e.Kind == outline.Lambda && outline.Marked(marks, "property", "cached_property") != nil && l.Class != nil {
			l.Class.Add(e.Func.Name, nil, &outline.Expr{Kind: outline.Invoke, Of: e})
			l.Class.Custom = l.Class.Custom || outline.Marked(marks, "computed_field") != nil
		}
	case "assignment":
		if targets, values := n.Get("left"), n.Get("right"); values.Is("expression_list") && len(targets.All()) == len(values.All()) {
			for i, value := range l.All(values) {
				l.assign(targets.At(i), nil, value)
			}
			break
		}
		l.assign(n.Get("left"), l.Maybe(n.Get("type")), l.Maybe(n.Get("right")))
	case "as_pattern":
		l.Declare(n.Get("alias").String(), nil, l.Lower(n.At(0)))
	case "for_statement":
		l.Bind(n.Get("left"), nil, &outline.Expr{Kind: outline.Element, Of: l.Lower(n.Get("right"))})
		l.Lower(n.Get("body"))
	case "import_statement", "import_from_statement":
		l.imports(n)
	default:
		return nil
	}
	return &outline.Expr{}
}

// liveBranches lowers the others where the first never runs, or else gives nil.
func (l outliner) liveBranches(n *syntax.Node) *outline.Expr {
	if !text.OneOf(n.Get("condition").String(), "False", "0") {
		return nil
	}
	for _, branch := range n.All() {
		if branch.Role == syntax.Alternative {
			l.Lower(branch)
		}
	}
	return &outline.Expr{}
}

func (l outliner) inClassBody() bool { return l.Class != nil && l.Func == nil }

func (l outliner) assign(target *syntax.Node, typ, value *outline.Expr) {
	switch {
	case target.Is("identifier") && l.inClassBody():
		l.Class.Add(target.Text, typ, value)
		if typ != nil && !strings.HasPrefix(target.Text, "_") && typ.Name() != "ClassVar" && value.Name() != "Relationship" {
			l.Class.Fields = append(l.Class.Fields, outline.Field{Name: strings.Clone(target.Text), Type: typ, Need: pythonNeed(typ, value)})
		}
	case target.Is("identifier") && (!l.IsLocal(target.Text) || typ != nil || replaces(target)):
		l.Declare(target.Text, typ, value)
	case value != nil:
		l.Assign(l.Lower(target), value)
	}
}

// replaces tells an assignment after which a module's name surely has nothing of its earlier value.
func replaces(target *syntax.Node) bool {
	assignment := target.Parent
	return assignment.Parent.Is("expression_statement") && assignment.Parent.Parent.Is("module") &&
		!strings.Contains(assignment.Get("right").String(), target.Text)
}

func pythonNeed(typ, value *outline.Expr) outline.Need {
	if typ.Name() == "Annotated" && value == nil {
		value = typ.Last()
	} else if value == nil {
		return outline.Required
	}
	if value == nil || value.Kind != outline.Invoke || value.Name() != "Field" {
		return outline.Optional
	}
	if given := value.Arg(0, "default", "default_factory"); given != nil && (given.Kind != outline.Unknown || given.Key != "") {
		return outline.Optional
	}
	return outline.Required
}

func (l outliner) imports(n *syntax.Node) {
	from := n.Get("module_name")
	for _, item := range n.All() {
		name, alias := cmp.Or(item.Get("name"), item).Text, item.Get("alias").String()
		switch {
		case item == from:
		case item.Is("wildcard_import"):
			l.Facts.Wildcards = append(l.Facts.Wildcards, l.Module(from.String()))
		case from != nil:
			l.Declare(cmp.Or(alias, name), nil, outline.Dot(l.Module(from.Text), name))
		case alias != "":
			l.Declare(alias, nil, l.Module(name))
		default:
			top, _, _ := strings.Cut(name, ".")
			l.Declare(top, nil, l.Module(top))
		}
	}
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	isMethod := l.inClassBody()
	e := l.Function(n.Get("name").String(), n.Line, func(fn *outline.Function) {
		for i, p := range n.Get("parameters").All() {
			if name := cmp.Or(p.Get("name"), p.At(0), p).Text; isMethod && i == 0 && text.OneOf(name, "self", "cls") {
				l.Declare(name, nil, l.This())
			} else if !p.Is("keyword_separator", "positional_separator") {
				l.Param(name, l.Maybe(p.Get("type")), l.Maybe(p.Get("value")))
			}
		}
		fn.Result = l.Maybe(n.Get("return_type"))
		if !l.Shallow {
			l.Lower(n.Get("body"))
		}
	})
	if isMethod {
		l.Class.Add(e.Func.Name, nil, e)
	} else {
		l.Declare(e.Func.Name, nil, e)
	}
	return e
}

func (l outliner) class(n *syntax.Node) *outline.Expr {
	return l.InClass(n.Get("name").String(), func(c *outline.Class) {
		c.Bases = lists.Filter(l.All(n.Get("superclasses")), func(base *outline.Expr) bool { return base.Key == "" })
		c.Custom = text.ContainsAny(n.Text, "alias", "_serializer", `"before"`, `'before'`, "pre=True", `"allow"`, `'allow'`, "total=False")
		l.Lower(n.Get("body"))
	})
}
