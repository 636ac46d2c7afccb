package body

import (
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
)

// reference gives the value of a name or of a member. To read state is only a glance.
func (w *walker) reference(t *term) Value {
	if t.kind == member && t.target.kind != name && t.target.kind != member {
		return w.partOf(w.value(t.target))
	}
	path := t.path()
	if local, ok := w.locals[path[0]]; ok {
		if t.kind == name && t.text == "err" && w.depth > 0 && local.Shape >= Part {
			return Value{Shape: Failure, HasInput: true}
		}
		if t.kind == name {
			return local
		}
		if t.text == "length" {
			return sizeOf(local)
		}
		return w.partOf(local)
	}
	whole := strings.Join(path, ".")
	switch {
	case path[0] == "":
		return w.work()
	case path[0] == "Boolean":
		return literalValue(strings.ToLower(t.text))
	case isFailureName(t.text) && (isCapitalized(t.text) || t.kind == name), isFailureName(path[0]) && isCapitalized(path[0]):
		return Value{Shape: Failure, Wording: whole}
	case words.Invented.Opens(words.Split(t.text)), t.kind == name && words.Invention.Opens(words.Split(t.text)):
		return Value{Shape: Record, Literals: 1, Wording: whole}
	case words.Random.Has(path[0]):
		return Value{Shape: Scalar, IsRandom: true}
	case w.isConstant(path):
		return Value{Shape: Named, Wording: whole}
	}
	return w.state()
}

// sizeOf gives the size of a value. That of an input is an echo of it, as one of its fields is.
func sizeOf(value Value) Value {
	if value.Shape != Input && value.Shape != Part {
		return operate("", []Value{value})
	}
	return Value{Shape: Part, HasInput: true, IsState: value.IsState, IsSize: true}
}

func (w *walker) partOf(whole Value) Value {
	if whole.Shape == Input {
		whole.Shape = Part
	}
	return whole
}

func (w *walker) isConstant(path []string) bool {
	last := path[len(path)-1]
	if w.language == syntax.Go { // Exported fields look like constants, but receivers have short names.
		return isCapitalized(last) && (len(path) == 1 || len(path) == 2 && len(path[0]) > len("svc"))
	}
	return isCapitalized(last) && !words.Ambient.Has(path[0]) || w.language == syntax.Python && path[0] == "string"
}

// assign keeps the value of a local. To change anything else is work.
func (w *walker) assign(operator string, target *term, value Value) {
	if target.kind == record {
		for _, part := range target.parts {
			w.assign(operator, part, value)
		}
		return
	}
	_, isLocal := w.locals[target.text]
	switch {
	case target.kind == name && target.text == "_":
	case operator == counts && target.kind == name && isLocal && w.inLoop && w.depth == 1:
		w.locals[target.text] = Value{Shape: Part, HasInput: true, IsSize: true}
	case operator == counts:
		w.work()
	case target.kind == name && (isLocal || operator == declares) && w.depth == 0 && (operator == declares || len(operator) <= 1):
		w.locals[target.text] = value
	case target.kind == name && operator == declares && !isLocal,
		operator == overwrites && w.depth == 0 && value.Shape == Input && w.locals[target.text].Shape == Blank:
		w.locals[target.text] = value
	case target.kind == member:
		w.fill(target.target, value)
	case target.kind == operation && len(target.parts) == 2:
		w.fill(target.parts[0], value)
	default:
		w.work()
	}
}

// fill puts values into a local that was built here.
func (w *walker) fill(holder *term, values ...Value) {
	isRandom := with(Record, values...).IsRandom
	w.invents = w.invents || isRandom
	if !w.isBuiltHere(holder) || w.depth > 0 && !isRandom {
		w.work()
		return
	}
	w.locals[holder.text] = collection(append(values, w.locals[holder.text]))
}

func (w *walker) isBuiltHere(t *term) bool {
	local, ok := w.locals[t.text]
	return ok && t.kind == name && (local.Shape == Record || local.Shape == Blank)
}
