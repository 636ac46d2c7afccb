package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// rust lowers what is particular to Rust, or gives nil.
func (l *lowering) rust(n *syntax.Node) *Expr {
	switch n.Kind {
	case "crate", "super", "self":
		return l.name(n.Text)
	case "scoped_identifier", "scoped_type_identifier":
		return dot(l.lower(n.Get("path")), n.Get("name").String())
	case "field_expression":
		return dot(l.lower(n.Get("value")), n.Get("field").String())
	case "reference_expression", "reference_type", "generic_function":
		return l.lower(cmp.Or(n.Get("value"), n.Get("type"), n.Get("function")))
	case "tuple_type":
		return &Expr{Kind: Generic, Of: &Expr{}, Items: l.all(n)}
	case "macro_invocation":
		return l.rustFormat(n)
	case "source_file", "declaration_list", "block":
		return l.rustItems(n)
	case "let_declaration", "const_item", "static_item", "type_item":
		l.bind(cmp.Or(n.Get("pattern"), n.Get("name")), l.maybe(n.Get("type")), l.maybe(n.Get("value")))
	case "use_declaration":
		l.rustUse(n.Get("argument"), nil)
	case "function_item":
		e := l.rustFunction(n)
		if owner := n.Parent.Parent; owner.Is("impl_item") {
			e.Func.Receiver = l.lower(owner.Get("type"))
			l.facts.Methods = append(l.facts.Methods, e.Func)
		} else {
			l.declare(e.Func.Name, nil, e)
		}
	case "mod_item":
		if n.Get("body") != nil {
			leave, c := l.enter(), l.newClass(n.Get("name").String())
			l.scope.names = c.Members
			l.lower(n.Get("body"))
			leave()
			l.declare(c.name, nil, &Expr{Kind: Declared, Class: c})
		}
	default:
		return nil
	}
	return &Expr{}
}

// rustItems lowers a list of items or statements but for tests, and gives the last.
func (l *lowering) rustItems(n *syntax.Node) *Expr {
	if n.Is("block") {
		defer l.enter()()
	}
	last, attributes := &Expr{}, ""
	for _, item := range n.All() {
		switch {
		case item.Is("attribute_item"):
			attributes += item.Text
			continue
		case text.ContainsAny(attributes, "cfg(test)", "test]"):
		case item.Is("struct_item"):
			l.inClass(item.Get("name").String(), func(c *Class) { l.rustStruct(c, item, attributes) })
		default:
			last = l.lower(item)
		}
		attributes = ""
	}
	return last
}

func (l *lowering) rustFormat(n *syntax.Node) *Expr {
	tokens := n.First("token_tree")
	if n.Get("macro").String() != "format" || !tokens.At(0).Is("string_literal") {
		return &Expr{}
	}
	e, next := &Expr{Kind: Joined}, 1
	for i, part := range strings.Split(strings.ReplaceAll(unquote(tokens.At(0)), "}", "{"), "{") {
		switch {
		case i%2 == 0:
			e.Items = append(e.Items, l.literal(part))
		case part == "":
			e.Items = append(e.Items, l.lower(tokens.At(next)))
			next++
		default:
			e.Items = append(e.Items, l.name(part))
		}
	}
	return e
}

func (l *lowering) rustUse(n *syntax.Node, path []string) {
	extend := func(by *syntax.Node) []string {
		return slices.Concat(path, strings.Split(by.String(), "::"))
	}
	switch {
	case n.Is("scoped_use_list"):
		l.rustUse(n.Get("list"), extend(n.Get("path")))
	case n.Is("use_list"):
		for _, item := range n.All() {
			l.rustUse(item, path)
		}
	default:
		full := extend(cmp.Or(n.Get("path"), n))
		if n.Is("scoped_identifier") {
			full = extend(n)
		}
		if last := full[len(full)-1]; len(full) > 1 && text.OneOf(last, "self", "*") {
			full = full[:len(full)-1]
		}
		e := l.module(full[0])
		for _, name := range full[1:] {
			e = dot(e, name)
		}
		if n.Is("use_wildcard") {
			l.facts.Wildcards = append(l.facts.Wildcards, e)
		} else {
			l.declare(cmp.Or(n.Get("alias").String(), full[len(full)-1]), nil, e)
		}
	}
}

func (l *lowering) rustFunction(n *syntax.Node) *Expr {
	return l.function(n.Get("name").String(), n.Line, func(fn *Function) {
		for _, p := range n.Get("parameters").All() {
			if p.Is("parameter") {
				l.param(p.Get("pattern").String(), l.lower(p.Get("type")), nil)
			}
		}
		fn.Result = l.maybe(n.Get("return_type"))
		if text.ContainsAny(n.Text, "Router", ".route(", ".nest(", ".merge(") {
			l.returns(l.lower(n.Get("body")))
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

func (l *lowering) rustStruct(c *Class, n *syntax.Node, attributes string) {
	casing := renamedBy(attributes)
	c.Custom = !text.ContainsAny(attributes, "Serialize", "Deserialize") || !text.OneOf(casing, "", "camelCase", "snake_case") ||
		!n.Get("body").Is("field_declaration_list") || text.ContainsAny(attributes+n.Text, "flatten", "transparent", "alias", "from =", "into =", "with =", "rename(", "rename_all(")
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
		f := Field{Name: strings.Clone(cmp.Or(renamedBy(own), name)), Type: l.lower(item.Get("type")), Need: Required}
		if f.Type.Name() == "Option" || text.ContainsAny(own+attributes, "default", "skip") {
			f.Need = Optional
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
