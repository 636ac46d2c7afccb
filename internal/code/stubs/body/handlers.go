package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
)

// answers reports whether a call writes a handler's response.
func (w *walker) answers(t *term, c callee) bool {
	if w.writer == "" || !c.is(words.Respond) {
		return false
	}
	for ; t != nil; t = t.target {
		if w.isWriter(t) || t.kind == call && len(t.parts) > 0 && w.isWriter(t.parts[0]) {
			return true
		}
	}
	return false
}

func (w *walker) isWriter(t *term) bool { return t.kind == name && t.text == w.writer }

func (w *walker) answer(t *term) Value {
	if w.depth > 0 {
		w.Guards = true
		return Value{}
	}
	if slices.ContainsFunc(t.path(), func(name string) bool { return strings.HasSuffix(name, "Header") && name != "WriteHeader" }) {
		return Value{}
	}
	values := []Value{w.Result}
	for ; t != nil; t = t.target {
		if t.kind == call {
			values = append(values, w.values(slices.DeleteFunc(slices.Clone(t.parts), w.isWriter))...)
		}
	}
	w.Responds, w.Result = true, collection(values)
	return Value{}
}

func (w *walker) mentionsInput(t *term) bool {
	if t == nil {
		return false
	}
	return t.kind == name && w.locals[t.text].HasInput || w.mentionsInput(t.target) ||
		!slices.Contains([]string{"get", "query"}, strings.ToLower(callee(t.path()).name())) && slices.ContainsFunc(t.parts, w.mentionsInput)
}

// receive follows a call that reads the request, perhaps into a local.
func (w *walker) receive(t *term) Value {
	input := Value{Shape: Part, HasInput: true}
	for _, argument := range t.parts {
		if local, ok := w.locals[argument.text]; ok && argument.kind == name && !local.HasInput {
			w.locals[argument.text] = input
		}
	}
	return input
}

// forwards reports whether a call hands a request on to the next handler.
func forwards(t *term) bool {
	if t.kind != call {
		return false
	}
	switch path := t.path(); strings.Join(path, ".") {
	case "next":
		return len(t.parts) == 0 || len(t.parts) <= 2 && t.parts[0].kind == name && !isFailureName(t.parts[0].text) && t.parts[0].text != "e"
	case "call_next", "c.Next", "ctx.Next", "next.ServeHTTP", "next.run", "chain.doFilter", "filterChain.doFilter":
		return true
	}
	return false
}

// middleware follows a returned handler that may only log and let the request through.
func (w *walker) middleware(t *term) {
	switch {
	case t.kind == closure, t.kind == block, t.kind == give:
		for _, part := range t.parts {
			w.middleware(part)
		}
	case forwards(t):
		w.Passes = true
	case t.kind == call && callee(t.path()).logs():
		w.log(t)
	default:
		w.work()
	}
}
