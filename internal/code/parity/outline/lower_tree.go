package outline

import (
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// lower outlines a node of a tree-sitter tree. It never gives nil.
func (l *lowering) lower(n *syntax.Node) *Expr {
	if n == nil {
		return &Expr{}
	}
	var e *Expr
	switch l.facts.Language {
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
func (l *lowering) maybe(n *syntax.Node) *Expr {
	if n == nil {
		return nil
	}
	return l.lower(n)
}

func (l *lowering) all(n *syntax.Node) []*Expr {
	items := make([]*Expr, 0, len(n.All()))
	for _, child := range n.All() {
		items = append(items, l.lower(child))
	}
	return items
}

// common lowers what the grammars have in common.
func (l *lowering) common(n *syntax.Node) *Expr {
	switch n.Kind {
	case "identifier", "type_identifier", "predefined_type", "primitive_type", "integral_type", "floating_point_type", "boolean_type":
		return l.name(n.Text)
	case "string", "template_string", "string_literal", "raw_string_literal":
		return l.quoted(n)
	case "number", "integer", "float", "integer_literal", "decimal_integer_literal":
		return &Expr{Kind: Numeric, Text: strings.Clone(n.Text)}
	case "true", "false", "boolean_literal":
		return &Expr{Kind: Boolean, Text: strings.Clone(n.Text)}
	case "null", "undefined", "none", "null_literal":
		return &Expr{Kind: Absent}
	case "parenthesized_expression", "await_expression", "await", "non_null_expression", "satisfies_expression", "try_expression",
		"type_annotation", "type", "parenthesized_type", "literal_type", "readonly_type", "expression_statement", "decorator":
		return l.lower(n.At(0))
	case "array", "list", "tuple", "set", "array_expression", "element_value_array_initializer":
		return Group(Sequence, l.all(n)...)
	case "spread_element", "list_splat", "dictionary_splat":
		return keyed(Spread, l.lower(n.At(0)))
	case "binary_expression", "binary_operator", "boolean_operator":
		return operation(n.Get("operator").String(), l.lower(n.Get("left")), l.lower(n.Get("right")))
	case "call_expression", "call":
		e := l.call(l.lower(n.Get("function")), l.all(n.Get("arguments")), nameLine(n.Get("function")))
		e.Type = l.maybe(n.Get("type_arguments").At(0))
		return e
	case "assignment_expression", "augmented_assignment_expression", "augmented_assignment":
		value := l.lower(n.Get("right"))
		if n.Get("operator").String() == "+=" {
			value = Group(Joined, l.lower(n.Get("left")), value)
		}
		l.assign(l.lower(n.Get("left")), value)
		return value
	case "return_statement", "return_expression":
		l.returns(l.lower(n.At(0)))
	case "generic_type":
		return &Expr{Kind: Generic, Of: l.lower(n.At(0)), Items: l.all(n.First("type_arguments", "type_parameter"))}
	case "array_type":
		return Group(Sequence, l.lower(n.At(0)))
	case "union_type":
		return Group(Choice, l.all(n)...)
	default:
		l.all(n)
	}
	return &Expr{}
}

// nameLine is the line of the called name, which a chain of calls puts below its start.
func nameLine(callee *syntax.Node) int {
	if callee == nil {
		return 0
	}
	return callee.EndLine
}

func operation(operator string, left, right *Expr) *Expr {
	switch operator {
	case "+":
		return Group(Joined, left, right)
	case "||", "??", "or":
		return Group(Fallback, left, right)
	case "|":
		return Group(Choice, left, right)
	case "%":
		return &Expr{Kind: Invoke, Of: dot(left, "format"), Items: []*Expr{right}}
	}
	return &Expr{}
}

// quoted lowers a string, with whatever is interpolated into it.
func (l *lowering) quoted(n *syntax.Node) *Expr {
	var parts []*Expr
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
	case len(parts) == 1 && parts[0].Kind == Textual:
		return parts[0]
	}
	return Group(Joined, parts...)
}

// entries lowers an object or dictionary literal.
func (l *lowering) entries(n *syntax.Node) *Expr {
	e := &Expr{Kind: Record}
	for _, entry := range n.All() {
		key := entry.Get("key")
		switch {
		case entry.Is("shorthand_property_identifier"):
			e.Items = append(e.Items, keyed(entry.Text, l.name(entry.Text)))
		case entry.Is("method_definition"):
			e.Items = append(e.Items, keyed(entry.Get("name").String(), l.scriptFunction(entry)))
		case key.Is("property_identifier", "string"):
			e.Items = append(e.Items, keyed(unquote(key), l.lower(entry.Get("value"))))
		default:
			e.Items = append(e.Items, keyed(Spread, l.lower(entry)))
		}
	}
	return e
}

func unquote(n *syntax.Node) string { return strings.Trim(n.String(), "\"'`") }

// marks lowers the decorators or annotations among the children.
func (l *lowering) marks(n *syntax.Node) (marks []*Expr) {
	for _, child := range n.All() {
		if child.Is("decorator", "annotation", "marker_annotation") {
			marks = append(marks, l.lower(child))
		}
	}
	return marks
}
