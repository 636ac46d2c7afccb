package java

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Java.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Java, Extensions: []string{".java"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool {
			return p.Under("src/test", "src/it") || !p.Under("src/main") && text.HasAnySuffix(p.Stem, "Test", "Tests")
		},
	},
	Tests: &testcases.Dialect{
		Separator: ".", IsSuiteOf: isSuiteOf,
		Read: func(c *testcases.Collector) { readTests(c, c.File.Root, nil) },
	},
	Outline: &outline.Dialect{
		Lower:       lowerOutline,
		NamesFolder: func(string) bool { return false },
		Resolve: func(m outline.Modules, from *outline.Facts, name string) (string, bool) {
			return m.Nearest(from, strings.ReplaceAll(name, ".", "/"))
		},
	},
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: Toolchain{},
	Manifests: []string{"pom.xml"},
	Settings:  []string{"pom.xml", "*{checkstyle,suppressions,pmd,spotbugs}*.xml", "junit-platform.properties"},
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return java.GetLanguage() },
	Kinds: kinds, Roles: roles, Term: readTerm,
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:      "line_comment block_comment",
	syntax.Import:      "import_declaration",
	syntax.Class:       "class_declaration enum_declaration record_declaration",
	syntax.Abstract:    "interface_declaration",
	syntax.Variant:     "enum_constant",
	syntax.Members:     "class_body interface_body enum_body enum_body_declarations",
	syntax.Routine:     "method_declaration",
	syntax.Constructor: "constructor_declaration compact_constructor_declaration",
	syntax.Lambda:      "lambda_expression",
	syntax.Decorator:   "annotation marker_annotation",
	syntax.Modifiers:   "modifiers",
	syntax.Block:       "block constructor_body",
	syntax.Statement:   "expression_statement",
	syntax.Declaration: "local_variable_declaration",
	syntax.Variable:    "variable_declarator",
	syntax.Assignment:  "assignment_expression",
	syntax.Increment:   "update_expression",
	syntax.If:          "if_statement",
	syntax.Loop:        "for_statement enhanced_for_statement",
	syntax.Try:         "try_statement",
	syntax.Finally:     "finally_clause",
	syntax.Locked:      "synchronized_statement",
	syntax.Return:      "return_statement",
	syntax.Throw:       "throw_statement",
	syntax.Assert:      "assert_statement",
	syntax.Identifier:  "identifier",
	syntax.Reserved:    "this super",
	syntax.String:      "string_literal",
	syntax.StringPart:  "string_fragment",
	syntax.Escape:      "escape_sequence",
	syntax.Number:      "decimal_integer_literal",
	syntax.Boolean:     "true false",
	syntax.Null:        "null_literal",
	syntax.Literal: "hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal " +
		"hex_floating_point_literal character_literal class_literal",
	syntax.List:          "element_value_array_initializer",
	syntax.Values:        "array_initializer",
	syntax.NamedArgument: "element_value_pair",
	syntax.Member:        "field_access scoped_identifier",
	syntax.Call:          "method_invocation",
	syntax.Construction:  "object_creation_expression",
	syntax.ArgumentList:  "argument_list",
	syntax.Binary:        "binary_expression",
	syntax.Operation:     "unary_expression ternary_expression",
	syntax.Wrapper:       "parenthesized_expression",
	syntax.Converted:     "cast_expression dimensions_expr",
	syntax.TypeName:      "type_identifier",
	syntax.BuiltinType:   "integral_type floating_point_type boolean_type",
	syntax.VoidType:      "void_type",
	syntax.GenericType:   "generic_type",
	syntax.TypeArguments: "type_arguments",
	syntax.ArrayType:     "array_type",
}

var roles = map[syntax.Role]string{
	syntax.Name:       "name",
	syntax.Body:       "body",
	syntax.Parameters: "parameters",
	syntax.Type:       "type",
	syntax.Bases:      "superclass interfaces",
	syntax.Target:     "left variable_declarator.name enhanced_for_statement.name",
	syntax.Key:        "key",
	syntax.Value:      "value right",
	syntax.Operator:   "operator",
	syntax.Owner:      "object",
	syntax.Arguments:  "arguments",
	syntax.Condition:  "condition",
	syntax.Start:      "init",
	syntax.Step:       "update",
}

func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	switch node.Symbol {
	case "local_variable_declaration":
		return g.Read(node.Get("declarator"))
	case "array_creation_expression":
		return term.Group(term.Record, g.ReadAll(node.Get("dimensions"), node.Get("value"))...)
	}
	return nil
}
