package kotlin

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

func refineExpression(node *syntax.Node) {
	switch operator := node.Part(syntax.Operator).String(); node.Symbol {
	case "identifier":
		if bare, _, hasTypes := strings.Cut(node.Text, "<"); hasTypes && node.Text[0] != '`' {
			node.Text = bare
		} else if node.Text == "null" {
			node.Kind = syntax.Null
		} else if node.Text == "true" || node.Text == "false" {
			node.Kind = syntax.Boolean
		}
	case "navigation_expression":
		node.At(0).As(syntax.Owner)
		node.Last().As(syntax.Name)
	case "unary_expression":
		switch operator {
		case "!!":
			node.Kind = syntax.Wrapper
		case "++", "--":
			node.Kind = syntax.Increment
		}
	case "value_arguments":
		node.Replace(argumentOf)
	case "call_expression":
		refineCall(node)
	case "infix_expression":
		refineInfix(node)
	case "string_literal", "multiline_string_literal":
		findNames(node)
	}
}

func argumentOf(argument *syntax.Node) *syntax.Node {
	if argument.Broken || len(argument.Children) == 0 {
		return argument
	}
	if len(argument.Children) == 1 {
		return argument.At(0)
	}
	argument.Kind = syntax.NamedArgument
	argument.At(0).As(syntax.Key)
	argument.Last().As(syntax.Value)
	return argument
}

// refineCall gives a call an Owner and a Name where it has them, and makes a lambda that follows it its last argument.
func refineCall(call *syntax.Node) {
	callee, lambda := call.At(0), call.First("annotated_lambda").Last()
	if callee == nil {
		return
	}
	rest := lists.Filter(call.Children[1:], func(part *syntax.Node) bool { return !part.Is("annotated_lambda") })
	call.Child(syntax.ArgumentList).As(syntax.Arguments)
	switch {
	case callee.Is("call_expression") && lambda != nil && rest == nil, callee.IsA(syntax.Member):
		call.Adopt(slices.Concat(callee.Children, rest)...)
	case callee.IsA(syntax.Identifier):
		call.Adopt(append([]*syntax.Node{callee.As(syntax.Name)}, rest...)...)
	default:
		call.Adopt(append([]*syntax.Node{callee.As(syntax.Callee)}, rest...)...)
	}
	restoreTypes(call)
	if lambda != nil {
		call.AddArgument(lambda)
	}
}

// restoreTypes gives a call the type arguments that its spelling hid from the parser.
func restoreTypes(call *syntax.Node) {
	name := call.Part(syntax.Name)
	if name == nil || call.Child(syntax.TypeArguments) != nil {
		return
	}
	if written := leadingTypes().FindString(call.Text[min(name.End()-call.Start, len(call.Text)):]); written != "" {
		types := &syntax.Node{Kind: syntax.TypeArguments, Text: written, Start: name.End(), Line: name.Line, EndLine: name.Line}
		types.Adopt(&syntax.Node{
			Kind: syntax.TypeName, Text: written[1 : len(written)-1], Start: types.Start + 1, Line: name.Line, EndLine: name.Line,
		})
		call.Adopt(slices.Insert(call.Children, slices.Index(call.Children, name)+1, types)...)
	}
}

// refineInfix reads `total shouldBe 3` as the call that it is.
func refineInfix(node *syntax.Node) {
	left, name, right := node.At(0), node.At(1), node.At(2)
	switch {
	case len(node.Children) != 3:
		node.Kind = syntax.Other
	case slices.ContainsFunc(node.Children, func(part *syntax.Node) bool {
		return text.OneOf(part.Text, "class", "fun", "interface", "object")
	}):
		// A declaration was misread.
		node.Kind = syntax.Unparsed
	case name.Text == "to":
		node.Kind = syntax.Pair
		node.Adopt(left.As(syntax.Key), right.As(syntax.Value))
	case text.OneOf(name.Text, "until", "downTo", "step", "and", "or", "xor", "shl", "shr", "ushr"):
		node.Kind = syntax.Operation
		name.As(syntax.Operator)
	default:
		node.Adopt(left.As(syntax.Owner), name.As(syntax.Name), node.Span(syntax.ArgumentList, right).As(syntax.Arguments))
	}
}

var (
	leadingName  = lazy.Regexp(`^[\pL_][\pL\d_]*`)
	leadingTypes = lazy.Regexp(`^<[^({]*>`)
)

// findNames makes an Interpolation of each $name, which the grammar leaves as text.
func findNames(literal *syntax.Node) {
	var parts []*syntax.Node
	for i, part := range literal.Children {
		name := leadingName().FindString(part.Text)
		if i > 0 && literal.At(i-1).Text == "$" && part.IsA(syntax.StringPart) && name != "" {
			variable := &syntax.Node{Kind: syntax.Identifier, Text: name, Start: part.Start, Line: part.Line, EndLine: part.Line}
			parts[len(parts)-1] = literal.Span(syntax.Interpolation, variable)
			part.Text, part.Start = part.Text[len(name):], part.Start+len(name)
		}
		parts = append(parts, part)
	}
	literal.Adopt(parts...)
}
