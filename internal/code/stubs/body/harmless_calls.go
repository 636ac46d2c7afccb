package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// state gives a value that is kept outside the function. Like input, it is not known here.
func (w *walker) state() Value {
	w.OnlyReads = true
	return Value{Shape: Part, HasInput: true, IsState: true}
}

// harmlessCall follows a call that, by its name, changes nothing that matters. Any other is work.
func (w *walker) harmlessCall(t *term.Term, c callee, receiver ...Value) Value {
	verb := words.Split(c.name())
	isBusyFlag := len(c) == 1 && verb.First() == "set" && words.BusyFlag.Has(verb.Last())
	switch {
	case isBusyFlag, c[0] == "toast", c.is(words.EventControl):
		w.values(t.Parts)
		w.OnlyReads = true
	case c.is(words.Precondition):
		w.values(t.Parts)
		w.Guards = true
	case words.Checker.Opens(verb) && !slices.Contains(verb, "and"), c.is(words.Pure):
		return w.derive(append(w.values(t.Parts), receiver...))
	case words.Invention.Opens(verb):
		w.OnlyReads = true
		return Value{Shape: Record, Literals: 1, Wording: c.name()}
	default:
		return w.work()
	}
	return Value{}
}

// derive gives the result of a call that only looks. Without input to look at, it looks elsewhere.
func (w *walker) derive(operands []Value) Value {
	result := with(Derived, operands...)
	if !result.HasInput {
		return w.work()
	}
	w.OnlyReads = true
	return result
}

// isMaker reports whether a call is to a function that stands for a constructor, such as Money.of.
func isMaker(c callee) bool {
	return len(c) > 1 && isCapitalized(c[len(c)-2]) && words.Maker.Has(words.Split(c.name())...) || c.is(words.Quantity)
}

// made gives what such a function makes. Of input alone, it may make anything.
func (w *walker) made(t *term.Term, c callee) Value {
	result := with(Record, w.values(t.Parts)...)
	isOutcome := words.Success.Has(c.name())
	if result.HasInput && result.Literals == 0 && !isOutcome || len(t.Parts) == 0 && strings.HasPrefix(c.name(), "new") {
		return w.work()
	}
	if c.is(words.Quantity) {
		return w.convert(with(Scalar, result))
	}
	result.Wording += " " + c.name()
	w.OnlyReads = w.OnlyReads || !isOutcome
	return result
}

// log ignores what a log line reads, but not a call in it that does the work.
func (w *walker) log(t *term.Term) {
	w.Logs = true
	for _, argument := range t.Parts {
		w.logged(argument)
	}
}

func (w *walker) logged(t *term.Term) {
	c := callee(t.Path())
	_, onLocal := w.locals[c[0]]
	switch {
	case t.Kind == term.Opaque:
		w.work()
	case t.Kind != term.Call, c.is(words.Display), c.is(words.Inspect), c.is(words.Format),
		c.through(words.Logger), c.through(words.Clock), c.through(words.Random), c.is(words.Pure):
		for _, part := range t.Parts {
			w.logged(part)
		}
	case len(t.Parts) > 0:
		w.value(t)
	case !onLocal:
		w.work()
	}
}

func (w *walker) sleep(arguments []*term.Term) {
	w.Sleeps = true
	for _, argument := range arguments {
		if argument.Kind == term.Closure {
			if result := w.result(argument.Parts); result.Shape != Null {
				w.end(result)
			}
		} else if argument.Kind == term.Name && w.locals[argument.Text].HasInput { // To wait, or to call back, is its job.
			w.work()
		}
	}
}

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
	for _, call := range callsAlong(t) {
		if call.Target.Text != "now" {
			values = append(values, w.values(call.Parts)...)
		}
	}
	return with(Scalar, values...).workedOut()
}

// hasImplicitReceiver reports whether a bare name may call a method of the function's own class.
func (w *walker) hasImplicitReceiver() bool {
	return slices.Contains([]syntax.Language{syntax.CSharp, syntax.Kotlin, syntax.Ruby}, w.language)
}

// isOwnCall reports whether a name that is built into other languages is here the project's own, or one that works on files.
func (w *walker) isOwnCall(t *term.Term, c callee) bool {
	return w.hasImplicitReceiver() || w.language == syntax.PHP && c.name() != "collect" || c.name() == "copy" && len(t.Parts) > 1
}

// followsCall reports whether a method is called on what another call gives or makes, as a builder's setTimeout is.
func followsCall(t *term.Term) bool {
	holder := t.Target.Target
	return t.Target.Kind == term.Member && (holder.Kind == term.Call || holder.Kind == term.Construct)
}
