package body

import "github.com/specreferee/referee/internal/code/stubs/words"

// bind gives a loop's variables an item of what it runs over.
func (w *walker) bind(t *term) {
	item := Value{Shape: Scalar}
	if over := t.parts[0]; over.kind == call && over.path()[0] == "range" {
		w.values(over.parts)
	} else if items := w.value(over); items.HasInput {
		item = Value{Shape: Part, HasInput: true, IsState: items.IsState}
	}
	w.assign(declares, t.target, item)
}

// loop counts as work unless its body only logs, sleeps or collects random values.
func (w *walker) loop(t *term) Value {
	w.bind(t)
	guarded := w.Guards
	w.depth, w.inLoop = w.depth+1, true
	w.values(t.parts[1:])
	w.depth, w.inLoop = w.depth-1, false
	if w.Chooses || w.agrees || w.Guards != guarded || !w.Logs && !w.Sleeps && !w.invents {
		return w.work()
	}
	return Value{}
}

// mapping counts as work if the items go into its result, and neither chance nor literals do.
func (w *walker) mapping(t *term) Value {
	w.bind(t)
	item := w.value(t.parts[1])
	if item.HasInput && !item.IsRandom {
		if item.Shape != Record || item.Literals == 0 && !words.Success.In(words.Split(item.Wording)) {
			return w.work()
		}
		w.Glances = true
	}
	return collection([]Value{item})
}

// iterate follows JavaScript's forEach and map as the loops that they are.
func (w *walker) iterate(t *term) Value {
	each := t.parts[0]
	unrolled := &term{target: each.target, parts: []*term{t.target.target, each.parts[0]}}
	if t.target.text == "forEach" {
		return w.loop(unrolled)
	}
	if each.parts[0].kind == block {
		return w.work()
	}
	return w.mapping(unrolled)
}

// generate follows JavaScript's Array.from({length}, item).
func (w *walker) generate(each *term) Value {
	if each.target == nil || each.parts[0].kind == block {
		return w.work()
	}
	return w.mapping(&term{target: each.target, parts: []*term{group(record), each.parts[0]}})
}
