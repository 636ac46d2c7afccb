package csharp

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// constants gives the library's names for nothing in the words of other languages.
var constants = map[string]string{
	"Task.CompletedTask": "null", "ValueTask.CompletedTask": "null", "Unit.Value": "null", "string.Empty": `""`, "String.Empty": `""`,
	"decimal.Zero": "0", "0m": "0", "0M": "0", "0.0m": "0", "0f": "0", "0d": "0",
}

func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	switch {
	case node.IsA(syntax.Member, syntax.Number) && constants[node.Text] != "":
		return term.Leaf(term.Literal, constants[node.Text])
	case node.IsA(syntax.Null):
		return term.Leaf(term.Literal, "null")
	case node.Is("base"):
		return term.Leaf(term.Name, "super")
	case node.IsA(syntax.BuiltinType, syntax.GenericType):
		return term.Leaf(term.Name, cmp.Or(node.At(0), node).Text)
	case node.IsA(syntax.Member) && text.OneOf(node.Last().String(), "Now", "UtcNow", "Today"):
		return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "now")}
	case node.IsA(syntax.Declaration):
		if text.HasAnyPrefix(node.Text, "using ", "await using ") { // It is made for what its disposal does.
			return term.Group(term.Opaque)
		}
		return term.Group(term.Block, g.ReadAll(node.Children[min(1, len(node.Children)):]...)...)
	case node.IsA(syntax.Assignment) && (isPassedBack(node.Part(syntax.Target)) || strings.HasPrefix(node.Text, "_ = new ")):
		return term.Group(term.Opaque)
	case node.IsA(syntax.RawString) && strings.Contains(node.Text, "{{"): // Its spelling may have hidden the values in it.
		return term.Group(term.Opaque)
	case node.IsA(syntax.Yield) && node.Children == nil:
		return term.Group(term.Return, term.Group(term.Record))
	case node.Is("array_creation_expression", "implicit_array_creation_expression") && node.Child(syntax.Values) != nil:
		return g.Read(node.Child(syntax.Values))
	case node.IsA(syntax.Construction):
		parts := append(g.ReadAll(node.Part(syntax.Arguments).All()...), g.ReadAll(node.Child(syntax.Values).All()...)...)
		class, _, _ := strings.Cut(node.Part(syntax.Type).String(), "<")
		return &term.Term{Kind: term.Construct, Text: class, Parts: parts}
	case node.IsA(syntax.Call):
		return readCall(g, node)
	}
	return nil
}

func readCall(g *syntax.Grammar, call *syntax.Node) *term.Term {
	owner, name := call.Part(syntax.Owner), call.Part(syntax.Name).String()
	switch {
	case name == "nameof":
		return term.Leaf(term.Literal, `"name"`)
	case name == "GetResult", strings.HasSuffix(name, "Async"): // There is work to wait for, though the name may be a getter's.
		return term.Group(term.Opaque)
	case name == "ConfigureAwait":
		return g.Read(owner)
	case name == "Yield" && owner.String() == "Task":
		return term.Group(term.Block)
	case strings.HasPrefix(name, "Write") && text.OneOf(strings.TrimPrefix(owner.String(), "System."), "Console", "Console.Error", "Debug"):
		return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "println"), Parts: g.ReadAll(call.Part(syntax.Arguments).All()...)}
	}
	return nil
}

// isPassedBack reports whether a name is an out or ref parameter.
func isPassedBack(name *syntax.Node) bool {
	for _, parameter := range name.Enclosing(syntax.Routine).Part(syntax.Parameters).All() {
		if parameter.Part(syntax.Name).String() == name.Text && parameter.HasModifier("out", "ref") {
			return true
		}
	}
	return false
}
