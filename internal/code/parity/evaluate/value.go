package evaluate

import (
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// Value is an expression followed as far as the code base tells. What a library
// does stays as it is written: a selector or call whose origin is known.
type Value struct {
	*outline.Expr
	Env *Frame
	// Origin is the receiver of a selector or method, or the callee of a call.
	Origin *Value
	// As is the declared type.
	As *outline.Expr
	// Unsure says that it is one of several assigned, which may never be used.
	Unsure bool
}

// Frame binds a function's parameters to the arguments of one call.
type Frame struct {
	fn            *outline.Function
	Site          *outline.Expr
	this          *Value
	caller, outer *Frame
}

// Only gives an expression's value, or an opaque one if it may have several.
func (p *Program) Only(e *outline.Expr, env *Frame) Value {
	if values := p.Eval(e, env); len(values) == 1 {
		return values[0]
	}
	return Opaque()[0]
}

// Entering gives the frame of a call of a function.
func Entering(callee Value, site *outline.Expr, env *Frame) *Frame {
	return &Frame{fn: callee.Func, Site: site, this: callee.Origin, caller: env, outer: callee.Env}
}

// argument gives what the call passes for a parameter, or nil. An extension that is called on its class takes its object first.
func (f *Frame) argument(param *outline.Variable) *outline.Expr {
	switch {
	case f.fn.Extends != nil && f.this != nil && f.this.Kind == outline.Declared:
		return f.Site.Arg(param.Index+1, param.Name)
	case param == f.fn.Extends:
		return f.Site.Of.Of
	}
	return f.Site.Arg(param.Index, param.Name)
}

// Order gives the call of the function in which a value was made, or nil. It tells apart what one factory makes.
func (v Value) Order() *outline.Expr {
	if v.Kind == outline.Invoke && v.Env != nil && v.Env.fn == v.Func {
		return v.Env.Site
	}
	return nil
}

// IsOpaque reports whether a value comes from outside the code base.
func (v Value) IsOpaque() bool {
	return v.Kind == outline.Unknown || v.Kind == outline.Selector || v.Kind == outline.Invoke ||
		v.Kind == outline.Library || v.Kind == outline.Parameter || v.Kind == outline.Generic
}

// unbound gives the parameter from which a value comes, where no call has bound it.
func (v Value) unbound() *outline.Variable {
	switch {
	case v.Kind == outline.Parameter:
		return v.Variable
	case v.Origin != nil && (v.Kind == outline.Selector || v.Kind == outline.Invoke):
		return v.Origin.unbound()
	}
	return nil
}

// Made gives the library function whose result a value is, or "".
func (v Value) Made() string {
	if v.Kind == outline.Invoke && v.Origin.Kind == outline.Library {
		return v.Origin.Text
	}
	return ""
}

// Receiver gives the value on which a call was made, if it was a method's.
func (v Value) Receiver() *Value {
	if v.Kind != outline.Invoke {
		return nil
	}
	return v.Origin.Origin
}

// IsText reports whether a value is a string.
func (v Value) IsText() bool { return v.Kind == outline.Textual || v.Kind == outline.Joined }

// IsForeign reports whether a value comes from a library.
func (v Value) IsForeign() bool {
	for v.Kind != outline.Library && v.Origin != nil {
		v = *v.Origin
	}
	return v.Kind == outline.Library && !text.ContainsAny(v.Text, "import", "getattr")
}

// Absent gives the value of what is not set.
func Absent() Value { return Value{Expr: &outline.Expr{Kind: outline.Absent}} }

// Library gives what a library has under a name.
func Library(name string) Value { return Value{Expr: &outline.Expr{Kind: outline.Library, Text: name}} }

func module(from *outline.Facts, name string) Value {
	return Value{Expr: &outline.Expr{Kind: outline.Module, Text: name, File: from}}
}

// selected gives of.name where that cannot be followed.
func selected(of Value, name string) []Value {
	return []Value{{Expr: &outline.Expr{Kind: outline.Selector, Text: name}, Origin: &of}}
}
