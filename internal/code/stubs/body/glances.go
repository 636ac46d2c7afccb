package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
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
	isBusyFlag := len(c) == 1 && verb.First() == "set" && words.Busy.Has(verb.Last())
	switch {
	case isBusyFlag, c[0] == "toast", c.is(words.Gesture):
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
