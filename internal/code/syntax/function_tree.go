package syntax

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/text"
)

func treeFunctions(file *File) []*Function {
	var functions []*Function
	var visit func(parent *Node, inTest bool)
	visit = func(parent *Node, inTest bool) {
		// Attributes, and the decorators of methods, are the siblings before what they mark.
		var marks []*Node
		for _, node := range parent.All() {
			if node.Is("attribute_item", "decorator") {
				marks = append(marks, node)
				continue
			}
			if node.Is("inner_attribute_item") {
				inTest = inTest || marksTest(node)
			}
			isTest := inTest || file.Language == Rust && slices.ContainsFunc(marks, marksTest)
			if function := functionAt(node, marks); function != nil {
				function.InTest = isTest
				functions = append(functions, function)
			}
			marks = nil
			visit(node, isTest)
		}
	}
	visit(file.Root, false)
	return functions
}

// marksTest knows #[test], its kin from other crates, and #[cfg(test)].
func marksTest(attribute *Node) bool {
	name, arguments, _ := strings.Cut(markText(attribute), "(")
	if name == "cfg" {
		words := strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		return slices.Contains(words, "test") && !strings.Contains(arguments, "not(test")
	}
	return text.HasAnySuffix(name, "test", "test_case", "bench")
}

func markText(mark *Node) string {
	text := strings.TrimSpace(mark.Text)
	if strings.HasPrefix(text, "#") {
		return strings.TrimSuffix(strings.TrimLeft(text, "#!["), "]")
	}
	return strings.TrimPrefix(text, "@")
}

func functionAt(node *Node, marks []*Node) *Function {
	name, declaration := declared(node)
	if name == nil || node.Get("body") == nil {
		return nil
	}
	function := &Function{
		Name: strings.Trim(name.Text, `"'`), Line: name.Line, FirstLine: declaration.Line, EndLine: node.EndLine,
		Node: node, IsValue: declaration != node, Container: containerOf(declaration),
	}
	function.Owner = nameOfContainer(function.Container)
	for _, mark := range slices.Concat(marks, declaration.First("modifiers").All(), declaration.Children) {
		if mark.Is("attribute_item", "decorator", "annotation", "marker_annotation") {
			function.Decorators = append(function.Decorators, markText(mark))
			function.FirstLine = min(function.FirstLine, mark.Line)
		}
	}
	if node.Parent.Is("export_statement") {
		function.FirstLine = min(function.FirstLine, node.Parent.Line)
	}
	return function
}

// declared gives the name of a function and the node that declares it, or nil for any other node.
func declared(node *Node) (name, declaration *Node) {
	switch node.Kind {
	case "function_definition", "function_item", "function_declaration", "generator_function_declaration",
		"method_definition", "method_declaration", "constructor_declaration", "compact_constructor_declaration":
		return node.Get("name"), node
	case "arrow_function", "function", "function_expression", "generator_function", "lambda", "lambda_expression", "closure_expression":
		if name, declaration = bound(node); name != nil {
			return name, declaration
		}
		return node.Get("name"), node
	}
	return nil, nil
}

// bound gives the variable, property or field in which a value is put.
func bound(value *Node) (name, declaration *Node) {
	for value.Parent.Is("parenthesized_expression", "as_expression", "satisfies_expression") {
		value = value.Parent
	}
	declaration = value.Parent
	if value.Field != "value" && value.Field != "right" {
		return nil, nil
	}
	switch declaration.Kind {
	case "variable_declarator", "public_field_definition":
		name = declaration.Get("name")
	case "field_definition":
		name = declaration.Get("property")
	case "pair":
		name = declaration.Get("key")
	case "let_declaration":
		name = declaration.Get("pattern")
	case "assignment", "assignment_expression":
		name = declaration.Get("left")
	}
	if name.Is("member_expression", "attribute", "field_access") {
		name = name.At(len(name.Children) - 1)
	}
	if !name.Is("identifier", "property_identifier", "private_property_identifier", "string") {
		return nil, nil
	}
	return name, declaration
}

func containerOf(declaration *Node) *Node {
	node := declaration.Parent
	for node.Is("decorated_definition", "block", "class_body", "interface_body", "enum_body", "enum_body_declarations", "declaration_list") {
		node = node.Parent
	}
	if node.Is("class_definition", "class_declaration", "abstract_class_declaration", "class", "object", "impl_item", "trait_item",
		"interface_declaration", "enum_declaration", "enum_constant", "record_declaration", "object_creation_expression") {
		return node
	}
	return nil
}

func nameOfContainer(container *Node) string {
	name := container.Get("name")
	switch {
	case container.Is("impl_item", "object_creation_expression"):
		for name = container.Get("type"); name.Get("type") != nil; {
			name = name.Get("type")
		}
	case name == nil && container != nil:
		name, _ = bound(container)
	}
	bare, _, _ := strings.Cut(name.String(), "<")
	return bare
}
