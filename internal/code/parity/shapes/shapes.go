// Package shapes gives the JSON form of declared types and of literals.
package shapes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Shape is the JSON form of a type. A nil shape is not known, and agrees with any.
type Shape struct {
	// Kind is one of JSON's names for types.
	Kind string
	// Source is the class that declares it, if one does.
	Source *outline.Class
	Fields []Member
	Item   *Shape
	// Open says that it may have more fields than those listed.
	Open bool
	// FoldsCase says that it is read whatever the letter case of its names, as in Go.
	FoldsCase bool
}

// Member is a field of an object.
type Member struct {
	Name  string
	Shape *Shape
	Need  outline.Need
}

// Bodies are the shapes of a request and of its successful response.
type Bodies struct{ Request, Response *Shape }

// MaxNesting is how deep shapes are compared.
const MaxNesting = 3

func kindNamed(name string) string {
	switch bare := strings.TrimRight(strings.ToLower(name), "0123456789"); {
	case text.OneOf(bare, "string", "str", "emailstr", "httpurl", "uuid"):
		return "string"
	case text.OneOf(bare, "number", "int", "uint", "float", "integer", "long", "double", "short", "i", "u", "f", "usize") && len(name) > 1:
		return "number"
	case text.OneOf(bare, "bool", "boolean"):
		return "boolean"
	}
	return ""
}

// OfType gives the shape of a declared type.
func OfType(p *evaluate.Program, typ *outline.Expr, depth int) *Shape {
	if typ == nil || depth > MaxNesting {
		return nil
	}
	values := p.Eval(typ, nil)
	switch v := values[0]; {
	case len(values) > 1:
	case v.Kind == outline.Library && kindNamed(v.Name()) != "":
		return &Shape{Kind: kindNamed(v.Name())}
	case v.Kind == outline.Sequence && len(v.Items) == 1 && v.Items[0].Name() != "byte":
		return &Shape{Kind: "array", Item: OfType(p, v.Items[0], depth)}
	case v.Kind == outline.Generic && len(v.Items) > 0 &&
		text.OneOf(v.Of.Name(), "list", "List", "Sequence", "Array", "Vec", "Set", "set", "Collection"):
		return &Shape{Kind: "array", Item: OfType(p, v.Items[0], depth)}
	case v.Kind == outline.Generic && len(v.Items) > 0 && text.OneOf(v.Of.Name(), "Optional",
		"Option", "Promise", "Annotated", "ResponseEntity", "Mono", "Json", "Result", "Readonly"):
		return OfType(p, v.Items[0], depth)
	case v.Kind == outline.Generic && v.Of.Kind == outline.Unknown && len(v.Items) > 0: // A Rust tuple ends in the body.
		return OfType(p, v.Last(), depth)
	case v.Kind == outline.Declared:
		return shapeOfClass(p, v.Class, depth)
	}
	return nil
}

func shapeOfClass(p *evaluate.Program, c *outline.Class, depth int) *Shape {
	s := &Shape{Kind: "object", Source: c, FoldsCase: c.File.Language == syntax.Go}
	seen := map[string]bool{}
	for _, owner := range p.Lineage(c) {
		if owner.Custom || p.Methods[evaluate.MemberKey{Class: owner, Name: "MarshalJSON"}] != nil ||
			p.Methods[evaluate.MemberKey{Class: owner, Name: "UnmarshalJSON"}] != nil {
			return nil
		}
		for _, base := range lists.Map(owner.Bases, p.Value) {
			s.Open = s.Open || base.Class == nil && !text.OneOf(base.Name(), "BaseModel", "SQLModel", "TypedDict")
		}
		for _, f := range owner.Fields {
			if !seen[f.Name] {
				seen[f.Name] = true
				s.Fields = append(s.Fields, Member{f.Name, OfType(p, f.Type, depth+1), f.Need})
			}
		}
	}
	if len(s.Fields) == 0 {
		return nil
	}
	return s
}

// Has reports whether an object lists a field.
func (s *Shape) Has(name string) bool {
	return slices.ContainsFunc(s.Fields, func(m Member) bool { return m.Name == name })
}

// OfValue gives the shape of what is sent: its declared type, or else what a literal shows.
func OfValue(p *evaluate.Program, v *evaluate.Value, depth int) *Shape {
	switch {
	case v == nil || depth > MaxNesting || v.Unsure:
		return nil
	case v.As != nil && (v.Kind != outline.Record || p.ClassOf(*v) != nil):
		return OfType(p, v.As, depth)
	case v.IsText():
		return &Shape{Kind: "string"}
	case v.Kind == outline.Numeric:
		return &Shape{Kind: "number"}
	case v.Kind == outline.Boolean:
		return &Shape{Kind: "boolean"}
	case v.Kind != outline.Record || len(v.Items) == 0:
		return nil
	}
	// Fields may be added to a literal that is kept in a variable.
	s := &Shape{Kind: "object", Open: p.Amended[v.Expr]}
	for _, item := range v.Items {
		if item.Key == outline.Spread {
			s.Open = true
		} else if values := p.Eval(item, v.Env); len(values) == 1 {
			s.Fields = append(s.Fields, Member{item.Key, OfValue(p, &values[0], depth+1), outline.Required})
		} else {
			s.Fields = append(s.Fields, Member{Name: item.Key})
		}
	}
	return s
}

// Served gives the types that a handler declares for what it takes and gives.
func Served(p *evaluate.Program, fn *outline.Function, site *outline.Expr) (b Bodies) {
	if fn == nil {
		return b
	}
	if fn.File.Language == syntax.Go {
		return Bodies{Decoded(p, fn), encoded(p, fn)}
	}
	var taken []*outline.Expr
	for _, param := range fn.Params {
		if isBody(p, param, fn.File.Language) {
			taken = append(taken, param.Type)
		}
	}
	for _, c := range fn.Casts {
		if c.Of.Kind == outline.Selector && c.Of.Text == "body" {
			taken = append(taken, c.Type)
		}
	}
	if len(taken) == 1 {
		b.Request = OfType(p, taken[0], 0)
	}
	if !p.WrapsReplies {
		b.Response = OfType(p, cmp.Or(site.Arg(-1, "response_model"), fn.Result), 0)
	}
	return b
}

func isBody(p *evaluate.Program, param *outline.Variable, language syntax.Language) bool {
	switch language {
	case syntax.Python:
		return len(param.Values) == 0 && p.Value(param.Type).Kind == outline.Declared
	case syntax.Rust:
		return param.Type.Name() == "Json"
	}
	mark := outline.Marked(param.Marks, "RequestBody", "Body")
	return mark != nil && len(mark.Items) == 0
}

// Decoded gives the one type into which a Go function reads JSON.
func Decoded(p *evaluate.Program, fn *outline.Function) *Shape {
	return onlyShape(p, fn, func(site *outline.Expr) bool {
		return text.OneOf(site.Name(), "ShouldBindJSON", "BindJSON", "ShouldBind", "Bind") ||
			site.Name() == "Decode" && site.Of.Of.Name() == "NewDecoder"
	})
}

// encoded gives the one type that a Go handler writes on success.
func encoded(p *evaluate.Program, fn *outline.Function) *Shape {
	return onlyShape(p, fn, func(site *outline.Expr) bool {
		if status := site.Arg(0); site.Name() == "JSON" && len(site.Items) == 2 {
			return text.OneOf(status.Name(), "StatusOK", "StatusCreated", "StatusAccepted") ||
				status.Kind == outline.Numeric && strings.HasPrefix(status.Text, "2")
		}
		return site.Name() == "Encode" && site.Of.Of.Name() == "NewEncoder"
	})
}

func onlyShape(p *evaluate.Program, fn *outline.Function, picks func(site *outline.Expr) bool) *Shape {
	found := lists.Filter(fn.Calls, func(site *outline.Expr) bool { return len(site.Items) > 0 && picks(site) })
	if len(found) != 1 {
		return nil
	}
	return OfType(p, p.Value(found[0].Last()).As, 0)
}
