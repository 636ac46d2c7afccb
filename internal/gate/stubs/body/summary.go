// Package body sums up what the body of a function does, in the same terms for
// every language. It follows a body only until it meets real work.
package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/gate/stubs/words"
	"github.com/specreferee/referee/internal/syntax"
)

// Summary is what a body does. Once Works is set, only Ending is complete.
type Summary struct {
	// Works says that it calls, reads or changes something outside itself.
	Works bool
	// Inputs counts the parameters that carry input, and Unnamed those of them that have no name.
	Inputs, Unnamed int
	Statements      int
	Logs, Sleeps    bool
	// Guards says that it refuses some input, and Chooses that input selects among its other results.
	Guards, Chooses bool
	// Responds says that it answers a request.
	Responds bool
	// Passes says that it hands a request on to the next handler.
	Passes bool
	// Result is what it returns, answers or throws in the end.
	Result Value
	// Ending is the wording of the failure or the constant with which it always ends.
	Ending string
	// Last is the source of its last statement.
	Last string
}

// declares is the operator of an assignment that makes its names local.
const declares = ":="

// Summarize follows the body of a function.
func Summarize(file *syntax.File, function *syntax.Function) Summary {
	var code source
	if function.Go != nil {
		code = readGo(file, function.Go)
	} else {
		code = readTree(file.Language, function.Node)
	}
	w := &walker{language: file.Language, locals: map[string]Value{}}
	w.Statements = code.count
	w.declare(code.parameters)
	for i := 0; i < code.count && !w.Works && !w.ended; i++ {
		w.Last = code.text(i)
		w.value(code.statement(i))
	}
	w.Chooses = w.Chooses || w.agrees && w.Result.Shape != True
	if w.Works {
		w.Last = code.text(code.count - 1)
		w.Ending = lastWords(code)
	} else if w.Result.Shape == Failure || !w.Chooses {
		w.Ending = w.Result.Wording
	}
	return w.Summary
}

// lastWords gives the wording of the failure that ends a working body, unless a way leads past it.
func lastWords(code source) string {
	last := code.text(code.count - 1)
	if !strings.Contains(last, "mplemented") && !strings.HasPrefix(last, "todo!") {
		return ""
	}
	if code.count > 1 {
		before := code.text(code.count - 2)
		if strings.Contains(before, "return") && !strings.Contains(before, "err != nil") || slices.Contains([]kind{opaque, loop}, code.statement(code.count-2).kind) {
			return ""
		}
	}
	ending := code.statement(code.count - 1)
	for (ending.kind == block || ending.kind == give) && len(ending.parts) > 0 {
		ending = ending.parts[len(ending.parts)-1]
	}
	if ending.kind == throw && code.count > 1 && len(ending.parts) == 1 && slices.ContainsFunc(ending.parts[0].parts, func(t *term) bool { return t.kind == name }) {
		return "" // The body worked out a reason.
	}
	if ending.kind == throw || isFailureName(ending.text) || ending.kind == call && (callee(ending.path()).is(words.Abort) || callee(ending.path()).is(words.Failure)) {
		return ending.wording()
	}
	return ""
}

// walker runs a body in the abstract.
type walker struct {
	Summary
	language syntax.Language
	locals   map[string]Value
	// writer is the parameter through which a handler answers.
	writer string
	// depth counts the branches around the term in hand.
	depth int
	ended bool
	// invents says that random values were collected in a loop.
	invents bool
	// agrees says that a branch returns true, which is a choice unless the body ends so too.
	agrees bool
}

func (w *walker) declare(parameters []parameter) {
	for _, p := range parameters {
		switch bare := strings.TrimLeft(p.name, "_"); {
		case words.Writer.Has(bare) && len(parameters) > 1 || len(p.typeName) > len("Response") && words.Writer.Has(lastTwo(words.Split(p.typeName))...):
			w.writer = p.name
			w.locals[p.name] = Value{Shape: Part, HasInput: true}
		case words.Ambient.Has(bare) || p.typeName == "context.Context":
		default:
			w.locals[p.name] = Value{Shape: Input, HasInput: true}
			w.Inputs++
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

func (w *walker) values(terms []*term) []Value {
	values := make([]Value, 0, len(terms))
	for _, t := range terms {
		if !w.Works {
			values = append(values, w.value(t))
		}
	}
	return values
}

func (w *walker) value(t *term) Value {
	switch t.kind {
	case literal:
		return literalValue(t.text)
	case name, member:
		return w.reference(t)
	case call:
		return w.call(t)
	case construct:
		return w.construct(t.text, t.parts)
	case record:
		return collection(w.values(t.parts))
	case template:
		return with(Text, append(w.values(t.parts), literalValue(t.text))...)
	case operation:
		if t.text == "delete" {
			return w.work()
		}
		return operate(t.text, w.values(t.parts))
	case block:
		return w.block(t.parts)
	case branch:
		return w.branch(t)
	case closure:
		if w.middleware(t); !w.Passes {
			return w.work()
		}
	case mapping:
		return w.mapping(t)
	case cut:
		return w.partOf(w.value(t.target))
	case loop:
		return w.loop(t)
	case assign:
		if t.discards() {
			break
		}
		w.assign(t.text, t.target, together(w.values(t.parts)))
	case give:
		w.end(together(w.values(t.parts)))
	case throw:
		w.fail(t)
	default:
		return w.work()
	}
	return Value{}
}

func (w *walker) block(statements []*term) Value {
	var last Value
	for i, value := range w.values(statements) {
		last = value
		// An object that is made and dropped is made for what its constructor does.
		if kind := statements[i].kind; (kind == construct || kind == call) && w.language != syntax.Rust && (value.Shape == Record || value.Shape == Derived) {
			w.work()
		}
	}
	return last
}

func operate(operator string, operands []Value) Value {
	result := with(Scalar, operands...)
	isString := func(v Value) bool {
		return v.Shape == Text || v.Shape == Scalar && strings.ContainsAny(v.Wording, `"'`)
	}
	switch {
	case operator == "void":
		return Value{}
	case operator == "+" && slices.ContainsFunc(operands, isString):
		result.Shape = Text
	case result.HasInput:
		result.Shape = Derived
	case slices.ContainsFunc(operands, func(v Value) bool { return v.Shape == Named }):
		result.Shape = Named
	}
	return result
}

func (w *walker) branch(t *term) Value {
	condition := w.value(t.target)
	if !condition.HasInput && !condition.IsRandom {
		return w.work()
	}
	w.depth++
	arms := w.values(t.parts)
	w.depth--
	if together(arms).Shape != Null { // The branch is an expression.
		return with(Derived, append(arms, condition)...)
	}
	return Value{IsRandom: condition.IsRandom}
}

func (w *walker) fail(t *term) { w.end(Value{Shape: Failure, Wording: t.wording()}) }

// end takes a result, which inside a branch is only one of several.
func (w *walker) end(result Value) {
	switch {
	case w.ended:
	case w.depth == 0:
		if w.ended = true; !w.Responds || result.Shape != Null {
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
