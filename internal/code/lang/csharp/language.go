package csharp

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/csharp"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes C#.
var Language = language.Language{
	Syntax:    syntax.Definition{Name: syntax.CSharp, Extensions: []string{".cs"}, Reader: grammar, IsTestPath: isTestPath},
	Tests:     &testcases.Dialect{Read: readTests, Skips: skips, Separator: ".", IsSuiteOf: testcases.ByNamespace},
	Outline:   outlineDialect,
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: tools,
	Manifests: []string{"*.sln", "*.slnx", "*.csproj"},
	Settings:  []string{"*.csproj", "Directory.Build.*", "*.runsettings", ".editorconfig", "*.globalconfig", "xunit.runner.json"},
}

// isTestPath goes by the names of test projects. A class such as BloodTest is product code anywhere else.
func isTestPath(p syntax.Path) bool {
	return strings.HasSuffix(p.Stem, "Tests") || slices.ContainsFunc(strings.Split(p.Folder, "/"), func(folder string) bool {
		return text.OneOf(folder, "test", "tests", "Test", "Tests") || strings.Contains(folder, ".Tests.") ||
			text.HasAnySuffix(folder, ".Test", ".Specs", ".tests", "-tests", "UnitTest", "UnitTests", "IntegrationTests", "FunctionalTests") ||
			strings.HasSuffix(folder, "Tests") && strings.ContainsAny(folder, "._-")
	})
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return csharp.GetLanguage() },
	Kinds: kinds, Roles: roles, Keywords: []string{"this", "base"}, Spellings: spellings, Refine: refine, Term: readTerm,
	IsConditional: func(node *syntax.Node) bool { return node.Is("preproc_if") },
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:   "comment preproc_region preproc_endregion preproc_pragma preproc_nullable",
	syntax.Nothing:  "empty_statement interpolation_start interpolation_brace interpolation_quote",
	syntax.Import:   "using_directive",
	syntax.Module:   "namespace_declaration file_scoped_namespace_declaration",
	syntax.Class:    "class_declaration struct_declaration record_declaration enum_declaration",
	syntax.Abstract: "interface_declaration",
	syntax.Members:  "declaration_list accessor_list preproc_if preproc_elif preproc_else",
	syntax.Routine: "method_declaration local_function_statement accessor_declaration operator_declaration " +
		"conversion_operator_declaration",
	syntax.Constructor:   "constructor_declaration destructor_declaration",
	syntax.Closure:       "anonymous_method_expression",
	syntax.Arrow:         "lambda_expression",
	syntax.Decorator:     "attribute",
	syntax.Block:         "block",
	syntax.Statement:     "expression_statement",
	syntax.Declaration:   "local_declaration_statement field_declaration variable_declaration",
	syntax.Variable:      "variable_declarator",
	syntax.Assignment:    "assignment_expression",
	syntax.If:            "if_statement",
	syntax.Loop:          "for_statement foreach_statement",
	syntax.Try:           "try_statement",
	syntax.Finally:       "finally_clause",
	syntax.Locked:        "lock_statement",
	syntax.Return:        "return_statement",
	syntax.Yield:         "yield_statement",
	syntax.Throw:         "throw_statement throw_expression",
	syntax.Identifier:    "identifier implicit_parameter",
	syntax.Reserved:      "this base",
	syntax.String:        "string_literal interpolated_string_expression",
	syntax.RawString:     "verbatim_string_literal raw_string_literal",
	syntax.StringPart:    "string_literal_content string_content",
	syntax.Escape:        "escape_sequence",
	syntax.Interpolation: "interpolation",
	syntax.Number:        "integer_literal real_literal",
	syntax.Boolean:       "boolean_literal",
	syntax.Null:          "null_literal default_expression",
	syntax.Literal:       "character_literal typeof_expression",
	syntax.List:          "element_binding_expression",
	syntax.Values:        "initializer_expression",
	syntax.Tuple:         "tuple_expression",
	syntax.Object:        "anonymous_object_creation_expression",
	syntax.Member:        "member_access_expression qualified_name conditional_access_expression",
	syntax.Index:         "element_access_expression",
	syntax.Slice:         "range_expression",
	syntax.Call:          "invocation_expression",
	syntax.Construction:  "object_creation_expression implicit_object_creation_expression",
	syntax.ArgumentList:  "argument_list attribute_argument_list",
	syntax.Binary:        "binary_expression",
	syntax.Operation:     "prefix_unary_expression postfix_unary_expression conditional_expression",
	syntax.Await:         "await_expression",
	syntax.Wrapper:       "parenthesized_expression as_expression",
	syntax.Converted:     "cast_expression",
	syntax.BuiltinType:   "predefined_type",
	syntax.GenericType:   "generic_name",
	syntax.TypeArguments: "type_argument_list",
	syntax.ArrayType:     "array_type",
}

var roles = map[syntax.Role]string{
	syntax.Name:       "name",
	syntax.Body:       "body",
	syntax.Parameters: "parameters",
	syntax.Type:       "type returns",
	syntax.Target:     "left variable_declarator.name",
	syntax.Key:        "argument.name",
	syntax.Value:      "value right",
	syntax.Operator:   "operator",
	syntax.Owner:      "member_access_expression.expression conditional_access_expression.condition qualifier",
	syntax.Callee:     "function",
	syntax.Arguments:  "arguments",
	syntax.Condition:  "if_statement.condition conditional_expression.condition for_statement.condition",
	syntax.Start:      "for_statement.initializer",
	syntax.Step:       "update",
}
