package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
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
	// HasInput says that a parameter went into it, IsRandom chance, and IsTimed the clock.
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
