package body

import (
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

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
		_, isLocal := w.locals[argument.Text]
		if argument.Kind == term.Closure {
			if result := together(w.values(argument.Parts)); result.Shape != Null {
				w.end(result)
			}
		} else if argument.Kind == term.Name && isLocal && w.locals[argument.Text].HasInput { // To wait, or to call back, is its job.
			w.work()
		}
	}
}
