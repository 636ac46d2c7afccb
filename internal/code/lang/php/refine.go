package php

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

func refine(node *syntax.Node) {
	if node.IsA(syntax.Unparsed) {
		return
	}
	node.GatherModifiers("attribute_list", "visibility_modifier", "static_modifier",
		"abstract_modifier", "final_modifier", "readonly_modifier")
	refineDeclaration(node)
	refineExpression(node)
}

func refineDeclaration(node *syntax.Node) {
	switch node.Symbol {
	case "base_clause", "class_interface_clause":
		node.Role = syntax.Bases
	case "class_declaration":
		if node.HasModifier("abstract") {
			node.Kind = syntax.Abstract
		}
		// The traits that it uses are among its bases.
		for _, member := range node.Part(syntax.Body).All() {
			if member.Is("use_declaration") {
				node.Children = append(node.Children, node.Span(syntax.Other, member.Children...).As(syntax.Bases))
				member.Children = nil
			}
		}
	case "method_declaration":
		if strings.EqualFold(node.Part(syntax.Name).String(), "__construct") {
			node.Kind = syntax.Constructor
		}
	case "property_declaration":
		for _, hook := range node.First("property_hook_list").All() {
			hook.Field = hook.First("name").String() // It keeps get apart from set.
			hook.NameAs(strings.TrimPrefix(node.Child(syntax.Field).Part(syntax.Target).String(), "$"))
		}
	case "const_element":
		node.At(0).As(syntax.Target)
		node.At(1).As(syntax.Value)
	case "attribute":
		node.At(0).As(syntax.Name)
	case "primitive_type":
		if node.Text == "void" {
			node.Kind = syntax.VoidType
		}
	case "if_statement", "else_if_clause", "else_clause", "conditional_expression", "catch_clause", "finally_clause":
		node.Part(syntax.Body).As(syntax.NoRole)
	case "foreach_statement":
		node.At(0).As(syntax.Value)
		node.At(1).As(syntax.Target)
	}
}

func refineExpression(node *syntax.Node) {
	switch node.Symbol {
	case "variable_name", "qualified_name":
		if node.Children = nil; node.Text == "$this" {
			node.Kind = syntax.Reserved
		}
	case "assignment_expression":
		if node.Part(syntax.Target).Is("variable_name") {
			node.Kind = syntax.Binding
		}
	case "arguments", "array_creation_expression", "yield_expression":
		if node.Replace(entryOf); node.IsA(syntax.List) && node.Child(syntax.Pair) != nil {
			node.Kind = syntax.Dictionary
		}
	case "function_call_expression":
		if callee := node.Part(syntax.Callee); callee.Is("name", "qualified_name") {
			callee.Role = syntax.Name
		}
	case "object_creation_expression":
		node.Flatten("anonymous_class")
		node.First("name", "qualified_name", "variable_name").As(syntax.Type)
		node.Child(syntax.ArgumentList).As(syntax.Arguments)
	case "class_constant_access_expression":
		node.At(0).As(syntax.Owner)
		node.Last().As(syntax.Name)
	case "encapsed_string":
		node.Replace(func(part *syntax.Node) *syntax.Node {
			if part.IsA(syntax.StringPart, syntax.Escape) {
				return part
			}
			return node.Span(syntax.Interpolation, part)
		})
	}
}

// entryOf gives the value of an argument or an array's element, or a pair if it has a key.
func entryOf(entry *syntax.Node) *syntax.Node {
	switch {
	case !entry.Is("argument", "array_element_initializer") || entry.Broken || entry.Children == nil:
		return entry
	case len(entry.Children) == 1:
		return entry.At(0)
	case entry.Is("argument"):
		entry.Kind = syntax.NamedArgument
	default:
		entry.Kind = syntax.Pair
	}
	entry.At(0).As(syntax.Key)
	entry.Last().As(syntax.Value)
	return entry
}
