package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// walker runs a body in the abstract.
type walker struct {
	Summary
	language syntax.Language
	locals   map[string]Value
	// writer is the parameter through which a handler answers.
	writer string
	// inLoop says that the innermost block around the term in hand is a loop's.
	inLoop bool
	// depth counts the branches around the term in hand.
	depth int
	ended bool
	// invents says that random values were collected in a loop.
	invents bool
	// agrees says that a branch returns true, which is a choice unless the body ends so too.
	agrees bool
}

func (w *walker) declare(parameters []term.Parameter) {
	for _, p := range parameters {
		switch bare := strings.TrimLeft(p.Name, "_"); {
		case words.Writer.Has(bare) && len(parameters) > 1 || len(p.Type) > len("Response") && words.Writer.Has(lastTwo(words.Split(p.Type))...):
			w.writer = p.Name
			w.locals[p.Name] = Value{Shape: Part, HasInput: true}
		case words.NoInput.Has(bare) || p.Type == "context.Context" || p.Type == "CancellationToken":
		default:
			w.locals[p.Name] = Value{Shape: Input, HasInput: true}
			w.Inputs++
			if bare != p.Name {
				w.Muted++
			}
			if bare == "" {
				w.Unnamed++
			}
		}
	}
}

func lastTwo(name words.Words) words.Words { return name[max(len(name)-2, 0):] }

func (w *walker) work() Value {
	w.Works = true
	return Value{Shape: Derived}
}

func (w *walker) values(terms []*term.Term) []Value {
	values := make([]Value, 0, len(terms))
	for _, t := range terms {
		if !w.Works {
			values = append(values, w.value(t))
		}
	}
	return values
}

// result gives the terms as one value.
func (w *walker) result(terms []*term.Term) Value { return together(w.values(terms)) }

func (w *walker) value(t *term.Term) Value {
	switch t.Kind {
	case term.Literal:
		return literalValue(t.Text)
	case term.Name, term.Member:
		return w.reference(t)
	case term.Call:
		return w.call(t)
	case term.Construct:
		return w.construct(t.Text, t.Parts)
	case term.Record:
		return collection(w.values(t.Parts))
	case term.Template:
		return with(Text, append(w.values(t.Parts), literalValue(t.Text))...)
	case term.Operation:
		if t.Text == "delete" {
			return w.work()
		}
		return operate(t.Text, w.values(t.Parts))
	case term.Block:
		return w.block(t.Parts)
	case term.Branch:
		return w.branch(t)
	case term.Closure:
		w.middleware(t)
		if !w.Passes {
			return w.work()
		}
	case term.Mapping:
		return w.mapping(t)
	case term.Slice:
		return partOf(w.value(t.Target))
	case term.Loop:
		return w.loop(t)
	case term.Assign:
		if !t.Discards() {
			w.assign(t.Text, t.Target, w.result(t.Parts))
		}
	case term.Return:
		w.end(w.result(t.Parts))
	case term.Throw:
		w.fail(t)
	default:
		return w.work()
	}
	return Value{}
}

func (w *walker) block(statements []*term.Term) Value {
	var last Value
	for i, value := range w.values(statements) {
		last = value
		if statement := statements[i]; statement.Kind == term.Call && words.Checker.Opens(words.Split(callee(statement.Path()).name())) {
			w.Guards = true
		} else if w.dropsObject(statement, value) {
			w.work()
		}
	}
	return last
}

// dropsObject reports whether an object is made and dropped, and so made for what its constructor does.
func (w *walker) dropsObject(statement *term.Term, value Value) bool {
	isMade := statement.Kind == term.Construct || statement.Kind == term.Call && statement.Path()[0] != "resolve"
	return isMade && w.language != syntax.Rust && (value.Shape == Record || value.Shape == Derived)
}

func operate(operator string, operands []Value) Value {
	result := with(Scalar, operands...)
	isString := func(v Value) bool {
		return v.Shape == Text || v.Shape == Scalar && strings.ContainsAny(v.Wording, `"'`)
	}
	switch {
	case operator == "void":
		return Value{}
	case operator == "[]" && len(operands) == 2 && operands[0].Shape == Record && !operands[0].HasInput && operands[1].IsRandom:
		return with(Scalar, operands[0], Value{IsRandom: true})
	case operator == "+" && slices.ContainsFunc(operands, isString):
		result.Shape = Text
	case result.HasInput:
		result.Shape = Derived
	case slices.ContainsFunc(operands, func(v Value) bool { return v.Shape == Named }):
		result.Shape = Named
	}
	return result
}

func (w *walker) branch(t *term.Term) Value {
	condition := w.value(t.Target)
	if !condition.HasInput && !condition.IsRandom {
		return w.work()
	}
	slept, inLoop := w.Sleeps, w.inLoop
	w.depth, w.inLoop = w.depth+1, false
	arms := w.values(t.Parts)
	w.depth, w.inLoop = w.depth-1, inLoop
	if condition.IsState && w.Sleeps != slept { // It waits when there is cause to.
		return w.work()
	}
	if together(arms).Shape != Null { // The branch is an expression.
		return with(Derived, append(arms, condition)...)
	}
	return Value{IsRandom: condition.IsRandom}
}

func (w *walker) fail(t *term.Term) { w.end(Value{Shape: Failure, Wording: t.Wording()}) }

// end takes a result, which inside a branch is only one of several.
func (w *walker) end(result Value) {
	switch {
	case w.ended:
	case w.depth == 0:
		w.ended = true
		if !w.Responds || result.Shape != Null {
			w.Result = result
		}
	case result.Shape == Failure || result.Shape == Null || result.Shape == Blank:
		w.Guards = true
	case result.Shape == True:
		w.agrees = true
	default:
		w.Chooses = true
	}
}

// bind gives a loop's variables an item of what it runs over.
func (w *walker) bind(t *term.Term) {
	item := Value{Shape: Scalar}
	if over := t.Parts[0]; over.Kind == term.Call && over.Path()[0] == "range" {
		w.values(over.Parts)
	} else if items := w.value(over); items.HasInput {
		item = Value{Shape: Part, HasInput: true, IsState: items.IsState}
	}
	w.assign(term.Declares, t.Target, item)
}
