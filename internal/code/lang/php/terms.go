package php

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
)

// names gives PHP's words as other languages have them.
var names = map[string]string{"$this": "this", "parent": "super", "static": "self"}

func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	switch name := strings.TrimPrefix(node.Part(syntax.Name).String(), `\`); {
	case node.IsA(syntax.Reserved) && names[node.Text] != "":
		return term.Leaf(term.Name, names[node.Text])
	case node.IsA(syntax.Boolean, syntax.Null):
		return term.Leaf(term.Literal, strings.ToLower(node.Text))
	case node.Is("qualified_name"):
		return term.Leaf(term.Name, node.Text[strings.LastIndex(node.Text, `\`)+1:])
	case node.Is("echo_statement", "print_intrinsic"):
		return printing(g, node.Children)
	case node.Is("function_call_expression") && text.OneOf(name, "error_log", "var_dump", "print_r", "logger"):
		return printing(g, node.Part(syntax.Arguments).All())
	case node.Is("function_call_expression") && text.OneOf(name, "time", "date", "microtime") && node.Part(syntax.Arguments).At(1) == nil:
		return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "now")}
	case node.IsA(syntax.Call) && text.OneOf(name, "json", "noContent") && node.Part(syntax.Owner).String() == "response()":
		return term.Group(term.Record, g.ReadAll(node.Part(syntax.Arguments).All()...)...)
	case node.IsA(syntax.Binary) && node.Part(syntax.Operator).String() == ".":
		return &term.Term{Kind: term.Operation, Text: "+", Parts: g.ReadAll(node.Part(syntax.Target), node.Part(syntax.Value))}
	case node.IsA(syntax.Pair) && !node.Part(syntax.Key).IsA(syntax.String, syntax.Number):
		return term.Group(term.Record, g.ReadAll(node.Children...)...)
	case node.IsA(syntax.Binding, syntax.Assignment) && isReference(node.Part(syntax.Target)),
		node.IsA(syntax.Discard) && !node.At(0).Is("variable_name"):
		return term.Group(term.Opaque)
	}
	return nil
}

func printing(g *syntax.Grammar, values []*syntax.Node) *term.Term {
	return &term.Term{Kind: term.Call, Target: term.Leaf(term.Name, "println"), Parts: g.ReadAll(values...)}
}

// isReference reports whether a variable is a parameter through which the caller gets a value.
func isReference(variable *syntax.Node) bool {
	return slices.ContainsFunc(variable.Enclosing(syntax.Routine, syntax.Closure).Part(syntax.Parameters).All(), func(p *syntax.Node) bool {
		return p.First("reference_modifier") != nil && p.Part(syntax.Name).String() == variable.Text
	})
}
