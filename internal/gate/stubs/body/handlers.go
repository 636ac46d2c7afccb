package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/gate/stubs/words"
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
