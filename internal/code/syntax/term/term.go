// Package term holds the statements and expressions of a function, in one form for every language.
package term

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// Kind is the sort of a term. The readers map each language's syntax onto these few.
type Kind int

// The kinds, each with the fields that count for it.
const (
	// Opaque is whatever a reader does not take apart, such as a switch. It counts as work.
	Opaque Kind = iota
	// Literal has its source as text.
	Literal
	Name
	// Member selects text from target.
	Member
	// Call calls target with parts.
	Call
	// Construct makes an instance of the class text from parts.
	Construct
	// Record is a literal collection or structure, of the type text if it names one.
	Record
	// Template is a string with parts put into it.
	Template
	// Operation applies the operator text to parts.
	Operation
	// Closure has its parameters as target, where they are known.
	Closure
	Block
	// Branch has its condition as target, and parts of which any may run.
	Branch
	// Loop puts each item of its first part into target, and runs the other parts.
	Loop
	// Mapping is a loop that collects the values of its second part.
	Mapping
	// Slice is a slice of target.
	Slice
	// Assign puts parts into target.
	Assign
	Return
	Throw
)

// Term is an expression or a statement, in any language.
type Term struct {
	Kind   Kind
	Text   string
	Target *Term
	Parts  []*Term
}

// Group makes a term that has only parts.
func Group(kind Kind, parts ...*Term) *Term { return &Term{Kind: kind, Parts: parts} }

// Leaf makes a name or a literal.
func Leaf(kind Kind, text string) *Term { return &Term{Kind: kind, Text: text} }

// Assignment puts values into a target.
func Assignment(operator string, target *Term, values ...*Term) *Term {
	return &Term{Assign, operator, target, values}
}

// Path gives the names along a chain of members and calls: a.b().c gives a, b, c.
func (t *Term) Path() []string {
	switch t.Kind {
	case Name, Construct:
		return []string{t.Text}
	case Member:
		return append(t.Target.Path(), t.Text)
	case Call:
		return t.Target.Path()
	}
	return []string{""}
}

// Wording gives the names and literals in a term, which is all that it can say.
func (t *Term) Wording() string {
	if t == nil {
		return ""
	}
	return t.Target.Wording() + " " + t.Text + strings.Join(lists.Map(t.Parts, (*Term).Wording), "")
}

// Parameter is a declared parameter. Its Name is empty if it has none.
type Parameter struct{ Name, Type string }

// Signature is what a function declares of itself.
type Signature struct {
	Parameters []Parameter
	// ReturnsNothing says that the signature allows no result, and ReturnsError that its last result is an error.
	ReturnsNothing, ReturnsError bool
	// IsAsync says that the signature expects the function to wait for something.
	IsAsync bool
	// IgnoresReceiver says that it is a method whose receiver has no name.
	IgnoresReceiver bool
}

// Function is a function as a reader presents it. Statements are read only on
// demand, since the first one usually shows that the function works.
type Function struct {
	Signature
	Count     int
	Statement func(index int) *Term
	// Text gives a statement's source.
	Text func(index int) string
}

// Discards reports whether an assignment only marks names as unused: _ = ctx.
func (t *Term) Discards() bool {
	targets := t.Target.Parts
	if t.Target.Kind != Record {
		targets = []*Term{t.Target}
	}
	isComputed := func(part *Term) bool { return part.Kind != Name && part.Kind != Member }
	isWork := func(part *Term) bool {
		return isComputed(part) && (part.Kind != Record || slices.ContainsFunc(part.Parts, isComputed))
	}
	return !slices.ContainsFunc(targets, func(target *Term) bool { return target.Text != "_" }) && !slices.ContainsFunc(t.Parts, isWork)
}

// The operators of assignments that add one, make their names local, and copy into what a name holds.
const (
	Counts     = "++"
	Declares   = ":="
	Overwrites = "copy"
)
