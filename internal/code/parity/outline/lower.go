package outline

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// lowering turns a syntax tree into an outline, binding names as it goes.
type lowering struct {
	source *syntax.File
	facts  *Facts
	scope  *scope
	fn     *Function
	class  *Class
	// shallow leaves out the bodies of functions.
	shallow bool
	// pending are the names that may be declared further down.
	pending   []reference
	variables []*Variable
	functions []*Function
}

type scope struct {
	names  map[string]*Variable
	parent *scope
	fn     *Function
}

type reference struct {
	name  *Expr
	scope *scope
	// value is set where the name is assigned to.
	value *Expr
}

func (l *lowering) enter() (leave func()) {
	l.scope = &scope{parent: l.scope, fn: l.fn}
	return func() { l.scope = l.scope.parent }
}

// local finds the scope of the present function that declares a name.
func (l *lowering) local(name string) *scope {
	for s := l.scope; s != nil && s.fn == l.fn; s = s.parent {
		if s.names[name] != nil {
			return s
		}
	}
	return nil
}

func (l *lowering) name(name string) *Expr {
	e := &Expr{Kind: Named, Text: strings.Clone(name), File: l.facts}
	if s := l.local(name); s != nil {
		e.Variable = s.names[name]
	} else {
		l.pending = append(l.pending, reference{name: e, scope: l.scope})
	}
	return e
}

func (l *lowering) finish() {
	for _, ref := range l.pending {
		for s := ref.scope; s != nil && ref.name.Variable == nil; s = s.parent {
			ref.name.Variable = s.names[ref.name.Text]
		}
		if ref.value != nil && ref.name.Variable != nil && ref.name.Variable.Owner == nil {
			ref.name.Variable.Values = append(ref.name.Variable.Values, ref.value)
		}
	}
	l.shareLeaves()
}

func (l *lowering) declare(name string, typ, value *Expr) *Variable {
	v := &Variable{Name: strings.Clone(name), Type: typ}
	if value != nil {
		v.Values = []*Expr{value}
		if value.Kind == Lambda && value.Func.Name == "" {
			value.Func.Name = v.Name
		}
		l.cast(value, typ)
	}
	if l.scope.names == nil {
		l.scope.names = map[string]*Variable{}
	}
	l.scope.names[v.Name], l.variables = v, append(l.variables, v)
	return v
}

// assign gives a local name a new version, so that earlier uses keep the old one.
func (l *lowering) assign(target, value *Expr) {
	switch s := l.local(target.Text); {
	case target.Kind == Selector:
		l.facts.Stores = append(l.facts.Stores, Store{target, value})
	case target.Kind != Named:
	case s == nil:
		l.pending = append(l.pending, reference{target, l.scope, value})
	default:
		old := s.names[target.Text]
		if len(old.Values) > 0 || old.Owner != nil {
			value = &Expr{Kind: Assigned, Items: []*Expr{value, {Kind: Named, Text: old.Name, Variable: old}}}
		}
		s.names[old.Name] = &Variable{Name: old.Name, Type: old.Type, Values: []*Expr{value}}
	}
}

func (l *lowering) cast(value, typ *Expr) *Expr {
	if typ == nil {
		return value
	}
	e := &Expr{Kind: Cast, Of: value, Type: typ}
	l.facts.Casts = append(l.facts.Casts, e)
	if l.fn != nil {
		l.fn.Casts = append(l.fn.Casts, e)
	}
	return e
}

func (l *lowering) call(callee *Expr, args []*Expr, line int) *Expr {
	e := &Expr{Kind: Invoke, Of: callee, Items: args, Line: int32(line), File: l.facts, Func: l.fn}
	l.facts.Calls = append(l.facts.Calls, e)
	if l.fn != nil {
		l.fn.Calls = append(l.fn.Calls, e)
	}
	return e
}

// function outlines a function, whose parameters and body fill lowers.
func (l *lowering) function(name string, line int, fill func(*Function)) *Expr {
	fn := &Function{Name: strings.Clone(name), Line: int32(line), File: l.facts, Outer: l.fn}
	l.fn, l.functions = fn, append(l.functions, fn)
	leave := l.enter()
	fill(fn)
	leave()
	l.fn = fn.Outer
	return &Expr{Kind: Lambda, Func: fn}
}

func (l *lowering) param(name string, typ, byDefault *Expr) *Variable {
	v := l.declare(name, typ, byDefault)
	v.Owner, v.Index = l.fn, len(l.fn.Params)
	l.fn.Params = append(l.fn.Params, v)
	return v
}

func (l *lowering) returns(value *Expr) {
	if l.fn != nil {
		l.fn.Returns = append(l.fn.Returns, value)
		l.cast(value, l.fn.Result)
	}
}

func (l *lowering) newClass(name string) *Class {
	c := &Class{name: strings.Clone(name), Members: map[string]*Variable{}, File: l.facts}
	l.facts.Classes = append(l.facts.Classes, c)
	return c
}

// inClass declares a class and runs fill inside it.
func (l *lowering) inClass(name string, fill func(*Class)) *Expr {
	c, outer := l.newClass(name), l.class
	e := &Expr{Kind: Declared, Class: c}
	if name != "" {
		l.declare(name, nil, e)
	}
	l.class = c
	fill(c)
	l.class = outer
	return &Expr{Kind: Declared, Class: c}
}

func (c *Class) add(name string, typ, value *Expr) {
	v := &Variable{Name: strings.Clone(name), Type: typ, Index: len(c.Members)}
	if value != nil {
		v.Values = []*Expr{value}
		if value.Kind == Lambda {
			value.Func.Name, value.Func.Receiver = v.Name, &Expr{Kind: Declared, Class: c}
			c.Methods = append(c.Methods, value.Func)
		}
	}
	c.Members[v.Name] = v
}

func (l *lowering) this() *Expr {
	if l.class == nil {
		return &Expr{}
	}
	return &Expr{Kind: Self, Func: l.fn, Type: &Expr{Kind: Declared, Class: l.class}}
}

func (l *lowering) module(name string) *Expr {
	return &Expr{Kind: Imported, Text: strings.Clone(name), File: l.facts}
}

// literal keeps a text. Of a long one, which is no URL, it keeps only that it is text.
func (l *lowering) literal(text string) *Expr {
	const longest = 300
	if len(text) > longest {
		return &Expr{Kind: Joined, Items: []*Expr{{}}}
	}
	return &Expr{Kind: Textual, Text: strings.Clone(text)}
}

func dot(of *Expr, name string) *Expr {
	return &Expr{Kind: Selector, Of: of, Text: strings.Clone(name)}
}

// Group makes an expression of a kind that has only items.
func Group(k Kind, items ...*Expr) *Expr { return &Expr{Kind: k, Items: items} }

func keyed(key string, e *Expr) *Expr {
	item := *e
	if e.Kind == Named || e.Kind == Invoke { // These are known by their address.
		item = Expr{Kind: Cast, Of: e}
	}
	item.Key = strings.Clone(key)
	return &item
}

// index reads of[at].
func index(of, at *Expr) *Expr {
	if at.Kind == Textual {
		return dot(of, at.Text)
	}
	return &Expr{Kind: Element, Of: of}
}
