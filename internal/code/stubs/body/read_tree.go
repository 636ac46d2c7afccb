package body

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// readTree reads Python, JavaScript, TypeScript, Rust and Java, whose grammars
// are alike enough, and whose kinds of node clash nowhere.
func readTree(language syntax.Language, function *syntax.Node) source {
	r := treeReader{language}
	body := function.Get("body")
	statements := []*syntax.Node{body}
	if body.Is("block", "statement_block", "constructor_body") {
		statements = body.Children
	}
	if Docstring(function) != nil {
		statements = statements[1:]
	}
	return source{
		parameters: treeParameters(function),
		count:      len(statements),
		text:       func(i int) string { return statements[i].Text },
		statement: func(i int) *term {
			if only := statements[0].At(0); len(statements) == 1 && only.Is("yield", "yield_expression") && !only.At(0).Is("identifier") {
				return group(give, r.all(only.Children...)...)
			}
			if statements[i] == body || i == len(statements)-1 && r.isTail(statements[i]) {
				return group(give, r.read(statements[i]))
			}
			return r.read(statements[i])
		},
	}
}

// Docstring gives the docstring of a Python function or class, or nil.
func Docstring(definition *syntax.Node) *syntax.Node {
	first := definition.Get("body").At(0)
	if definition.Is("function_definition", "class_definition") && first.Is("expression_statement") && first.At(0).Is("string") {
		return first
	}
	return nil
}

func treeParameters(function *syntax.Node) []parameter {
	declared := function.Get("parameters").All()
	if only := function.Get("parameter"); only != nil {
		declared = []*syntax.Node{only}
	}
	var parameters []parameter
	for _, node := range declared {
		node.Walk(func(part *syntax.Node) bool {
			if part.Is("identifier", "shorthand_property_identifier_pattern") && part.Field != "type" {
				parameters = append(parameters, parameter{part.Text, node.Get("type").String()})
			}
			isDefault := part.Field == "right" || part.Field == "value" && part.Parent == node
			return !isDefault && part.Field != "type" && !part.Is("decorator", "modifiers")
		})
	}
	return parameters
}

type treeReader struct{ language syntax.Language }

// isTail reports whether a Rust block's last statement is its value.
func (r treeReader) isTail(node *syntax.Node) bool {
	return r.language == syntax.Rust && !strings.HasSuffix(node.Text, ";") && !strings.HasSuffix(node.Kind, "_item")
}

func (r treeReader) all(nodes ...*syntax.Node) []*term {
	return each(slices.DeleteFunc(slices.Clone(nodes), func(node *syntax.Node) bool { return node == nil }), r.read)
}

func (r treeReader) read(node *syntax.Node) *term {
	if node == nil || node.Field == "kind" { // The keyword of a declaration.
		return group(block)
	}
	switch node.Kind {
	case "pass_statement", "empty_statement", "import_statement", "import_from_statement", "use_declaration", "ellipsis", "attribute_item":
		return group(block)
	case "block", "statement_block", "expression_statement", "else_clause", "lexical_declaration", "variable_declaration":
		return group(block, r.all(node.Children...)...)
	case "local_variable_declaration":
		return r.read(node.Get("declarator"))
	case "try_statement": // Handlers run only if the body does something that can fail.
		return group(block, r.all(node.Get("body"), node.First("else_clause"), node.First("finally_clause"))...)
	case "return_statement", "return_expression":
		return group(give, r.all(node.Children...)...)
	case "raise_statement", "throw_statement":
		return group(throw, r.all(node.At(0))...)
	case "if_statement", "if_expression", "elif_clause":
		return &term{kind: branch, target: r.read(node.Get("condition")), parts: r.all(node.Children[1:]...)}
	case "for_statement", "for_in_statement", "enhanced_for_statement", "for_expression":
		item := cmp.Or(node.Get("left"), node.Get("name"), node.Get("pattern"))
		if items := cmp.Or(node.Get("right"), node.Get("value")); item != nil && items != nil {
			return &term{kind: loop, target: r.read(item), parts: r.all(items, node.Get("body"), node.Get("alternative"))}
		}
		if start := cmp.Or(node.Get("init"), node.Get("initializer")); start.Is("local_variable_declaration", "lexical_declaration") {
			return r.counting(start.First("variable_declarator").Get("name"), node)
		}
	case "with_statement", "synchronized_statement": // To hold a lock is no work in itself.
		if node.Is("synchronized_statement") || strings.HasSuffix(node.At(0).String(), "lock") {
			return r.read(node.Get("body"))
		}
	case "assert_statement":
		return &term{kind: branch, target: r.read(node.At(0)), parts: []*term{group(throw)}}
	case "update_expression":
		return &term{kind: assign, text: counts, target: r.read(node.At(0))}
	case "augmented_assignment", "augmented_assignment_expression", "compound_assignment_expr":
		if node.Get("right").String() == "1" {
			return &term{kind: assign, text: counts, target: r.read(node.Get("left"))}
		}
	case "variable_declarator":
		return r.assignment(declares, node.Get("name"), node.Get("value"))
	case "let_declaration":
		return r.assignment(declares, node.Get("pattern"), node.Get("value"))
	case "assignment":
		return r.assignment(declares, node.Get("left"), node.Get("right"))
	case "assignment_expression":
		return r.assignment(cmp.Or(node.Get("operator").String(), "="), node.Get("left"), node.Get("right"))
	case "delete_statement": // Python's way to mark a parameter as unused.
		return &term{kind: assign, target: r.read(node.At(0))}
	}
	return r.expression(node)
}

// counting reads a loop with a counter, whose condition may itself be the work.
func (r treeReader) counting(counter, node *syntax.Node) *term {
	step := cmp.Or(node.Get("update"), node.Get("increment"))
	if !step.Is("update_expression") {
		return group(opaque)
	}
	repeated := &term{kind: loop, target: r.read(counter), parts: []*term{{kind: literal, text: "1"}, r.read(node.Get("body"))}}
	return group(block, r.assignment(declares, counter, nil), r.read(node.Get("condition")), repeated)
}

func (r treeReader) assignment(operator string, target, value *syntax.Node) *term {
	return &term{kind: assign, text: operator, target: r.read(target), parts: r.all(value)}
}

func (r treeReader) expression(node *syntax.Node) *term {
	switch node.Kind {
	case "identifier", "this", "self", "super", "_", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "type_identifier":
		if node.Text == "None" {
			return &term{kind: literal, text: node.Text}
		}
		return &term{kind: name, text: node.Text}
	case "string", "template_string", "concatenated_string":
		return r.text(node)
	case "number", "integer", "float", "true", "false", "none", "null", "undefined", "unit_expression":
		return &term{kind: literal, text: node.Text}
	case "await", "await_expression":
		if node.At(0).Is("identifier") { // It waits for work that was started elsewhere.
			return group(opaque)
		}
		return r.read(node.At(0))
	case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression",
		"try_expression", "spread_element", "dictionary_splat", "list_splat", "shorthand_field_initializer", "base_field_initializer", "generic_function", "type_cast_expression", "dimensions_expr":
		return r.read(node.At(0))
	case "pair", "keyword_argument", "field_initializer", "reference_expression", "cast_expression":
		return r.read(node.Get("value"))
	case "attribute", "member_expression", "field_access", "field_expression", "scoped_identifier":
		return &term{kind: member, text: node.At(len(node.Children) - 1).Text, target: r.read(node.At(0))}
	case "object", "array", "dictionary", "list", "tuple", "set", "expression_list", "array_expression", "tuple_expression", "array_initializer", "object_pattern", "pattern_list":
		if isCopy(node) {
			return r.read(node.At(0))
		}
		return group(record, r.all(node.Children...)...)
	case "struct_expression":
		return &term{kind: record, text: node.Get("name").String(), parts: r.all(node.Get("body").All()...)}
	case "array_creation_expression":
		return group(record, r.all(node.Get("dimensions"), node.Get("value"))...)
	case "list_comprehension":
		return r.comprehension(node)
	case "token_tree":
		return r.tokens(node)
	case "binary_expression", "binary_operator", "boolean_operator", "comparison_operator", "unary_expression", "unary_operator", "not_operator",
		"subscript", "subscript_expression", "index_expression", "ternary_expression", "conditional_expression", "range_expression":
		if node.First("slice") != nil {
			return &term{kind: cut, target: r.read(node.At(0))}
		}
		operands := slices.DeleteFunc(slices.Clone(node.Children), func(part *syntax.Node) bool { return strings.HasPrefix(part.Field, "operator") })
		operator := node.Get("operator").String()
		if strings.HasPrefix(node.Kind, "subscript") || node.Is("index_expression") {
			operator = "[]"
		}
		return &term{kind: operation, text: operator, parts: r.all(operands...)}
	case "arrow_function":
		names := each(treeParameters(node), func(p parameter) *term { return &term{kind: name, text: p.name} })
		return &term{kind: closure, target: group(record, names...), parts: r.all(node.Get("body"))}
	}
	if strings.HasSuffix(node.Kind, "_literal") || node.Kind == "text_block" {
		return r.text(node)
	}
	return r.invocation(node)
}

func (r treeReader) invocation(node *syntax.Node) *term {
	arguments := node.Get("arguments")
	if arguments != nil && !arguments.Is("arguments", "argument_list") || node.First("class_body") != nil {
		return group(opaque)
	}
	parts := r.all(arguments.All()...)
	switch node.Kind {
	case "call", "call_expression":
		return &term{kind: call, target: r.read(node.Get("function")), parts: parts}
	case "method_invocation":
		callee := &term{kind: name, text: node.Get("name").String()}
		if object := node.Get("object"); object != nil {
			callee.kind, callee.target = member, r.read(object)
		}
		return &term{kind: call, target: callee, parts: parts}
	case "macro_invocation":
		return &term{kind: call, target: r.read(node.Get("macro")), parts: r.tokens(node.First("token_tree")).parts}
	case "new_expression", "object_creation_expression":
		class, _, _ := strings.Cut(node.Get("constructor").String()+node.Get("type").String(), "<")
		return &term{kind: construct, text: class, parts: parts}
	}
	return group(opaque)
}
