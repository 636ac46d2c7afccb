package knockout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Untyped finds constants for a function that declares no type, from what it returns.
type Untyped struct {
	// Boolean holds the language's two. Unknown holds the constants for a value of any type, of which one is true and one false.
	Boolean, Unknown []string
	// Calls lists, under a constant, the built-in functions and methods that give its type.
	Calls map[string]string
	// TuplesAreLists says that several results are written in square brackets.
	TuplesAreLists bool
}

// Numbers are the constants for a number.
var Numbers = []string{"0", OddNumber}

// Constants gives one empty constant for a function that returns no value.
func (u Untyped) Constants(function *syntax.Node) []string {
	if Returned(function) == nil {
		return []string{""}
	}
	return u.orUnknown(u.ofResult(function, 0))
}

func (u Untyped) orUnknown(constants []string) []string {
	if constants == nil {
		return u.Unknown
	}
	return constants
}

func (u Untyped) ofResult(function *syntax.Node, depth int) []string {
	for _, value := range slices.Backward(Returned(function)) {
		if constants := u.of(function, value, depth); constants != nil {
			return constants
		}
	}
	return nil
}

// Returned gives the values, other than null, that a function itself returns.
func Returned(function *syntax.Node) (values []*syntax.Node) {
	if body := function.Part(syntax.Body); !body.IsA(syntax.Block) {
		return []*syntax.Node{body}
	}
	Own(function, func(node *syntax.Node) {
		if value := node.At(0); node.IsA(syntax.Return) && value != nil && !value.IsA(syntax.Null) {
			values = append(values, value)
		}
	})
	return append(values, lastValues(function.Part(syntax.Body, syntax.Result))...)
}

// lastValues gives what a statement is worth where it ends a body, as in Ruby.
func lastValues(last *syntax.Node) []*syntax.Node {
	switch {
	case last == nil, last.IsA(syntax.Return, syntax.Throw, syntax.Null):
		return nil
	case last.IsA(syntax.Statement, syntax.Block, syntax.Else):
		return lastValues(last.Last())
	case last.IsA(syntax.Try):
		return lastValues(last.Part(syntax.Body))
	case last.IsA(syntax.If):
		return lists.FlatMap(last.Children[min(1, len(last.Children)):], lastValues)
	}
	return []*syntax.Node{last}
}

// Own visits the nodes of a function's body, apart from those of the functions inside it.
func Own(function *syntax.Node, visit func(*syntax.Node)) {
	function.Part(syntax.Body).Walk(func(node *syntax.Node) bool {
		visit(node)
		return !node.IsA(syntax.Routine, syntax.Closure, syntax.Arrow, syntax.Lambda, syntax.Class)
	})
}

// Yields reports whether a function is a generator.
func Yields(function *syntax.Node) (yields bool) {
	Own(function, func(node *syntax.Node) { yields = yields || node.IsA(syntax.Yield) })
	return yields
}

// of gives the constants of an expression's type, or nil if that is not known.
func (u Untyped) of(function, value *syntax.Node, depth int) []string {
	const deepest = 8
	if value == nil || value.Text == "" || depth > deepest {
		return nil
	}
	switch value.Kind {
	case syntax.Boolean:
		return u.Boolean
	case syntax.Number:
		return Numbers
	case syntax.String, syntax.Strings, syntax.Template:
		return []string{OddText}
	case syntax.Wrapper, syntax.Await:
		return u.of(function, value.At(0), depth+1)
	case syntax.Identifier:
		return u.of(function, firstValue(function, value.Text), depth+1)
	case syntax.Binary, syntax.Operation:
		return u.ofOperation(function, value, depth)
	case syntax.Tuple, syntax.Values:
		return u.ofTuple(function, value, depth)
	case syntax.Call, syntax.Construction:
		if helper := declaredInFile(value); helper != nil {
			return u.ofResult(helper, depth+1)
		}
		return u.ofCall(cmp.Or(value.Part(syntax.Callee), value.Part(syntax.Name)).String())
	case syntax.Dictionary, syntax.Object:
		return []string{u.ofRecord(function, value, depth)}
	}
	// A literal or a comprehension.
	if brackets := value.Text[:1] + value.Text[len(value.Text)-1:]; (brackets == "[]" || brackets == "{}") && !value.IsA(syntax.Index) {
		return []string{brackets}
	}
	return nil
}

func (u Untyped) ofCall(callee string) []string {
	name := callee[strings.LastIndex(callee, ".")+1:]
	for constant, names := range u.Calls {
		switch {
		case !slices.Contains(strings.Fields(names), name):
		case constant == Numbers[0]:
			return Numbers
		case constant == u.Boolean[0]:
			return u.Boolean
		default:
			return []string{constant}
		}
	}
	return nil
}

func (u Untyped) ofTuple(function, tuple *syntax.Node, depth int) []string {
	var parts [][]string
	for _, part := range tuple.All() {
		parts = append(parts, u.orUnknown(u.of(function, part, depth+1)))
	}
	if u.TuplesAreLists {
		return Wrap("[", Together(parts), "]")
	}
	return Wrap("(", Together(parts), ")")
}

func (u Untyped) ofOperation(function, operation *syntax.Node, depth int) []string {
	operator := operation.Part(syntax.Operator).String() + operation.Part(syntax.Keyword).String()
	if operator == "!" || strings.HasPrefix(operation.Text, "not ") || operation.Part(syntax.Keyword) != nil ||
		text.OneOf(operator, "==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "instanceof") {
		return u.Boolean
	}
	for _, operand := range operation.All() {
		if operand.Role == syntax.Condition || operator == "" && operand == operation.At(1) && len(operation.All()) == 3 {
			continue // It chooses between the others.
		}
		if constants := u.of(function, operand, depth+1); constants != nil {
			return constants
		}
	}
	if text.OneOf(operator, "-", "*", "/", "//", "%", "**") {
		return Numbers
	}
	return nil
}

// firstValue gives what a function first puts in a variable.
func firstValue(function *syntax.Node, name string) (value *syntax.Node) {
	Own(function, func(node *syntax.Node) {
		if value == nil && node.IsA(syntax.Variable, syntax.Binding) && node.Part(syntax.Target).String() == name {
			value = node.Part(syntax.Value)
		}
	})
	return value
}
