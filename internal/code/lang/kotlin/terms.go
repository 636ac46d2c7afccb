package kotlin

import (
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	switch {
	case node.IsA(syntax.Identifier) && node.Text == "Unit":
		return term.Leaf(term.Literal, "null")
	case node.IsA(syntax.Pair): // Unlike a field's name, the key may be worked out.
		if key := node.Part(syntax.Key); !key.IsA(syntax.String, syntax.Number) {
			return term.Group(term.Record, g.ReadAll(node.Children...)...)
		}
	case node.IsA(syntax.Return):
		if label := node.Part(syntax.Keyword); label != nil {
			return term.Group(term.Return, g.ReadAll(node.After(label))...)
		}
	case node.IsA(syntax.Call) && text.HasAnyPrefix(node.Text, "call.respond(",
		"call.respondText(") && node.Part(syntax.Owner).String() == "call":
		return term.Group(term.Return, term.Group(term.Record, g.ReadAll(node.Part(syntax.Arguments).All()...)...)) // Ktor's answer.
	case node.IsA(syntax.Call) && node.Part(syntax.Owner) == nil:
		return readBuiltIn(g, node.Part(syntax.Name).String(), node.Part(syntax.Arguments))
	}
	return nil
}

// readBuiltIn reads the functions of the standard library that other languages have keywords for.
func readBuiltIn(g *syntax.Grammar, name string, arguments *syntax.Node) *term.Term {
	switch {
	case name == "error":
		return term.Group(term.Throw, g.ReadAll(arguments.All()...)...)
	case text.OneOf(name, "require", "check", "requireNotNull", "checkNotNull") && arguments.At(0).IsA(syntax.Binary, syntax.Call):
		return &term.Term{Kind: term.Branch, Target: g.Read(arguments.At(0)), Parts: []*term.Term{term.Group(term.Throw)}}
	case text.OneOf(name, "run", "withContext", "coroutineScope", "runBlocking") && arguments.Last().IsA(syntax.Arrow):
		return g.Read(arguments.Last().Part(syntax.Body))
	}
	return nil
}
