package parity

import (
	"strings"

	"github.com/specreferee/referee/internal/syntax"
)

// lower outlines a node of a tree-sitter tree. It never gives nil.
func (l *lowering) lower(n *syntax.Node) *expr {
	if n == nil {
		return &expr{}
	}
	var e *expr
	switch l.facts.language {
	case syntax.Python:
		e = l.python(n)
	case syntax.Rust:
		e = l.rust(n)
	case syntax.Java:
		e = l.java(n)
	default:
		e = l.script(n)
	}
	if e == nil {
		e = l.common(n)
	}
	return e
}

// maybe lowers a node that may be missing.
func (l *lowering) maybe(n *syntax.Node) *expr {
	if n == nil {
		return nil
	}
	return l.lower(n)
}

func (l *lowering) all(n *syntax.Node) []*expr {
	items := make([]*expr, 0, len(n.All()))
	for _, child := range n.All() {
		items = append(items, l.lower(child))
	}
	return items
}

// common lowers what the grammars have in common.
func (l *lowering) common(n *syntax.Node) *expr {
	switch n.Kind {
	case "identifier", "type_identifier", "predefined_type", "primitive_type", "integral_type", "floating_point_type", "boolean_type":
		return l.name(n.Text)
	case "string", "template_string", "string_literal", "raw_string_literal":
		return l.quoted(n)
	case "number", "integer", "float", "integer_literal", "decimal_integer_literal":
		return &expr{kind: numeric, text: strings.Clone(n.Text)}
	case "true", "false", "boolean_literal":
		return &expr{kind: boolean, text: strings.Clone(n.Text)}
	case "null", "undefined", "none", "null_literal":
		return &expr{kind: absent}
	case "parenthesized_expression", "await_expression", "await", "non_null_expression", "satisfies_expression", "try_expression",
		"type_annotation", "type", "parenthesized_type", "literal_type", "readonly_type", "expression_statement", "decorator":
		return l.lower(n.At(0))
	case "array", "list", "tuple", "set", "array_expression", "element_value_array_initializer":
		return group(sequence, l.all(n)...)
	case "spread_element", "list_splat", "dictionary_splat":
		return keyed(spread, l.lower(n.At(0)))
	case "binary_expression", "binary_operator", "boolean_operator":
		return operation(n.Get("operator").String(), l.lower(n.Get("left")), l.lower(n.Get("right")))
	case "call_expression", "call":
		e := l.call(l.lower(n.Get("function")), l.all(n.Get("arguments")), nameLine(n.Get("function")))
		e.typ = l.maybe(n.Get("type_arguments").At(0))
		return e
	case "assignment_expression", "augmented_assignment_expression", "augmented_assignment":
		value := l.lower(n.Get("right"))
		if n.Get("operator").String() == "+=" {
			value = group(joined, l.lower(n.Get("left")), value)
		}
		l.assign(l.lower(n.Get("left")), value)
		return value
	case "return_statement", "return_expression":
		l.returns(l.lower(n.At(0)))
	case "generic_type":
		return &expr{kind: generic, of: l.lower(n.At(0)), items: l.all(n.First("type_arguments", "type_parameter"))}
	case "array_type":
		return group(sequence, l.lower(n.At(0)))
	case "union_type":
		return group(choice, l.all(n)...)
	default:
		l.all(n)
	}
	return &expr{}
}

// nameLine is the line of the called name, which a chain of calls puts below its start.
func nameLine(callee *syntax.Node) int {
	if callee == nil {
		return 0
	}
	return callee.EndLine
}

func operation(operator string, left, right *expr) *expr {
	switch operator {
	case "+":
		return group(joined, left, right)
	case "||", "??", "or":
		return group(fallback, left, right)
	case "|":
		return group(choice, left, right)
	case "%":
		return &expr{kind: invoke, of: dot(left, "format"), items: []*expr{right}}
	}
	return &expr{}
}

// quoted lowers a string, with whatever is interpolated into it.
func (l *lowering) quoted(n *syntax.Node) *expr {
	var parts []*expr
	for _, part := range n.All() {
		switch part.Kind {
		case "string_fragment", "string_content", "escape_sequence":
			parts = append(parts, l.literal(part.Text))
		case "template_substitution", "interpolation":
			parts = append(parts, l.lower(part.At(0)))
		}
	}
	switch {
	case len(parts) == 0:
		return l.literal(strings.Trim(strings.TrimLeft(n.Text, "rfbu#"), "\"'`#"))
	case len(parts) == 1 && parts[0].kind == textual:
		return parts[0]
	}
	return group(joined, parts...)
}

// entries lowers an object or dictionary literal.
func (l *lowering) entries(n *syntax.Node) *expr {
	e := &expr{kind: record}
	for _, entry := range n.All() {
		key := entry.Get("key")
		switch {
		case entry.Is("shorthand_property_identifier"):
			e.items = append(e.items, keyed(entry.Text, l.name(entry.Text)))
		case entry.Is("method_definition"):
			e.items = append(e.items, keyed(entry.Get("name").String(), l.scriptFunction(entry)))
		case key.Is("property_identifier", "string"):
			e.items = append(e.items, keyed(unquote(key), l.lower(entry.Get("value"))))
		default:
			e.items = append(e.items, keyed(spread, l.lower(entry)))
		}
	}
	return e
}

func unquote(n *syntax.Node) string { return strings.Trim(n.String(), "\"'`") }

// marks lowers the decorators or annotations among the children.
func (l *lowering) marks(n *syntax.Node) (marks []*expr) {
	for _, child := range n.All() {
		if child.Is("decorator", "annotation", "marker_annotation") {
			marks = append(marks, l.lower(child))
		}
	}
	return marks
}
