package outline

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Builder turns a syntax tree into an outline, binding names as it goes.
type Builder struct {
	Source *syntax.File
	Facts  *Facts
	scope  *scope
	Func   *Function
	Class  *Class
	// Shallow leaves out the bodies of functions.
	Shallow bool
	// Aliases holds the full name behind each that the file imports, where names are spelt out in full.
	Aliases map[string]string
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

// Enter opens a scope.
func (l *Builder) Enter() (leave func()) {
	l.scope = &scope{parent: l.scope, fn: l.Func}
	return func() { l.scope = l.scope.parent }
}

// local finds the scope of the present function that declares a name.
func (l *Builder) local(name string) *scope {
	for s := l.scope; s != nil && s.fn == l.Func; s = s.parent {
		if s.names[name] != nil {
			return s
		}
	}
	return nil
}

// IsLocal reports whether the present function declares a name.
func (l *Builder) IsLocal(name string) bool { return l.local(name) != nil }

// Name gives a use of a name.
func (l *Builder) Name(name string) *Expr {
	e := &Expr{Kind: Named, Text: strings.Clone(name), File: l.Facts}
	if s := l.local(name); s != nil {
		e.Variable = s.names[name]
	} else {
		l.pending = append(l.pending, reference{name: e, scope: l.scope})
	}
	return e
}

func (l *Builder) finish() {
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

// Declare adds a name to the present scope.
func (l *Builder) Declare(name string, typ, value *Expr) *Variable {
	v := &Variable{Name: strings.Clone(name), Type: typ}
	if value != nil {
		v.Values = []*Expr{value}
		if value.Kind == Lambda && value.Func.Name == "" {
			value.Func.Name = v.Name
		}
		l.Cast(value, typ)
	}
	if l.scope.names == nil {
		l.scope.names = map[string]*Variable{}
	}
	l.scope.names[v.Name], l.variables = v, append(l.variables, v)
	return v
}

// Assign gives a local name a new version, so that earlier uses keep the old one.
func (l *Builder) Assign(target, value *Expr) {
	switch s := l.local(target.Text); {
	case target.Kind == Selector:
		l.Facts.Stores = append(l.Facts.Stores, Store{target, value})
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

// Cast notes that a value has a type, if there is one.
func (l *Builder) Cast(value, typ *Expr) *Expr {
	if typ == nil {
		return value
	}
	e := &Expr{Kind: Cast, Of: value, Type: typ}
	l.Facts.Casts = append(l.Facts.Casts, e)
	if l.Func != nil {
		l.Func.Casts = append(l.Func.Casts, e)
	}
	return e
}

// Call notes a call.
func (l *Builder) Call(callee *Expr, args []*Expr, line int) *Expr {
	e := &Expr{Kind: Invoke, Of: callee, Items: args, Line: int32(line), File: l.Facts, Func: l.Func}
	l.Facts.Calls = append(l.Facts.Calls, e)
	if l.Func != nil {
		l.Func.Calls = append(l.Func.Calls, e)
	}
	return e
}

// Function outlines a function, whose parameters and body fill lowers.
func (l *Builder) Function(name string, line int, fill func(*Function)) *Expr {
	fn := &Function{Name: strings.Clone(name), Line: int32(line), File: l.Facts, Outer: l.Func}
	l.Func, l.functions = fn, append(l.functions, fn)
	leave := l.Enter()
	fill(fn)
	leave()
	l.Func = fn.Outer
	return &Expr{Kind: Lambda, Func: fn}
}

// Param declares the next parameter of the present function.
func (l *Builder) Param(name string, typ, byDefault *Expr) *Variable {
	v := l.Declare(name, typ, byDefault)
	v.Owner, v.Index = l.Func, len(l.Func.Params)
	l.Func.Params = append(l.Func.Params, v)
	return v
}

// Returns notes a value that the present function returns.
func (l *Builder) Returns(value *Expr) {
	if l.Func != nil {
		l.Func.Returns = append(l.Func.Returns, value)
		l.Cast(value, l.Func.Result)
	}
}

// NewClass adds a class without declaring its name.
func (l *Builder) NewClass() *Class {
	c := &Class{Members: map[string]*Variable{}, File: l.Facts}
	l.Facts.Classes = append(l.Facts.Classes, c)
	return c
}

// InClass declares a class and runs fill inside it.
func (l *Builder) InClass(name string, fill func(*Class)) *Expr {
	c, outer := l.NewClass(), l.Class
	if c.Name = strings.Clone(name); name != "" {
		l.Declare(name, nil, c.expr())
	}
	l.Class = c
	fill(c)
	l.Class = outer
	return c.expr()
}

func (c *Class) expr() *Expr { return &Expr{Kind: Declared, Class: c} }

// Add adds a member.
func (c *Class) Add(name string, typ, value *Expr) {
	v := &Variable{Name: strings.Clone(name), Type: typ, Index: len(c.Members)}
	if value != nil {
		v.Values = []*Expr{value}
		if value.Kind == Lambda {
			value.Func.Name, value.Func.Receiver = v.Name, c.expr()
			c.Methods = append(c.Methods, value.Func)
		}
	}
	c.Members[v.Name] = v
}

// This gives the object of the present method.
func (l *Builder) This() *Expr {
	if l.Class == nil {
		return &Expr{}
	}
	return &Expr{Kind: Self, Func: l.Func, Type: l.Class.expr()}
}

// Module gives an import.
func (l *Builder) Module(name string) *Expr {
	return &Expr{Kind: Imported, Text: strings.Clone(name), File: l.Facts}
}

// Literal keeps a text. Of a long one, which is no URL, it keeps only that it is text.
func (l *Builder) Literal(text string) *Expr {
	const longest = 300
	if len(text) > longest {
		return &Expr{Kind: Joined, Items: []*Expr{{}}}
	}
	return &Expr{Kind: Textual, Text: strings.Clone(text)}
}

// Dot reads of.name.
func Dot(of *Expr, name string) *Expr {
	return &Expr{Kind: Selector, Of: of, Text: strings.Clone(name)}
}

// Group makes an expression of a kind that has only items.
func Group(k Kind, items ...*Expr) *Expr { return &Expr{Kind: k, Items: items} }

// Keyed gives an item under a key.
func Keyed(key string, e *Expr) *Expr {
	item := *e
	if e.Kind == Named || e.Kind == Invoke { // These are known by their address.
		item = Expr{Kind: Cast, Of: e}
	}
	item.Key = strings.Clone(key)
	return &item
}

// Index reads of[at].
func Index(of, at *Expr) *Expr {
	if at.Kind == Textual {
		return Dot(of, at.Text)
	}
	return &Expr{Kind: Element, Of: of}
}
