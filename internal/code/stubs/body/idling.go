package body

import (
	"github.com/specreferee/referee/internal/code/stubs/words"
)

// log ignores what a log line reads, but not a call in it that does the work.
func (w *walker) log(t *term) {
	w.Logs = true
	for _, argument := range t.parts {
		w.logged(argument)
	}
}

func (w *walker) logged(t *term) {
	c := callee(t.path())
	_, onLocal := w.locals[c[0]]
	switch {
	case t.kind == opaque:
		w.work()
	case t.kind != call, c.is(words.Display), c.is(words.Inspect), c.is(words.Format), c.through(words.Logger), c.through(words.Clock), c.through(words.Random), c.is(words.Pure):
		for _, part := range t.parts {
			w.logged(part)
		}
	case len(t.parts) > 0:
		w.value(t)
	case !onLocal:
		w.work()
	}
}

func (w *walker) sleep(arguments []*term) {
	w.Sleeps = true
	for _, argument := range arguments {
		_, isLocal := w.locals[argument.text]
		if argument.kind == closure {
			if result := together(w.values(argument.parts)); result.Shape != Null {
				w.end(result)
			}
		} else if argument.kind == name && isLocal && w.locals[argument.text].HasInput { // To wait, or to call back, is its job.
			w.work()
		}
	}
}
