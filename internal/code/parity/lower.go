package parity

import (
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// lowering turns a syntax tree into an outline, binding names as it goes.
type lowering struct {
	source *syntax.File
	facts  *Facts
	scope  *scope
	fn     *function
	class  *class
	// shallow leaves out the bodies of functions.
	shallow bool
	// pending are the names that may be declared further down.
	pending []reference
}

type scope struct {
	names  map[string]*variable
	parent *scope
	fn     *function
}

type reference struct {
	name  *expr
	scope *scope
	// value is set where the name is assigned to.
	value *expr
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

func (l *lowering) name(name string) *expr {
	e := &expr{kind: named, text: strings.Clone(name), file: l.facts}
	if s := l.local(name); s != nil {
		e.variable = s.names[name]
	} else {
		l.pending = append(l.pending, reference{name: e, scope: l.scope})
	}
	return e
}

func (l *lowering) finish() {
	for _, ref := range l.pending {
		for s := ref.scope; s != nil && ref.name.variable == nil; s = s.parent {
			ref.name.variable = s.names[ref.name.text]
		}
		if ref.value != nil && ref.name.variable != nil && ref.name.variable.owner == nil {
			ref.name.variable.values = append(ref.name.variable.values, ref.value)
		}
	}
}

func (l *lowering) declare(name string, typ, value *expr) *variable {
	v := &variable{name: strings.Clone(name), typ: typ}
	if value != nil {
		v.values = []*expr{value}
		if value.kind == lambda && value.fn.name == "" {
			value.fn.name = v.name
		}
		l.cast(value, typ)
	}
	if l.scope.names == nil {
		l.scope.names = map[string]*variable{}
	}
	l.scope.names[v.name] = v
	return v
}

// assign gives a local name a new version, so that earlier uses keep the old one.
func (l *lowering) assign(target, value *expr) {
	switch s := l.local(target.text); {
	case target.kind == selector:
		l.facts.stores = append(l.facts.stores, store{target, value})
	case target.kind != named:
	case s == nil:
		l.pending = append(l.pending, reference{target, l.scope, value})
	default:
		old := s.names[target.text]
		if len(old.values) > 0 || old.owner != nil {
			value = &expr{kind: assigned, items: []*expr{value, {kind: named, text: old.name, variable: old}}}
		}
		s.names[old.name] = &variable{name: old.name, typ: old.typ, values: []*expr{value}}
	}
}

func (l *lowering) cast(value, typ *expr) *expr {
	if typ == nil {
		return value
	}
	e := &expr{kind: cast, of: value, typ: typ}
	l.facts.casts = append(l.facts.casts, e)
	if l.fn != nil {
		l.fn.casts = append(l.fn.casts, e)
	}
	return e
}

func (l *lowering) call(callee *expr, args []*expr, line int) *expr {
	e := &expr{kind: invoke, of: callee, items: args, line: int32(line), file: l.facts, fn: l.fn}
	l.facts.calls = append(l.facts.calls, e)
	if l.fn != nil {
		l.fn.calls = append(l.fn.calls, e)
	}
	return e
}

// function outlines a function, whose parameters and body fill lowers.
func (l *lowering) function(name string, line int, fill func(*function)) *expr {
	fn := &function{name: strings.Clone(name), line: int32(line), file: l.facts, outer: l.fn}
	l.fn = fn
	leave := l.enter()
	fill(fn)
	leave()
	l.fn = fn.outer
	return &expr{kind: lambda, fn: fn}
}

func (l *lowering) param(name string, typ, byDefault *expr) *variable {
	v := l.declare(name, typ, byDefault)
	v.owner, v.index = l.fn, len(l.fn.params)
	l.fn.params = append(l.fn.params, v)
	return v
}

func (l *lowering) returns(value *expr) {
	if l.fn != nil {
		l.fn.returns = append(l.fn.returns, value)
		l.cast(value, l.fn.result)
	}
}

func (l *lowering) newClass(name string) *class {
	c := &class{name: strings.Clone(name), members: map[string]*variable{}, file: l.facts}
	l.facts.classes = append(l.facts.classes, c)
	return c
}

// inClass declares a class and runs fill inside it.
func (l *lowering) inClass(name string, fill func(*class)) *expr {
	c, outer := l.newClass(name), l.class
	e := &expr{kind: declared, class: c}
	if name != "" {
		l.declare(name, nil, e)
	}
	l.class = c
	fill(c)
	l.class = outer
	return &expr{kind: declared, class: c}
}

func (c *class) add(name string, typ, value *expr) {
	v := &variable{name: strings.Clone(name), typ: typ, index: len(c.members)}
	if value != nil {
		v.values = []*expr{value}
		if value.kind == lambda {
			value.fn.name, value.fn.receiver = v.name, &expr{kind: declared, class: c}
			c.methods = append(c.methods, value.fn)
		}
	}
	c.members[v.name] = v
}

func (l *lowering) this() *expr {
	if l.class == nil {
		return &expr{}
	}
	return &expr{kind: self, fn: l.fn, typ: &expr{kind: declared, class: l.class}}
}

func (l *lowering) module(name string) *expr {
	return &expr{kind: imported, text: strings.Clone(name), file: l.facts}
}

// literal keeps a text. Of a long one, which is no URL, it keeps only that it is text.
func (l *lowering) literal(text string) *expr {
	const longest = 300
	if len(text) > longest {
		return &expr{kind: joined, items: []*expr{{}}}
	}
	return &expr{kind: textual, text: strings.Clone(text)}
}

func dot(of *expr, name string) *expr {
	return &expr{kind: selector, of: of, text: strings.Clone(name)}
}

func group(k kind, items ...*expr) *expr { return &expr{kind: k, items: items} }

func keyed(key string, e *expr) *expr {
	item := *e
	if e.kind == named || e.kind == invoke { // These are known by their address.
		item = expr{kind: cast, of: e}
	}
	item.key = strings.Clone(key)
	return &item
}

// index reads of[at].
func index(of, at *expr) *expr {
	if at.kind == textual {
		return dot(of, at.text)
	}
	return &expr{kind: element, of: of}
}
