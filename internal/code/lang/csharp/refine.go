package csharp

import (
	"cmp"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
)

func refine(node *syntax.Node) {
	if node.Broken && node.IsA(syntax.Unparsed) {
		return
	}
	node.GatherModifiers("modifier", "attribute_list")
	refineDeclaration(node)
	refineExpression(node)
}

func refineDeclaration(node *syntax.Node) {
	if arrow := node.First("arrow_expression_clause"); arrow != nil {
		arrow.At(0).As(syntax.Body)
		node.Flatten("arrow_expression_clause")
	}
	switch node.Symbol {
	case "class_declaration", "struct_declaration", "record_declaration", "interface_declaration":
		node.First("base_list").As(syntax.Bases)
		if node.HasModifier("abstract") {
			node.Kind = syntax.Abstract
		}
	case "property_declaration", "indexer_declaration", "event_declaration":
		refineProperty(node)
	case "operator_declaration", "conversion_operator_declaration":
		node.NameAs("operator " + cmp.Or(node.Part(syntax.Operator), node.Part(syntax.Type)).String())
	case "variable_declarator", "parameter":
		if value := node.Last(); value != nil && value.Role == syntax.NoRole && len(node.Children) > 1 {
			value.As(syntax.Value)
		}
	case "local_declaration_statement", "field_declaration":
		node.Flatten("variable_declaration")
	case "lock_statement", "anonymous_method_expression":
		node.Last().As(syntax.Body)
		node.First("parameter_list").As(syntax.Parameters)
	case "lambda_expression":
		node.First("implicit_parameter").As(syntax.OnlyParameter)
	case "predefined_type":
		if node.Text == "void" {
			node.Kind = syntax.VoidType
		}
	}
}

// refineProperty makes a function of each accessor that has a body, under the property's name.
func refineProperty(node *syntax.Node) {
	name, accessors := cmp.Or(node.Part(syntax.Name).String(), "this[]"), node.Get("accessors")
	switch {
	case node.Part(syntax.Body) != nil:
		if node.Kind = syntax.Routine; node.Part(syntax.Name) == nil {
			node.NameAs(name)
		}
	case strings.ContainsAny(strings.Trim(accessors.String(), "{}"), "{>"):
		node.Kind = syntax.Members
		accessors.Walk(func(accessor *syntax.Node) bool {
			if accessor.Is("accessor_declaration") {
				accessor.Field = accessor.Part(syntax.Name).String() // It keeps get apart from set.
				accessor.NameAs(name)
			}
			return !accessor.Is("accessor_declaration")
		})
	default:
		node.Kind = syntax.Field
		node.Part(syntax.Name).As(syntax.Target)
	}
}

func refineExpression(node *syntax.Node) {
	switch node.Symbol {
	case "argument_list", "attribute_argument_list", "bracketed_argument_list", "tuple_expression", "element_binding_expression":
		node.Replace(argumentOf)
	case "attribute":
		node.Child(syntax.ArgumentList).As(syntax.Arguments)
	case "conditional_access_expression":
		if node.Flatten("member_binding_expression"); node.Part(syntax.Name) == nil {
			node.Kind = syntax.Index
		}
	case "element_access_expression":
		node.Flatten("bracketed_argument_list")
	case "invocation_expression":
		refineCall(node)
	case "implicit_object_creation_expression":
		node.Child(syntax.ArgumentList).As(syntax.Arguments)
	case "anonymous_object_creation_expression":
		pairUp(node)
	case "interpolation":
		node.Adopt(lists.Filter(node.Children, func(part *syntax.Node) bool { return !part.IsA(syntax.Nothing) })...)
	case "interpolated_string_expression":
		node.Flatten("interpolation_start", "interpolation_quote")
	case "integer_literal":
		if strings.HasPrefix(node.Text, "[") {
			node.Kind = syntax.List
		}
	case "assignment_expression":
		refineAssignment(node)
	case "prefix_unary_expression", "postfix_unary_expression":
		if text.HasAnyPrefix(node.Text, "++", "--") || text.HasAnySuffix(node.Text, "++", "--") {
			node.Kind = syntax.Increment
		} else if node.Is("postfix_unary_expression") {
			node.Kind = syntax.Wrapper
		}
	}
}

// argumentOf gives an argument's value, or a NamedArgument.
func argumentOf(argument *syntax.Node) *syntax.Node {
	switch {
	case !argument.Is("argument", "attribute_argument") || argument.Broken || text.HasAnyPrefix(argument.Text, "out ", "ref "):
		return argument
	case len(argument.Children) == 1:
		return argument.At(0)
	}
	argument.Kind = syntax.NamedArgument
	argument.At(0).As(syntax.Key)
	argument.Last().As(syntax.Value)
	return argument
}

func refineAssignment(node *syntax.Node) {
	switch {
	case node.Parent.Is("attribute_argument"):
		node.Kind = syntax.NamedArgument
		node.Part(syntax.Target).As(syntax.Key)
	case node.Parent.Is("initializer_expression"):
		node.Kind = syntax.Pair
		node.Part(syntax.Target).As(syntax.Key)
	case node.Part(syntax.Operator).String() != "=":
		node.Kind = syntax.Update
	}
}

// refineCall gives a call an Owner and a Name, where it has them.
func refineCall(call *syntax.Node) {
	var owner, types *syntax.Node
	name := call.Part(syntax.Callee)
	if name.IsA(syntax.Member) {
		owner, name = name.Part(syntax.Owner), name.Part(syntax.Name)
	}
	if name.IsA(syntax.GenericType) {
		name, types = name.At(0), name.Child(syntax.TypeArguments)
	}
	if name.IsA(syntax.Identifier) && !call.Broken {
		call.Adopt(owner, name.As(syntax.Name), types, call.Part(syntax.Arguments))
	}
}

// pairUp joins the names in new { Id = 1 } to their values.
func pairUp(object *syntax.Node) {
	var entries []*syntax.Node
	for i := 0; i < len(object.Children); i++ {
		entry, next := object.At(i), object.At(i+1)
		if next != nil && strings.TrimSpace(object.Text[entry.End()-object.Start:next.Start-object.Start]) == "=" {
			entry, i = object.Span(syntax.Pair, entry.As(syntax.Key), next.As(syntax.Value)), i+1
		}
		entries = append(entries, entry)
	}
	object.Adopt(entries...)
}
