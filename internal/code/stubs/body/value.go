package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// Shape is the form of a value.
type Shape int

// The shapes, of which the first stands for no value too.
const (
	Null Shape = iota
	// Blank is false, zero, or an empty string or collection.
	Blank
	True
	// Scalar is any other number or string.
	Scalar
	// Named is a constant that is declared elsewhere.
	Named
	Record
	// Text is a string with values put into it.
	Text
	// Input is a parameter as it came, and Part a piece of one.
	Input
	Part
	// Derived is worked out from parameters.
	Derived
	Failure
)

// Value is what can be known of a value without running the code.
type Value struct {
	Shape Shape
	// HasInput says that a parameter went into it, IsRandom a random source, and IsTimed the clock.
	HasInput, IsRandom, IsTimed bool
	// IsCopy says that it is a new collection of an input's items, and HasNumber that a number other than zero is written in it.
	IsCopy, HasNumber bool
	// IsState says that something kept outside went into it, and IsSize that it only counts an input's items.
	IsState, IsSize bool
	// Literals counts the numbers and strings written in it, blank ones apart.
	Literals int
	// Wording holds its literals and the names of its constants.
	Wording string
}

// maxWording keeps values small where locals are built from each other.
const maxWording = 2000

// with gives a value of a shape that holds the parts.
func with(shape Shape, parts ...Value) Value {
	whole := Value{Shape: shape}
	for _, part := range parts {
		whole.HasInput = whole.HasInput || part.HasInput
		whole.IsRandom = whole.IsRandom || part.IsRandom
		whole.IsTimed = whole.IsTimed || part.IsTimed
		whole.HasNumber = whole.HasNumber || part.HasNumber
		whole.IsState = whole.IsState || part.IsState
		whole.Literals += part.Literals
		if len(whole.Wording) < maxWording {
			whole.Wording += " " + part.Wording
		}
	}
	return whole
}

func literalValue(text string) Value {
	switch text {
	case "nil", "None", "null", "undefined", "()":
		return Value{}
	case "true", "True":
		return Value{Shape: True, Wording: text}
	case "false", "False", "0", "0.0", "0L", `""`, "''", "``", `b""`:
		return Value{Shape: Blank}
	}
	return Value{Shape: Scalar, Literals: 1, Wording: text, HasNumber: text != "" && text[0] >= '0' && text[0] <= '9'}
}

func collection(parts []Value) Value {
	if len(parts) == 0 {
		return Value{Shape: Blank}
	}
	if slices.ContainsFunc(parts, func(part Value) bool { return part.Shape == Derived }) {
		return with(Derived, parts...)
	}
	return with(Record, parts...)
}

// together gives several results as one. The nulls that stand for "no error" drop out.
func together(parts []Value) Value {
	var whole Value
	for _, part := range parts {
		switch {
		case part.Shape == Failure:
			return part
		case whole.Shape == Null:
			whole = with(part.Shape, whole, part)
			whole.IsCopy, whole.IsSize = part.IsCopy, part.IsSize
		case part.Shape != Null:
			whole = collection([]Value{whole, part})
		}
	}
	return whole
}

func isCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func isFailureName(name string) bool {
	parts := words.Split(name)
	return parts.First() == "err" || parts.Last() == "error" || parts.Last() == "exception" || strings.HasPrefix(name, "ENO")
}

// reference gives the value of a name or of a member. To read state is no work in itself.
func (w *walker) reference(t *term.Term) Value {
	if t.Kind == term.Member && t.Target.Kind != term.Name && t.Target.Kind != term.Member {
		return partOf(w.value(t.Target))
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
		return partOf(local)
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

func partOf(whole Value) Value {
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
	if w.language == syntax.CSharp { // So do properties, unless the name before them is that of an enum.
		return isCapitalized(last) && (len(path) == 2 && isCapitalized(path[0]) && words.Enum.Has(words.Split(path[0]).Last()) ||
			last == strings.ToUpper(last))
	}
	return isCapitalized(last) && (!words.NoInput.Has(path[0]) || w.language == syntax.PHP && path[0] == "self") ||
		w.language == syntax.Python && path[0] == "string"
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
	case target.Kind == term.Name && operator == term.Declares && (!isLocal || w.depth == 0),
		target.Kind == term.Name && isLocal && w.depth == 0 && len(operator) <= 1,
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
