package body

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/stubs/words"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// callee is the chain of names that leads to a function.
type callee []string

func (c callee) name() string { return c[len(c)-1] }

// is reports whether the list has the name, bare or with its qualifier.
func (c callee) is(list words.List) bool {
	return list.Has(words.Split(c.name())...) || len(c) > 1 && list.Has(words.Split(c[len(c)-2]+" "+c.name())...)
}

// through reports whether the list has any of the names.
func (c callee) through(list words.List) bool {
	for end := len(c); end > 0; end-- {
		if c[:end].is(list) {
			return true
		}
	}
	return false
}

func (c callee) logs() bool {
	if len(c) > 1 && c[:len(c)-1].through(words.Logger) {
		return words.Level.Has(strings.TrimRight(words.Split(c.name()).First(), "fw"))
	}
	return c.is(words.Print) && (len(c) == 1 || words.Printer.Has(c[0])) || len(c) == 1 && c[0] == "error"
}

func (w *walker) call(t *term.Term) Value {
	c := callee(t.Path())
	_, onLocal := w.locals[c[0]]
	switch {
	case c.name() == "HandlerFunc" && len(t.Parts) == 1 && t.Parts[0].Kind == term.Closure:
		return w.value(t.Parts[0])
	case w.answers(t, c):
		return w.answer(t)
	case w.writer != "" && c.is(words.Receive) && w.mentionsInput(t),
		(onLocal && strings.HasPrefix(c[0], "req") || c[0] == "request" && w.language == syntax.Python) && c.is(words.Receive):
		return w.receive(t)
	case onLocal && forwards(t) && w.depth == 0:
		w.Passes = true
	case len(c) == 1 && onLocal && w.depth == 0 && words.Callback.Has(c[0]) && len(t.Parts) > 0 && t.Parts[0].Text == "null":
		w.end(w.result(t.Parts))
	case len(c) == 1 && onLocal:
		return w.work()
	case len(c) == 1 && c.is(words.Abort) && w.language != syntax.CSharp:
		w.fail(t)
	case c[0] == "fmt" && len(t.Parts) > 0 && t.Parts[0].Kind == term.Member && t.Parts[0].Path()[0] == "os",
		c.logs() && (!onLocal || c[0] == "cmd" || words.Logger.Has(c[0])):
		w.log(t)
	case c.is(words.Sleep) && !followsCall(t):
		w.sleep(t.Parts)
	case c.is(words.Incidental), len(c) == 1 && c[0] == "close" && len(t.Parts) == 1 && w.isBuiltHere(t.Parts[0]):
	case slices.Equal(c, callee{"Array", "from"}) && len(t.Parts) == 2 && t.Parts[0].Kind == term.Record && t.Parts[1].Kind == term.Closure:
		return w.generate(t.Parts[1])
	case c.is(words.Failure) && (len(c) == 1 || c[0] == "errors" || c[0] == "fmt" || c[0] == "status" || isCapitalized(c[0])) &&
		(len(c) > 1 || !w.hasImplicitReceiver()):
		if c[0] == "fmt" && len(t.Parts) > 1 && t.Parts[0].Kind == term.Name && w.mentionsInput(t.Parts[0]) {
			return Value{Shape: Derived, HasInput: true} // Its caller words it, so the function is a maker of errors.
		}
		return Value{Shape: Failure, Wording: t.Wording()}
	case !onLocal && c.through(words.Random):
		return w.randomValue(t)
	case !onLocal && c.through(words.Clock):
		return w.clockValue(t)
	default:
		return w.build(t, c)
	}
	return Value{}
}

// build follows the calls that only make, wrap or look at a value.
func (w *walker) build(t *term.Term, c callee) Value {
	if t.Target.Kind == term.Member && !w.isQualifier(t.Target.Target) && !c.is(words.Quantity) &&
		c[0] != "toast" && (!c.through(words.Collect) || !isCapitalized(c[0]) && !slices.Contains(c, "Response")) {
		return w.method(t, c)
	}
	switch {
	case c.is(words.Overloaded) && w.isOwnCall(t, c):
		return w.work()
	case c.is(words.Wrap), len(c) == 1 && c[0] == "of":
		return w.result(t.Parts)
	case c.is(words.Convert):
		return w.convert(w.result(t.Parts))
	case c.is(words.Format):
		return with(Text, w.values(t.Parts)...)
	case c.is(words.Inspect):
		return inspect(c, w.values(t.Parts))
	case c.name() == "make":
		return Value{Shape: Blank, HasInput: with(Blank, w.values(t.Parts)...).HasInput}
	case c.is(words.Collect), isCapitalized(c[0]) && c.through(words.Collect):
		return w.chain(t)
	case w.language != syntax.Go && w.language != syntax.CSharp && isCapitalized(c.name()):
		return w.construct(strings.Join(c, "."), t.Parts)
	case w.language == syntax.Rust && len(c) == 2 && c.name() == "default":
		return Value{Shape: Blank}
	case isMaker(c):
		return w.made(t, c)
	}
	return w.harmlessCall(t, c)
}

// inspect gives what a look at values finds.
func inspect(c callee, values []Value) Value {
	if len(values) == 1 && (c.name() == "len" || c.name() == "size") {
		return sizeOf(values[0])
	}
	return operate("", values)
}

func (w *walker) convert(value Value) Value {
	if value.HasInput && value.Shape != Record {
		w.OnlyReads = true
		return with(max(Part, value.Shape), value)
	}
	return value
}

// chain gives what a builder, or a maker of collections or responses, is given.
func (w *walker) chain(t *term.Term) Value {
	arguments := w.arguments(t)
	if len(arguments) == 1 && arguments[0].Shape == Input {
		return remade(callee(t.Path()), arguments[0])
	}
	result := collection(arguments)
	if root := t.Path()[0]; strings.Contains(root, "Response") {
		result.Wording += strings.Join(t.Path()[1:], " ")
	}
	return result
}

// remade gives what a constructor makes of an input alone.
func remade(c callee, input Value) Value {
	made := with(Derived, input)
	made.IsCopy = c.is(words.Copy)
	return made
}

// isQualifier tells a package or a class from a value.
func (w *walker) isQualifier(t *term.Term) bool {
	path := t.Path()
	if _, isLocal := w.locals[path[0]]; isLocal || t.Kind != term.Name && t.Kind != term.Member {
		return false
	}
	return isCapitalized(t.Text) && t.Text != strings.ToUpper(t.Text) && w.language != syntax.Go ||
		text.OneOf(path[0], "fmt", "strings", "strconv", "json", "JSON", "serde_json", "math", "filepath", "re", "utf8")
}

func (w *walker) construct(class string, arguments []*term.Term) Value {
	c := callee{class}
	switch {
	case class == "Promise" && len(arguments) == 1 && arguments[0].Kind == term.Closure:
		return w.result(arguments[0].Parts)
	case isFailureName(class):
		return Value{Shape: Failure, Wording: class + term.Group(term.Record, arguments...).Wording()}
	case class == "Date" && len(arguments) == 0:
		return Value{Shape: Scalar, IsTimed: true}
	case c.is(words.Random):
		return Value{Shape: Scalar, IsRandom: true}
	}
	values := w.values(arguments)
	switch {
	case len(values) == 0 && !c.is(words.Collect): // Its constructor may do anything.
		return Value{Shape: Record}
	case len(values) == 1 && values[0].Shape == Input:
		return remade(c, values[0])
	case c.is(words.Wrap), c.is(words.Convert):
		return together(values)
	}
	return collection(values)
}

// arguments gives the arguments of every call along a chain.
func (w *walker) arguments(t *term.Term) []Value {
	return lists.FlatMap(callsAlong(t), func(call *term.Term) []Value { return w.values(call.Parts) })
}

// callsAlong gives the calls of a chain, the last first.
func callsAlong(t *term.Term) (calls []*term.Term) {
	for ; t != nil; t = t.Target {
		if t.Kind == term.Call {
			calls = append(calls, t)
		}
	}
	return calls
}

func (w *walker) method(t *term.Term, c callee) Value {
	holder := t.Target.Target
	if verb := words.Split(c.name()).First(); w.isBuiltHere(holder) &&
		text.OneOf(verb, "set", "put", "add", "push", "append", "insert") {
		w.fill(holder, w.values(t.Parts)...)
		return Value{}
	}
	if (c.name() == "forEach" || c.name() == "map") && len(t.Parts) == 1 && t.Parts[0].Kind == term.Closure && t.Parts[0].Target != nil {
		return w.iterate(t)
	}
	return w.ask(w.value(holder), t, c)
}

// ask follows a method of a value that is already known.
func (w *walker) ask(receiver Value, t *term.Term, c callee) Value {
	switch {
	case w.Works:
		return receiver
	case receiver.IsState && !c.is(words.Inspect):
		return w.harmlessCall(t, c, receiver)
	case c.name() == "slice" && (len(t.Parts) == 0 || !receiver.HasInput):
		return receiver
	case c.name() == "toString" && !receiver.IsRandom, c.name() == "json":
		return w.convert(receiver)
	case c.name() == "join" && !receiver.HasInput && receiver.Shape != Named && len(t.Parts) == 1:
		return w.convert(with(Scalar, append(w.values(t.Parts), receiver)...))
	case c.is(words.Wrap) && len(t.Parts) == 0:
		return receiver
	case c.is(words.Format) && receiver.Shape == Scalar:
		return with(Text, append(w.values(t.Parts), receiver)...)
	case c.is(words.Inspect), receiver.IsRandom, receiver.IsTimed:
		return inspect(c, append(w.values(t.Parts), receiver))
	case receiver.HasInput && len(t.Parts) == 0 && words.Accessor.Opens(words.Split(c.name())):
		return with(Part, receiver)
	case (receiver.Shape == Scalar || receiver.Shape == Text) && !receiver.HasInput:
		return w.convert(with(Scalar, append(w.values(t.Parts), receiver)...))
	}
	return w.harmlessCall(t, c, receiver)
}
