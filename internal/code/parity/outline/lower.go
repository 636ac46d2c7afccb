package outline

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Lower outlines a node. It never gives nil.
func (l *Builder) Lower(n *syntax.Node) *Expr {
	if n == nil {
		return &Expr{}
	}
	if e := l.Facts.Dialect.Lower(l, n); e != nil {
		return e
	}
	return l.common(n)
}

// Maybe lowers a node that may be missing.
func (l *Builder) Maybe(n *syntax.Node) *Expr {
	if n == nil {
		return nil
	}
	return l.Lower(n)
}

// All lowers the children.
func (l *Builder) All(n *syntax.Node) []*Expr { return lists.Map(n.All(), l.Lower) }

// common lowers the shared kinds.
func (l *Builder) common(n *syntax.Node) *Expr {
	switch n.Kind {
	case syntax.Identifier, syntax.TypeName, syntax.BuiltinType:
		return l.Name(n.Text)
	case syntax.String, syntax.Template, syntax.RawString:
		return l.quoted(n)
	case syntax.Number:
		return &Expr{Kind: Numeric, Text: strings.Clone(n.Text)}
	case syntax.Boolean:
		return &Expr{Kind: Boolean, Text: strings.Clone(n.Text)}
	case syntax.Null:
		return &Expr{Kind: Absent}
	case syntax.Wrapper, syntax.Await, syntax.Propagate, syntax.Statement, syntax.Decorator:
		return l.Lower(n.At(0))
	case syntax.List, syntax.Tuple:
		return Group(Sequence, l.All(n)...)
	case syntax.Strings:
		return Group(Joined, l.All(n)...)
	case syntax.Dictionary, syntax.Object:
		return Group(Record, lists.Map(n.All(), l.entry)...)
	case syntax.NamedArgument:
		return Keyed(n.Part(syntax.Key).String(), l.Lower(n.Part(syntax.Value)))
	case syntax.Member:
		return Dot(l.Lower(n.Part(syntax.Owner)), n.Last().String())
	case syntax.Spread:
		return Keyed(Spread, l.Lower(n.At(0)))
	case syntax.Binary:
		return operation(n.Part(syntax.Operator).String(), l.Lower(n.Part(syntax.Target)), l.Lower(n.Part(syntax.Value)))
	case syntax.Call:
		return l.call(n)
	case syntax.Construction:
		e := l.Call(l.Lower(n.Part(syntax.Type)), l.All(n.Part(syntax.Arguments)), n.Line)
		if members := n.Child(syntax.Members); members != nil {
			l.InClass("", func(*Class) { l.All(members) })
		}
		return e
	case syntax.Assignment, syntax.Update:
		value := l.Lower(n.Part(syntax.Value))
		if n.Part(syntax.Operator).String() == "+=" {
			value = Group(Joined, l.Lower(n.Part(syntax.Target)), value)
		}
		l.Assign(l.Lower(n.Part(syntax.Target)), value)
		return value
	case syntax.Return:
		l.Returns(l.Lower(n.At(0)))
	case syntax.GenericType:
		return &Expr{Kind: Generic, Of: l.Lower(n.At(0)), Items: l.All(n.Child(syntax.TypeArguments))}
	case syntax.ArrayType:
		return Group(Sequence, l.Lower(n.At(0)))
	case syntax.UnionType:
		return Group(Choice, l.All(n)...)
	default:
		l.All(n)
	}
	return &Expr{}
}

// call is at the line of the called name, which a chain of calls puts below its start.
func (l *Builder) call(n *syntax.Node) *Expr {
	name := cmp.Or(n.Part(syntax.Callee), n.Part(syntax.Name))
	var callee *Expr
	if owner := n.Part(syntax.Owner); owner != nil {
		callee = Dot(l.Lower(owner), name.String())
	} else {
		callee = l.Lower(name)
	}
	e := l.Call(callee, l.All(n.Part(syntax.Arguments)), cmp.Or(name, n).EndLine)
	e.Type = l.Maybe(n.Child(syntax.TypeArguments).At(0))
	return e
}

func operation(operator string, left, right *Expr) *Expr {
	switch operator {
	case "+", ".":
		return Group(Joined, left, right)
	case "||", "??", "?:", "or":
		return Group(Fallback, left, right)
	case "|":
		return Group(Choice, left, right)
	case "%":
		return &Expr{Kind: Invoke, Of: Dot(left, "format"), Items: []*Expr{right}}
	}
	return &Expr{}
}

// quoted lowers a string, with whatever is interpolated into it.
func (l *Builder) quoted(n *syntax.Node) *Expr {
	var parts []*Expr
	for _, part := range n.All() {
		switch part.Kind {
		case syntax.StringPart, syntax.Escape:
			parts = append(parts, l.Literal(part.Text))
		case syntax.Interpolation:
			parts = append(parts, l.Lower(part.At(0)))
		}
	}
	if len(parts) == 0 {
		return l.Literal(strings.Trim(strings.TrimLeft(n.Text, "rfbu#"), "\"'`#"))
	}
	return Join(parts)
}

// entry lowers one of an object or a dictionary.
func (l *Builder) entry(n *syntax.Node) *Expr {
	switch key := n.Part(syntax.Key); {
	case n.IsA(syntax.Shorthand):
		return Keyed(n.Text, l.Name(n.Text))
	case n.IsA(syntax.Routine):
		return Keyed(n.Part(syntax.Name).String(), l.Lower(n))
	case key.IsA(syntax.Property, syntax.String):
		return Keyed(Unquote(key), l.Lower(n.Part(syntax.Value)))
	}
	return Keyed(Spread, l.Lower(n))
}

// Unquote gives the text between a string's quotes.
func Unquote(n *syntax.Node) string { return strings.Trim(n.String(), "\"'`") }

// Marks lowers the decorators or annotations among the children.
func (l *Builder) Marks(n *syntax.Node) []*Expr {
	return lists.Map(lists.Filter(n.All(), func(child *syntax.Node) bool { return child.IsA(syntax.Decorator) }), l.Lower)
}

// Bind declares a name, or each name in a pattern as unknown.
func (l *Builder) Bind(pattern *syntax.Node, typ, value *Expr) {
	if pattern.IsA(syntax.Identifier, syntax.TypeName) {
		l.Declare(pattern.Text, typ, value)
		return
	}
	l.Cast(cmp.Or(value, &Expr{}), typ)
	for _, part := range pattern.All() {
		l.Bind(part, nil, &Expr{})
	}
}

// InModule declares a module that is written inside the file.
func (l *Builder) InModule(name string, body *syntax.Node) {
	c := l.NewClass()
	l.AmongMembers(c, func() { l.Lower(body) })
	l.Declare(name, nil, c.expr())
}
