package body

import (
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// reference gives the value of a name or of a member. To read state is only a glance.
func (w *walker) reference(t *term.Term) Value {
	if t.Kind == term.Member && t.Target.Kind != term.Name && t.Target.Kind != term.Member {
		return w.partOf(w.value(t.Target))
	}
	path := t.Path()
	if local, ok := w.locals[path[0]]; ok {
		if t.Kind == term.Name && t.Text == "err" && w.depth > 0 && local.Shape >= Part {
			return Value{Shape: Failure, HasInput: true}
		}
		if t.Kind == term.Name {
			return local
		}
		if t.Text == "length" {
			return sizeOf(local)
		}
		return w.partOf(local)
	}
	whole := strings.Join(path, ".")
	switch {
	case path[0] == "":
		return w.work()
	case path[0] == "Boolean":
		return literalValue(strings.ToLower(t.Text))
	case isFailureName(t.Text) && (isCapitalized(t.Text) || t.Kind == term.Name), isFailureName(path[0]) && isCapitalized(path[0]):
		return Value{Shape: Failure, Wording: whole}
	case words.Invented.Opens(words.Split(t.Text)), t.Kind == term.Name && words.Invention.Opens(words.Split(t.Text)):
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
func (w *walker) assign(operator string, target *term.Term, value Value) {
	if target.Kind == term.Record {
		for _, part := range target.Parts {
			w.assign(operator, part, value)
		}
		return
	}
	_, isLocal := w.locals[target.Text]
	switch {
	case target.Kind == term.Name && target.Text == "_":
	case operator == term.Counts && target.Kind == term.Name && isLocal && w.inLoop && w.depth == 1:
		w.locals[target.Text] = Value{Shape: Part, HasInput: true, IsSize: true}
	case operator == term.Counts:
		w.work()
	case target.Kind == term.Name && (isLocal || operator == term.Declares) &&
		w.depth == 0 && (operator == term.Declares || len(operator) <= 1):
		w.locals[target.Text] = value
	case target.Kind == term.Name && operator == term.Declares && !isLocal,
		operator == term.Overwrites && w.depth == 0 && value.Shape == Input && w.locals[target.Text].Shape == Blank:
		w.locals[target.Text] = value
	case target.Kind == term.Member:
		w.fill(target.Target, value)
	case target.Kind == term.Operation && len(target.Parts) == 2:
		w.fill(target.Parts[0], value)
	default:
		w.work()
	}
}

// fill puts values into a local that was built here.
func (w *walker) fill(holder *term.Term, values ...Value) {
	isRandom := with(Record, values...).IsRandom
	w.invents = w.invents || isRandom
	if !w.isBuiltHere(holder) || w.depth > 0 && !isRandom {
		w.work()
		return
	}
	w.locals[holder.Text] = collection(append(values, w.locals[holder.Text]))
}

func (w *walker) isBuiltHere(t *term.Term) bool {
	local, ok := w.locals[t.Text]
	return ok && t.Kind == term.Name && (local.Shape == Record || local.Shape == Blank)
}
