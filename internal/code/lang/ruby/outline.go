package ruby

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

var outlineDialect = outline.Namespaced(func(builder *outline.Builder, n *syntax.Node) *outline.Expr {
	l := outliner{builder}
	if e := l.value(n); e != nil {
		return e
	}
	return l.code(n)
})

type outliner struct{ *outline.Builder }

// value lowers a literal or a constant, or gives nil.
func (l outliner) value(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "constant", "scope_resolution":
		return l.constant(n)
	case "string_content", "escape_sequence":
		return l.Literal(n.Text)
	case "simple_symbol", "hash_key_symbol", "bare_symbol", "delimited_symbol":
		symbol := l.Literal(strings.Trim(n.Text, `:"'`))
		if n.First("interpolation") != nil {
			symbol = outline.Group(outline.Joined, l.All(n)...)
		}
		symbol.IsSymbol = true
		return symbol
	case "hash":
		return outline.Group(outline.Record, l.All(n)...)
	case "pair":
		key, value := l.Lower(n.Get("key")), l.Lower(n.Get("value"))
		if key.IsSymbol && key.Kind == outline.Textual {
			return outline.Keyed(key.Text, value)
		}
		return outline.Keyed(outline.Pair, outline.Group(outline.Sequence, key, value))
	}
	return nil
}

// code lowers what else is particular to Ruby, or gives nil.
func (l outliner) code(n *syntax.Node) *outline.Expr {
	switch n.Symbol {
	case "self":
		if l.Class == nil {
			return l.Name("self")
		}
		return l.This()
	case "call":
		return l.call(n)
	case "class", "module":
		return l.class(n)
	case "method", "singleton_method":
		l.method(n)
	case "if", "elsif", "if_modifier", "unless", "unless_modifier":
		condition := strings.Trim(n.Part(syntax.Condition).String(), "()")
		if isUnless := strings.HasPrefix(n.Symbol, "unless"); isUnless && condition != "true" ||
			!isUnless && !text.OneOf(condition, "false", "nil") {
			return nil
		}
		l.Lower(n.Get("alternative"))
	case "block", "do_block", "lambda":
		return l.function(n)
	case "assignment":
		l.assign(n.Part(syntax.Target), l.Lower(n.Part(syntax.Value)))
	case "interpolation", "superclass", "block_argument":
		return l.Lower(n.At(0))
	case "conditional":
		return outline.Group(outline.Choice, l.Lower(n.At(1)), l.Lower(n.At(2)))
	default:
		return nil
	}
	return &outline.Expr{}
}

func (l outliner) ownMethod(name string) *outline.Expr {
	if l.Class == nil {
		return l.Name(name)
	}
	return outline.Dot(l.This(), name)
}

// qualified gives the full name of a constant that is declared here.
func (l outliner) qualified(n *syntax.Node) string {
	name := strings.ReplaceAll(n.String(), "::", ".")
	if l.Class == nil || strings.HasPrefix(name, ".") {
		return strings.TrimPrefix(name, ".")
	}
	return l.Class.Name + "." + name
}

// constant looks in each module around the use, from the innermost out.
func (l outliner) constant(n *syntax.Node) *outline.Expr {
	name, isAbsolute := strings.CutPrefix(strings.ReplaceAll(n.Text, "::", "."), ".")
	found, around := l.Name(name), ""
	if l.Class == nil || isAbsolute {
		return found
	}
	for module := range strings.SplitSeq(l.Class.Name, ".") {
		around += module + "."
		found = outline.Group(outline.Fallback, l.Name(around+name), found)
	}
	return found
}

func (l outliner) assign(target *syntax.Node, value *outline.Expr) {
	switch {
	case target.Is("constant"):
		l.Declare(l.qualified(target), nil, value)
	case target.Is("identifier") && !l.IsDeclared(target.Text):
		l.Declare(target.Text, nil, value)
	case target.Is("identifier"):
		l.Assign(l.Name(target.Text), value)
	case target.Is("call"):
		l.Assign(outline.Dot(l.Lower(target.Get("receiver")), target.Get("method").String()), value)
	}
}

func (l outliner) class(n *syntax.Node) *outline.Expr {
	base := l.Maybe(n.Get("superclass"))
	return l.InClass(l.qualified(n.Get("name")), func(c *outline.Class) {
		if base != nil {
			c.Bases = append(c.Bases, base)
		}
		c.Custom = text.ContainsAny(n.Text, "define_method", "method_missing", "action_missing", "alias", "class_eval", "delegate ")
		l.Lower(n.Get("body"))
		setVisibility(c, n.Get("body"))
	})
}

// method keeps an instance's method before the class's own of the same name.
func (l outliner) method(n *syntax.Node) {
	e := l.function(n)
	e.Func.IsInternal = n.Is("singleton_method") || n.Parent.Parent.Is("singleton_class")
	switch {
	case l.Class == nil:
		l.Declare(e.Func.Name, nil, e)
	case !e.Func.IsInternal || l.Class.Members[e.Func.Name] == nil:
		l.Class.Add(e.Func.Name, nil, e)
	}
}

// setVisibility applies private, protected and public: to the methods that they name, or else to those that follow.
func setVisibility(c *outline.Class, body *syntax.Node) {
	hide := func(name string, isHidden bool) {
		if member := c.Members[strings.Trim(name, `:"'`)]; member != nil {
			member.Values[0].Func.IsInternal = isHidden
		} else if !isHidden {
			c.Custom = true // It shows a method that it inherits.
		}
	}
	hidesNext := false
	for _, statement := range body.All() {
		if statement.IsA(syntax.Statement) {
			statement = statement.At(0)
		}
		switch name := statement.Part(syntax.Name).String(); {
		case statement.Is("method") && hidesNext:
			hide(name, true)
		case !statement.Is("call") || statement.Part(syntax.Owner) != nil || !text.OneOf(name, "private", "protected", "public"):
		case len(statement.Part(syntax.Arguments).All()) == 0:
			hidesNext = name != "public"
		default:
			for _, named := range statement.Part(syntax.Arguments).All() {
				hide(cmp.Or(named.Part(syntax.Name), named).Text, name != "public")
			}
		}
	}
}

func (l outliner) function(n *syntax.Node) *outline.Expr {
	return l.Function(n.Part(syntax.Name).String(), n.Line, func(*outline.Function) {
		for _, p := range n.Part(syntax.Parameters).All() {
			l.Param(cmp.Or(p.Get("name"), p).Text, nil, l.Maybe(p.Get("value")))
		}
		l.Lower(n.Part(syntax.Body))
	})
}

// call gives nil for one that the shared form has made a construction, a throw or the like.
func (l outliner) call(n *syntax.Node) *outline.Expr {
	owner, name, args := n.Part(syntax.Owner), n.Part(syntax.Name).String(), n.Part(syntax.Arguments)
	var block *syntax.Node
	if args.Last().Is("block", "do_block", "block_argument") {
		block = args.Last()
	}
	var callee *outline.Expr
	switch {
	case !n.IsA(syntax.Call):
		return nil
	case owner == nil && text.OneOf(name, "lambda", "proc") && block != nil:
		return l.Lower(block)
	case owner == nil && text.OneOf(name, "include", "prepend") && l.Class != nil:
		l.Class.Bases = append(l.Class.Bases, l.All(args)...)
		return &outline.Expr{}
	case owner == nil:
		callee = l.ownMethod(name)
	case name == "freeze":
		return l.Lower(owner)
	case name == "each" && len(block.Part(syntax.Parameters).All()) == 1:
		return l.EachItem(block.Part(syntax.Parameters).At(0).Text, owner, block.Part(syntax.Body))
	default:
		callee = outline.Dot(l.Lower(owner), name)
	}
	items := l.All(args)
	if block != nil {
		items[len(items)-1] = outline.Keyed(outline.Block, items[len(items)-1])
	}
	return l.Call(callee, items, cmp.Or(n.Part(syntax.Name), n).Line)
}
