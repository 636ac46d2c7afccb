package rust

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

type outliner struct{ *outline.Builder }

// lowerOutline lowers what is particular to Rust, or gives nil.
func lowerOutline(builder *outline.Builder, n *syntax.Node) *outline.Expr {
	l := outliner{builder}
	switch n.Symbol {
	case "crate", "super", "self":
		return l.Name(n.Text)
	case "scoped_type_identifier":
		return outline.Dot(l.Lower(n.Get("path")), n.Get("name").String())
	case "reference_expression", "reference_type", "generic_function":
		return l.Lower(cmp.Or(n.Get("value"), n.Get("type"), n.Get("function")))
	case "tuple_type":
		return &outline.Expr{Kind: outline.Generic, Of: &outline.Expr{}, Items: l.All(n)}
	case "macro_invocation":
		return l.format(n)
	case "source_file", "declaration_list", "block":
		return l.items(n)
	case "let_declaration", "const_item", "static_item", "type_item":
		l.Bind(cmp.Or(n.Get("pattern"), n.Get("name")), l.Maybe(n.Get("type")), l.Maybe(n.Get("value")))
	case "use_declaration":
		l.imports(n.Get("argument"), nil)
	case "function_item":
		e := l.function(n)
		if owner := n.Parent.Parent; owner.Is("impl_item") {
			e.Func.Receiver = l.Lower(owner.Get("type"))
			l.Facts.Methods = append(l.Facts.Methods, e.Func)
		} else {
			l.Declare(e.Func.Name, nil, e)
		}
	case "closure_expression":
		return l.Function("", n.Line, func(*outline.Function) { l.Lower(n.Get("body")) })
	case "mod_item":
		if n.Get("body") != nil {
			l.InModule(n.Get("name").String(), n.Get("body"))
		}
	default:
		return nil
	}
	return &outline.Expr{}
}

// rustItems lowers a list of items or statements but for tests, and gives the last.
func (l outliner) items(n *syntax.Node) *outline.Expr {
	if n.Is("block") {
		defer l.Enter()()
	}
	last, attributes := &outline.Expr{}, ""
	for _, item := range n.All() {
		switch {
		case item.Is("attribute_item"):
			attributes += item.Text
			continue
		case text.ContainsAny(attributes, "cfg(test)", "test]"):
		case item.Is("struct_item"):
			l.InClass(item.Get("name").String(), func(c *outline.Class) { l.structure(c, item, attributes) })
		default:
			last = l.Lower(item)
		}
		attributes = ""
	}
	return last
}

func (l outliner) format(n *syntax.Node) *outline.Expr {
	tokens := n.First("token_tree")
	if n.Get("macro").String() != "format" || !tokens.At(0).Is("string_literal") {
		return &outline.Expr{}
	}
	e, next := &outline.Expr{Kind: outline.Joined}, 1
	for i, part := range strings.Split(strings.ReplaceAll(outline.Unquote(tokens.At(0)), "}", "{"), "{") {
		switch {
		case i%2 == 0:
			e.Items = append(e.Items, l.Literal(part))
		case part == "":
			e.Items = append(e.Items, l.Lower(tokens.At(next)))
			next++
		default:
			e.Items = append(e.Items, l.Name(part))
		}
	}
	return e
}

func (l outliner) imports(n *syntax.Node, path []string) {
	extend := func(by *syntax.Node) []string { return slices.Concat(path, strings.Split(by.String(), "::")) }
	switch {
	case n.Is("scoped_use_list"):
		l.imports(n.Get("list"), extend(n.Get("path")))
	case n.Is("use_list"):
		for _, item := range n.All() {
			l.imports(item, path)
		}
	default:
		full := extend(cmp.Or(n.Get("path"), n))
		if n.Is("scoped_identifier") {
			full = extend(n)
		}
		if last := full[len(full)-1]; len(full) > 1 && text.OneOf(last, "self", "*") {
			full = full[:len(full)-1]
		}
		e := l.Module(full[0])
		for _, name := range full[1:] {
			e = outline.Dot(e, name)
		}
		if n.Is("use_wildcard") {
			l.Facts.Wildcards = append(l.Facts.Wildcards, e)
		} else {
			l.Declare(cmp.Or(n.Get("alias").String(), full[len(full)-1]), nil, e)
		}
	}
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	return l.Function(n.Get("name").String(), n.Line, func(fn *outline.Function) {
		for _, p := range n.Get("parameters").All() {
			if p.Is("parameter") {
				l.Param(p.Get("pattern").String(), l.Lower(p.Get("type")), nil)
			}
		}
		fn.Result = l.Maybe(n.Get("return_type"))
		if text.ContainsAny(n.Text, "Router", ".route(", ".nest(", ".merge(") {
			l.Returns(l.Lower(n.Get("body")))
		}
	})
}

var serdeRename = lazy.Regexp(`rename(?:_all)?\s*=\s*"([^"]*)"`)

func renamedBy(attributes string) string {
	if match := serdeRename().FindStringSubmatch(attributes); match != nil {
		return match[1]
	}
	return ""
}

func (l outliner) structure(c *outline.Class, n *syntax.Node, attributes string) {
	casing := renamedBy(attributes)
	c.Custom = !text.ContainsAny(attributes, "Serialize", "Deserialize") || !text.OneOf(casing, "", "camelCase", "snake_case") ||
		!n.Get("body").Is("field_declaration_list") ||
		text.ContainsAny(attributes+n.Text, "flatten", "transparent", "alias", "from =", "into =", "with =", "rename(", "rename_all(")
	own := ""
	for _, item := range n.Get("body").All() {
		if item.Is("attribute_item") {
			own += item.Text
			continue
		}
		name := strings.TrimPrefix(item.Get("name").String(), "r#")
		if casing == "camelCase" {
			name = camelCase(name)
		}
		f := outline.Field{Name: strings.Clone(cmp.Or(renamedBy(own), name)), Type: l.Lower(item.Get("type")), Need: outline.Required}
		if f.Type.Name() == "Option" || text.ContainsAny(own+attributes, "default", "skip") {
			f.Need = outline.Optional
		}
		c.Fields, own = append(c.Fields, f), ""
	}
}

func camelCase(snake string) string {
	words := strings.Split(snake, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
