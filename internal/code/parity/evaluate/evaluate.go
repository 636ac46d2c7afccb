package evaluate

import (
	"cmp"
	"slices"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Bounds on one evaluation, which keep the whole linear in the size of the code.
const (
	maxSteps        = 2000
	MaxAlternatives = 64
)

type activation struct {
	expr *outline.Expr
	env  *Frame
}

// Opaque gives the values of what cannot be followed.
func Opaque() []Value { return []Value{{Expr: &outline.Expr{}}} }

// Eval gives the values that an expression may have: at least one.
func (p *Program) Eval(e *outline.Expr, env *Frame) []Value {
	if len(p.active) == 0 {
		p.steps = 0
	}
	const deepest = 400 // A chain of calls that builds a router takes two for each route.
	at := activation{e, env}
	if p.steps++; e == nil || p.steps > maxSteps || len(p.active) > deepest || slices.Contains(p.active, at) {
		return Opaque()
	}
	p.active = append(p.active, at)
	values := p.reduce(e, env)
	p.active = p.active[:len(p.active)-1]
	if len(values) == 0 || len(values) > MaxAlternatives {
		return Opaque()
	}
	return values
}

// Value gives the first value that an expression may have, outside any call.
func (p *Program) Value(e *outline.Expr) Value { return p.First(e, nil) }

// Argument gives the first value of an argument of the call that made a value.
func (p *Program) Argument(call Value, position int) Value {
	return p.First(call.Arg(position), call.Env)
}

// First gives the first value that an expression may have.
func (p *Program) First(e *outline.Expr, env *Frame) Value { return p.Eval(e, env)[0] }

func (p *Program) reduce(e *outline.Expr, env *Frame) []Value {
	switch e.Kind {
	case outline.Named:
		return p.lookup(e, env)
	case outline.Imported:
		return []Value{p.imported(e.File, e.Text)}
	case outline.Cast:
		return typed(p.Eval(e.Of, env), e.Type)
	case outline.Selector:
		return lists.FlatMap(p.Eval(e.Of, env), func(of Value) []Value { return p.member(of, e.Text) })
	case outline.Invoke:
		return lists.FlatMap(p.Eval(e.Of, env), func(callee Value) []Value { return p.apply(callee, e, env) })
	case outline.Choice, outline.Assigned:
		return p.either(e.Items, env, e.Kind == outline.Assigned)
	case outline.Fallback:
		return p.firstSet(e.Items, env)
	case outline.Element:
		return p.elements(e.Of, env)
	case outline.AnyKey:
		return p.keys(e.Of, env)
	case outline.Self:
		for fn := e.Func; fn != nil; fn = fn.Outer {
			if f := p.frameOf(fn, env); f != nil && f.this != nil {
				return []Value{*f.this}
			}
		}
		return []Value{{Expr: e, As: e.Type}}
	}
	return []Value{{Expr: e, Env: env}}
}

func typed(values []Value, typ *outline.Expr) []Value {
	for i := range values {
		// An interface says less than the type behind it, which only Go leaves unsaid.
		if values[i].As == nil || typ != nil && (typ.File == nil || typ.File.Language != syntax.Go) && typ.Kind != outline.Selector {
			values[i].As = cmp.Or(typ, values[i].As)
		}
	}
	return values
}

func (p *Program) either(items []*outline.Expr, env *Frame, unsure bool) (values []Value) {
	for _, item := range items {
		for _, v := range p.Eval(item, env) {
			v.Unsure = v.Unsure || unsure && len(items) > 1
			if v.Kind != outline.Absent {
				values = append(values, v)
			}
		}
	}
	if len(values) == 0 && len(items) > 0 {
		return []Value{Absent()}
	}
	return values
}

// firstSet evaluates a || b. A setting from outside gives way to its default.
func (p *Program) firstSet(items []*outline.Expr, env *Frame) []Value {
	left := p.Eval(items[0], env)
	if v := left[0]; v.Kind != outline.Absent && !v.IsOpaque() && (v.Kind != outline.Textual || v.Text != "") {
		return left
	}
	p.Want(left[0])
	return p.Eval(items[1], env)
}

func (p *Program) elements(of *outline.Expr, env *Frame) (values []Value) {
	for _, list := range p.Eval(of, env) {
		if list.Kind != outline.Sequence && list.Kind != outline.Record {
			return Opaque()
		}
		values = append(values, p.either(list.Items, list.Env, true)...)
	}
	return values
}

func (p *Program) keys(of *outline.Expr, env *Frame) (values []Value) {
	for _, record := range p.Eval(of, env) {
		if record.Kind != outline.Record || record.Arg(-1, outline.Spread) != nil {
			return Opaque()
		}
		for _, item := range record.Items {
			values = append(values, Value{Expr: &outline.Expr{Kind: outline.Textual, Text: item.Key}})
		}
	}
	return values
}

func (p *Program) lookup(e *outline.Expr, env *Frame) []Value {
	if e.Variable != nil {
		return p.read(e.Variable, env)
	}
	if e.File == nil {
		return nil
	}
	if v := p.visible(e.File, e.Text); v != nil {
		return p.read(v, nil)
	}
	if e.File.Language == syntax.Rust {
		if found, ok := p.modules.find(e.File, e.Text); ok {
			return []Value{module(e.File, found)}
		}
	}
	return []Value{Library(e.Text)}
}

func (p *Program) imported(from *outline.Facts, name string) Value {
	if found, ok := p.modules.find(from, name); ok {
		return module(from, found)
	}
	if from.Dialect.LibraryName != nil {
		name = from.Dialect.LibraryName(name)
	}
	return Library(name)
}

func (p *Program) read(v *outline.Variable, env *Frame) []Value {
	if v.Owner == nil {
		if len(v.Values) == 0 {
			return typed(Opaque(), v.Type)
		}
		return typed(p.either(v.Values, env, true), v.Type)
	}
	f := p.frameOf(v.Owner, env)
	switch {
	case f == nil && (!p.settled[v.Owner] || len(v.Values) == 0):
		return []Value{{Expr: &outline.Expr{Kind: outline.Parameter, Variable: v}, As: v.Type}}
	case f != nil && f.argument(v) != nil:
		values := p.Eval(f.argument(v), f.caller)
		for i := range values {
			values[i].As = cmp.Or(values[i].As, v.Type)
		}
		return values
	case f != nil && f.Site.Arg(-1, outline.Spread) != nil:
		return Opaque()
	case len(v.Values) > 0:
		return p.Eval(v.Values[0], env)
	}
	return []Value{Absent()}
}

func (p *Program) frameOf(fn *outline.Function, env *Frame) *Frame {
	for _, f := range append([]*Frame{env}, p.assumed...) {
		for ; f != nil; f = f.outer {
			if f.fn == fn {
				return f
			}
		}
	}
	return nil
}

func (p *Program) apply(callee Value, site *outline.Expr, env *Frame) []Value {
	callee = p.Unwrap(callee)
	result := Value{Expr: site, Env: env, Origin: &callee}
	switch callee.Kind {
	case outline.Declared:
		result.As = callee.Expr
	case outline.Lambda:
		if len(callee.Func.Returns) > 0 {
			return typed(p.either(callee.Func.Returns, Entering(callee, site, env), true), callee.Func.Result)
		}
		result.As = callee.Func.Result
	}
	return []Value{result}
}

// Unwrap takes a required module for what it exports.
func (p *Program) Unwrap(v Value) Value {
	if v.Kind == outline.Module && v.File.IsScript() {
		if exported := p.exported(v, "default", 0); exported != nil {
			return p.read(exported, nil)[0]
		}
	}
	return v
}
