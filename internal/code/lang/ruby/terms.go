package ruby

import (
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	switch {
	case node.IsA(syntax.Import), node.IsA(syntax.Binary) && node.Part(syntax.Operator).String() == "<<":
		return term.Group(term.Opaque)
	case node.Is("super"):
		return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "super")}
	case node.IsA(syntax.Throw):
		return term.Group(term.Throw, g.ReadAll(node.Children...)...)
	case node.IsA(syntax.Pair) && node.Part(syntax.Value) == nil: // The value is the variable of the key's name.
		return term.Leaf(term.Name, node.Part(syntax.Key).String())
	case node.IsA(syntax.Member) && node.Part(syntax.Owner) == nil:
		return g.Read(node.Last())
	case node.IsA(syntax.Call):
		return readCall(g, node)
	}
	return nil
}

func readCall(g *syntax.Grammar, call *syntax.Node) *term.Term {
	owner, name, arguments := call.Part(syntax.Owner), call.Part(syntax.Name).String(), call.Part(syntax.Arguments)
	switch {
	case owner == nil && text.OneOf(name, "puts", "p", "pp"):
		return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "println"), Parts: g.ReadAll(arguments.All()...)}
	case owner == nil && (name == "head" || name == "render" && text.OneOf(arguments.At(0).Part(syntax.Key).String(), "json", "plain")):
		return term.Group(term.Record, g.ReadAll(arguments.All()...)...)
	case name == "current" && owner.String() == "Time":
		return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "now")}
	case owner != nil && arguments == nil && call.Parent.IsA(syntax.Pair, syntax.Interpolation) && isAttributeOf(owner, name):
		return &term.Term{Kind: term.Member, Text: name, Target: g.Read(owner)}
	}
	return nil
}

// isAttributeOf reports whether a call may only read a variable's field, which Ruby writes as it does any other.
func isAttributeOf(owner *syntax.Node, name string) bool {
	return owner.Is("identifier") && !strings.ContainsAny(name, "!?") && !strings.HasPrefix(name, "to_")
}
