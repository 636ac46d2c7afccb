package kotlin

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

// refine finds the parts of a node by their places, since the grammar names few of them.
func refine(node *syntax.Node) {
	if !node.IsA(syntax.Unparsed) {
		refineDeclaration(node)
		refineStatement(node)
		refineExpression(node)
	}
}

func isType(node *syntax.Node) bool {
	return node.Is("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")
}

func refineDeclaration(node *syntax.Node) {
	switch node.Symbol {
	case "class_declaration", "object_declaration", "companion_object", "object_literal", "enum_entry":
		refineClass(node)
	case "function_declaration", "anonymous_function", "getter", "setter", "secondary_constructor", "anonymous_initializer":
		refineFunction(node)
	case "function_value_parameters":
		for _, part := range node.Children {
			if next := node.After(part); part.Is("parameter") && next != nil && !next.Is("parameter", "parameter_modifiers") {
				next.As(syntax.Value)
			} else if part.Is("parameter_modifiers") {
				part.Kind = syntax.Modifiers
			}
		}
	case "parameter", "class_parameter", "variable_declaration":
		node.Child(syntax.Identifier).As(syntax.Name)
		node.After(lists.Find(node.Children, isType).As(syntax.Type)).As(syntax.Value)
	case "property_declaration":
		refineProperty(node)
	case "annotation":
		node.Flatten("constructor_invocation")
		node.First("user_type").As(syntax.Name)
		node.Child(syntax.ArgumentList).As(syntax.Arguments)
	}
}

func refineClass(class *syntax.Node) {
	class.First("delegation_specifiers").As(syntax.Bases)
	class.Child(syntax.Members).As(syntax.Body)
	name := class.Part(syntax.Name)
	switch {
	case class.Is("object_literal"):
	case class.Is("enum_entry"):
		class.Child(syntax.Identifier).As(syntax.Name)
	case name == nil:
		class.NameAs("Companion")
	case class.HasModifier("abstract", "sealed"), strings.HasSuffix(strings.TrimSpace(class.Text[:name.Start-class.Start]), "interface"):
		class.Kind = syntax.Abstract
	}
}

func refineFunction(function *syntax.Node) {
	parameters := function.First("function_value_parameters").As(syntax.Parameters)
	if result := function.After(parameters); isType(result) {
		if result.As(syntax.Type); result.Text == "Unit" {
			result.Kind = syntax.VoidType
		}
	}
	function.First("block").As(syntax.Body)
	if body := function.First("function_body"); body != nil {
		function.Replace(func(part *syntax.Node) *syntax.Node {
			if part == body {
				return lists.Find(body.Children, func(inner *syntax.Node) bool { return !inner.IsA(syntax.Unparsed) }).As(syntax.Body)
			}
			return part
		})
	}
	if function.Is("secondary_constructor") {
		function.NameAs("constructor")
	} else if function.Is("anonymous_initializer") {
		function.NameAs("init")
	}
}

// refineProperty gives a property its Target and Value, and names its accessors after it.
func refineProperty(property *syntax.Node) {
	variable := property.First("variable_declaration", "multi_variable_declaration")
	if value := property.After(variable); !value.Is("getter", "setter", "type_constraints") {
		value.As(syntax.Value)
	}
	variable.As(syntax.Target)
	name := variable.Part(syntax.Name).As(syntax.Target)
	property.Flatten("variable_declaration")
	for _, accessor := range property.Children {
		if accessor.Is("getter", "setter") && accessor.Part(syntax.Body) != nil {
			accessor.NameAs(name.String())
			property.Kind = syntax.Members
		}
	}
}

func refineStatement(node *syntax.Node) {
	switch node.Symbol {
	case "block":
		node.MarkStatements()
	case "lambda_literal":
		parameters := node.First("lambda_parameters").As(syntax.Parameters)
		body := node.Span(syntax.Block, lists.Filter(node.Children, func(part *syntax.Node) bool { return part != parameters })...)
		body.MarkStatements()
		node.Adopt(parameters, body.As(syntax.Body))
	case "for_statement":
		variable := node.First("variable_declaration", "multi_variable_declaration").As(syntax.Target)
		node.After(node.After(variable).As(syntax.Value)).As(syntax.Body)
		variable.Part(syntax.Name).As(syntax.Target)
		node.Flatten("variable_declaration")
	case "try_expression":
		node.At(0).As(syntax.Body)
	case "when_entry":
		// Without a subject, each entry is a condition of its own.
		if first := node.Get("condition"); node.Parent.Is("when_expression") && node.Parent.First("when_subject") == nil {
			first.As(syntax.Condition)
		}
	case "assignment":
		if node.Part(syntax.Operator).String() != "=" {
			node.Kind = syntax.Update
		}
	}
}

func refineExpression(node *syntax.Node) {
	switch operator := node.Part(syntax.Operator).String(); node.Symbol {
	case "identifier":
		if node.Text == "null" {
			node.Kind = syntax.Null
		} else if node.Text == "true" || node.Text == "false" {
			node.Kind = syntax.Boolean
		}
	case "navigation_expression":
		node.At(0).As(syntax.Owner)
		node.Last().As(syntax.Name)
	case "unary_expression":
		if operator == "!!" {
			node.Kind = syntax.Wrapper
		} else if operator == "++" || operator == "--" {
			node.Kind = syntax.Increment
		}
	case "value_arguments":
		node.Replace(argumentOf)
	case "call_expression":
		refineCall(node)
	case "infix_expression":
		refineInfix(node)
	case "string_literal":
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
	if lambda != nil {
		call.AddArgument(lambda)
	}
}

// refineInfix reads `total shouldBe 3` as the call that it is.
func refineInfix(node *syntax.Node) {
	left, name, right := node.At(0), node.At(1), node.At(2)
	switch {
	case len(node.Children) != 3:
		node.Kind = syntax.Other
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

var leadingName = lazy.Regexp(`^[\pL_][\pL\d_]*`)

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
