package body

import (
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// loop counts as work unless its body only logs, sleeps or collects random values.
func (w *walker) loop(t *term.Term) Value {
	w.bind(t)
	guarded := w.Guards
	w.depth, w.inLoop = w.depth+1, true
	w.values(t.Parts[1:])
	w.depth, w.inLoop = w.depth-1, false
	if w.Chooses || w.agrees || w.Guards != guarded || !w.Logs && !w.Sleeps && !w.invents {
		return w.work()
	}
	return Value{}
}

// mapping counts as work if the items go into its result, and neither random values nor literals do.
func (w *walker) mapping(t *term.Term) Value {
	w.bind(t)
	item := w.value(t.Parts[1])
	if item.HasInput && !item.IsRandom {
		if item.Shape != Record || item.Literals == 0 && !words.Success.In(words.Split(item.Wording)) {
			return w.work()
		}
		w.OnlyReads = true
	}
	return collection([]Value{item})
}

// iterate follows JavaScript's forEach and map as the loops that they are.
func (w *walker) iterate(t *term.Term) Value {
	each := t.Parts[0]
	unrolled := &term.Term{Target: each.Target, Parts: []*term.Term{t.Target.Target, each.Parts[0]}}
	if t.Target.Text == "forEach" {
		return w.loop(unrolled)
	}
	if each.Parts[0].Kind == term.Block {
		return w.work()
	}
	return w.mapping(unrolled)
}

// generate follows JavaScript's Array.from({length}, item).
func (w *walker) generate(each *term.Term) Value {
	if each.Target == nil || each.Parts[0].Kind == term.Block {
		return w.work()
	}
	return w.mapping(&term.Term{Target: each.Target, Parts: []*term.Term{term.Group(term.Record), each.Parts[0]}})
}
