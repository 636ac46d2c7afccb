package php

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes PHP. In a template, what lies outside <?php and ?> is text, Blade's directives included.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.PHP, Extensions: []string{".php", ".phtml"}, Programs: []string{"php"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool {
			return p.Under("tests", "Tests", "test") || !p.Under("app", "src") && strings.HasSuffix(p.Stem, "Test")
		},
	},
	Tests:     &testcases.Dialect{Read: readTests, Skips: skips, Separator: "::", IsSuiteOf: isSuiteOf},
	Outline:   outlineDialect,
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: tools,
	Manifests: []string{"composer.json"},
	Settings:  []string{"phpunit*.xml*", "phpstan*.neon*", "psalm*.xml*", "{.,}phpcs.xml*"},
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return sitter.NewLanguage(php.LanguagePHP()) },
	Kinds: kinds, Roles: roles, Refine: refine, Term: readTerm,
	Spellings: func(source string) []string { return []string{source, syntax.Respell(source, newSyntax...)} },
}

// newSyntax is what PHP 8.2 to 8.5 allow, and the grammar lacks.
var newSyntax = []syntax.Respelling{
	{Pattern: lazy.Regexp(`\b(?:public|protected) ((?:private|protected)\(set\))`)},
	{Pattern: lazy.Regexp(`\b(?:private|protected|public)(\(set\))`)},
	{Pattern: lazy.Regexp(`(?m)(?:^|[(,])[ \t]*(readonly|final) [\w\\?|]+ \$`)},
	{Pattern: lazy.Regexp(`(?m)^[ \t]*((?:(?:final|public|protected|private) )*const (?:[\w\\?|]+ )?\w+ = [^;]*;)`)},
	{Pattern: lazy.Regexp(`[(,]\s*(new|class|static|fn|function|match|list|array|clone|print): `), With: "namename"},
	{Pattern: lazy.Regexp(`\s(\|>)\s`), With: "??"},
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:     "comment",
	syntax.Nothing:    "empty_statement php_tag",
	syntax.Import:     "namespace_use_declaration declare_statement",
	syntax.Module:     "namespace_definition",
	syntax.Class:      "class_declaration trait_declaration enum_declaration",
	syntax.Abstract:   "interface_declaration",
	syntax.Members:    "declaration_list enum_declaration_list property_declaration property_hook_list",
	syntax.Field:      "property_element const_element",
	syntax.Routine:    "function_definition method_declaration property_hook",
	syntax.Closure:    "anonymous_function",
	syntax.Arrow:      "arrow_function",
	syntax.Decorator:  "attribute",
	syntax.Block:      "compound_statement colon_block",
	syntax.Statement:  "expression_statement",
	syntax.Assignment: "assignment_expression",
	syntax.Update:     "augmented_assignment_expression",
	syntax.Increment:  "update_expression",
	syntax.Discard:    "unset_statement",
	syntax.If:         "if_statement else_if_clause",
	syntax.Else:       "else_clause",
	syntax.Loop:       "for_statement foreach_statement",
	syntax.Try:        "try_statement",
	syntax.Finally:    "finally_clause",
	syntax.Return:     "return_statement",
	syntax.Yield:      "yield_expression",
	syntax.Throw:      "throw_expression",
	syntax.Identifier: "name variable_name qualified_name",
	syntax.Reserved:   "relative_scope",
	syntax.String:     "string encapsed_string",
	syntax.StringPart: "string_content",
	syntax.Escape:     "escape_sequence",
	syntax.Number:     "integer float",
	syntax.Boolean:    "boolean",
	syntax.Null:       "null",
	syntax.List:       "array_creation_expression",
	syntax.Values:     "list_literal pair",
	syntax.Spread:     "variadic_unpacking",
	syntax.Member: "member_access_expression nullsafe_member_access_expression " +
		"scoped_property_access_expression class_constant_access_expression",
	syntax.Index:        "subscript_expression",
	syntax.Call:         "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression",
	syntax.Construction: "object_creation_expression",
	syntax.ArgumentList: "arguments",
	syntax.Binary:       "binary_expression",
	syntax.Operation:    "unary_op_expression conditional_expression",
	syntax.Wrapper:      "parenthesized_expression error_suppression_expression",
	syntax.Converted:    "cast_expression",
	syntax.TypeName:     "named_type",
	syntax.BuiltinType:  "primitive_type",
	syntax.UnionType:    "union_type",
}

var roles = map[syntax.Role]string{
	syntax.Name:       "name",
	syntax.Body:       "body",
	syntax.Parameters: "parameters",
	syntax.Type:       "type return_type",
	syntax.Target:     "left property_element.name",
	syntax.Key:        "argument.name",
	syntax.Value:      "value right default_value",
	syntax.Operator:   "operator",
	syntax.Owner:      "object scope",
	syntax.Callee:     "function",
	syntax.Arguments:  "arguments attribute.parameters",
	syntax.Condition:  "if_statement.condition else_if_clause.condition conditional_expression.condition for_statement.condition",
}
