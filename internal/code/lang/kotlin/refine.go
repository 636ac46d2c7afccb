package kotlin

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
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
		if node.Text = strings.TrimSpace(node.Text); !strings.HasPrefix(node.Text, "@") { // It is a respelled modifier.
			node.Kind, node.Children = syntax.Other, nil
		}
		node.Flatten("constructor_invocation")
		node.First("user_type").As(syntax.Name)
		if arguments := node.Child(syntax.ArgumentList).As(syntax.Arguments); arguments != nil {
			arguments.Text = strings.TrimSpace(arguments.Text)
		}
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
