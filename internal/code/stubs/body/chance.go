package body

import "slices"

// draw gives a random value. A pick among literals is made up, even if input says how many to pick.
func (w *walker) draw(t *term) Value {
	arguments := slices.DeleteFunc(w.arguments(t), func(argument Value) bool { return argument.IsSize })
	if len(arguments) > 1 && arguments[0].Shape == Record && !arguments[0].HasInput {
		arguments = arguments[:1]
	}
	return with(Scalar, append(arguments, Value{IsRandom: true})...).drawn()
}

// drawn marks a random or timed value that input bears on as worked out.
func (v Value) drawn() Value {
	if v.HasInput {
		v.Shape = Derived
	}
	v.Literals, v.HasNumber = 0, false
	return v
}

// tell gives a reading of the clock, in whatever zone.
func (w *walker) tell(t *term) Value {
	values := []Value{{IsTimed: true}}
	for ; t != nil; t = t.target {
		if t.kind == call && t.target.text != "now" {
			values = append(values, w.values(t.parts)...)
		}
	}
	return with(Scalar, values...).drawn()
}
