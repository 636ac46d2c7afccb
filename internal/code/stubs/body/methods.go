package body

import (
	"slices"

	"github.com/specreferee/referee/internal/code/stubs/words"
)

func (w *walker) method(t *term, c callee) Value {
	holder := t.target.target
	if verb := words.Split(c.name()).First(); w.isBuiltHere(holder) && slices.Contains([]string{"set", "put", "add", "push", "append", "insert"}, verb) {
		w.fill(holder, w.values(t.parts)...)
		return Value{}
	}
	if (c.name() == "forEach" || c.name() == "map") && len(t.parts) == 1 && t.parts[0].kind == closure && t.parts[0].target != nil {
		return w.iterate(t)
	}
	return w.ask(w.value(holder), t, c)
}

// ask follows a method of a value that is already known.
func (w *walker) ask(receiver Value, t *term, c callee) Value {
	switch {
	case w.Works:
		return receiver
	case receiver.IsState && !c.is(words.Inspect):
		return w.glance(t, c, receiver)
	case c.name() == "slice" && (len(t.parts) == 0 || !receiver.HasInput):
		return receiver
	case c.name() == "toString" && !receiver.IsRandom, c.name() == "json":
		return w.convert(receiver)
	case c.name() == "join" && !receiver.HasInput && receiver.Shape != Named && len(t.parts) == 1:
		return w.convert(with(Scalar, append(w.values(t.parts), receiver)...))
	case c.is(words.Wrap) && len(t.parts) == 0:
		return receiver
	case c.is(words.Format) && receiver.Shape == Scalar:
		return with(Text, append(w.values(t.parts), receiver)...)
	case c.is(words.Inspect), receiver.IsRandom, receiver.IsTimed:
		return inspect(c, append(w.values(t.parts), receiver))
	case receiver.HasInput && len(t.parts) == 0 && words.Accessor.Opens(words.Split(c.name())):
		return with(Part, receiver)
	case (receiver.Shape == Scalar || receiver.Shape == Text) && !receiver.HasInput:
		return w.convert(with(Scalar, append(w.values(t.parts), receiver)...))
	}
	return w.glance(t, c, receiver)
}
