package body

import (
	"slices"

	"github.com/specreferee/referee/internal/code/syntax/term"
)

// randomValue gives a random value. A pick among literals is made up, even if input says how many to pick.
func (w *walker) randomValue(t *term.Term) Value {
	arguments := slices.DeleteFunc(w.arguments(t), func(argument Value) bool { return argument.IsSize })
	if len(arguments) > 1 && arguments[0].Shape == Record && !arguments[0].HasInput {
		arguments = arguments[:1]
	}
	return with(Scalar, append(arguments, Value{IsRandom: true})...).workedOut()
}

// workedOut marks a random or timed value that input bears on as worked out.
func (v Value) workedOut() Value {
	if v.HasInput {
		v.Shape = Derived
	}
	v.Literals, v.HasNumber = 0, false
	return v
}

// clockValue gives a reading of the clock, in whatever zone.
func (w *walker) clockValue(t *term.Term) Value {
	values := []Value{{IsTimed: true}}
	for ; t != nil; t = t.Target {
		if t.Kind == term.Call && t.Target.Text != "now" {
			values = append(values, w.values(t.Parts)...)
		}
	}
	return with(Scalar, values...).workedOut()
}
