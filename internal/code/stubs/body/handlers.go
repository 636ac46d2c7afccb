package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// answers reports whether a call writes a handler's response.
func (w *walker) answers(t *term.Term, c callee) bool {
	if w.writer == "" || !c.is(words.Respond) {
		return false
	}
	for ; t != nil; t = t.Target {
		if w.isWriter(t) || t.Kind == term.Call && len(t.Parts) > 0 && w.isWriter(t.Parts[0]) {
			return true
		}
	}
	return false
}

func (w *walker) isWriter(t *term.Term) bool { return t.Kind == term.Name && t.Text == w.writer }

func (w *walker) answer(t *term.Term) Value {
	if w.depth > 0 {
		w.Guards = true
		return Value{}
	}
	if slices.ContainsFunc(t.Path(), func(name string) bool { return strings.HasSuffix(name, "Header") && name != "WriteHeader" }) {
		return Value{}
	}
	values := []Value{w.Result}
	for _, call := range callsAlong(t) {
		values = append(values, w.values(slices.DeleteFunc(slices.Clone(call.Parts), w.isWriter))...)
	}
	w.Responds, w.Result = true, collection(values)
	return Value{}
}

func (w *walker) mentionsInput(t *term.Term) bool {
	if t == nil {
		return false
	}
	return t.Kind == term.Name && w.locals[t.Text].HasInput || w.mentionsInput(t.Target) ||
		!slices.Contains([]string{"get", "query"}, strings.ToLower(callee(t.Path()).name())) && slices.ContainsFunc(t.Parts, w.mentionsInput)
}

// receive follows a call that reads the request, perhaps into a local.
func (w *walker) receive(t *term.Term) Value {
	input := Value{Shape: Part, HasInput: true}
	for _, argument := range t.Parts {
		if local, ok := w.locals[argument.Text]; ok && argument.Kind == term.Name && !local.HasInput {
			w.locals[argument.Text] = input
		}
	}
	return input
}

// forwards reports whether a call hands a request on to the next handler.
func forwards(t *term.Term) bool {
	if t.Kind != term.Call {
		return false
	}
	switch path := t.Path(); strings.Join(path, ".") {
	case "next":
		return len(t.Parts) == 0 || len(t.Parts) <= 2 && t.Parts[0].Kind == term.Name && !isFailureName(t.Parts[0].Text) && t.Parts[0].Text != "e"
	case "$next", "call_next", "c.Next", "ctx.Next", "next.ServeHTTP", "next.run", "chain.doFilter", "filterChain.doFilter":
		return true
	}
	return false
}

// middleware follows a returned handler that may only log and let the request through.
func (w *walker) middleware(t *term.Term) {
	switch {
	case t.Kind == term.Closure, t.Kind == term.Block, t.Kind == term.Return:
		for _, part := range t.Parts {
			w.middleware(part)
		}
	case forwards(t):
		w.Passes = true
	case t.Kind == term.Call && callee(t.Path()).logs():
		w.log(t)
	default:
		w.work()
	}
}
