package body

import (
	"slices"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

func (w *walker) method(t *term.Term, c callee) Value {
	holder := t.Target.Target
	if verb := words.Split(c.name()).First(); w.isBuiltHere(holder) &&
		slices.Contains([]string{"set", "put", "add", "push", "append", "insert"}, verb) {
		w.fill(holder, w.values(t.Parts)...)
		return Value{}
	}
	if (c.name() == "forEach" || c.name() == "map") && len(t.Parts) == 1 && t.Parts[0].Kind == term.Closure && t.Parts[0].Target != nil {
		return w.iterate(t)
	}
	return w.ask(w.value(holder), t, c)
}

// ask follows a method of a value that is already known.
func (w *walker) ask(receiver Value, t *term.Term, c callee) Value {
	switch {
	case w.Works:
		return receiver
	case receiver.IsState && !c.is(words.Inspect):
		return w.harmlessCall(t, c, receiver)
	case c.name() == "slice" && (len(t.Parts) == 0 || !receiver.HasInput):
		return receiver
	case c.name() == "toString" && !receiver.IsRandom, c.name() == "json":
		return w.convert(receiver)
	case c.name() == "join" && !receiver.HasInput && receiver.Shape != Named && len(t.Parts) == 1:
		return w.convert(with(Scalar, append(w.values(t.Parts), receiver)...))
	case c.is(words.Wrap) && len(t.Parts) == 0:
		return receiver
	case c.is(words.Format) && receiver.Shape == Scalar:
		return with(Text, append(w.values(t.Parts), receiver)...)
	case c.is(words.Inspect), receiver.IsRandom, receiver.IsTimed:
		return inspect(c, append(w.values(t.Parts), receiver))
	case receiver.HasInput && len(t.Parts) == 0 && words.Accessor.Opens(words.Split(c.name())):
		return with(Part, receiver)
	case (receiver.Shape == Scalar || receiver.Shape == Text) && !receiver.HasInput:
		return w.convert(with(Scalar, append(w.values(t.Parts), receiver)...))
	}
	return w.harmlessCall(t, c, receiver)
}
