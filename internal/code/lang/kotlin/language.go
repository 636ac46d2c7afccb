// Package kotlin reads Kotlin.
package kotlin

import (
	sitter "github.com/smacker/go-tree-sitter"
	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Kotlin. Its .kts files are build scripts, in which no check looks for functions.
var Language = language.Language{
	Syntax:    syntax.Definition{Name: syntax.Kotlin, Extensions: []string{".kt"}, Reader: grammar, IsTestPath: isTestPath},
	Tests:     &testcases.Dialect{Read: readTests, Skips: skips, Separator: ".", IsSuiteOf: testcases.ByNamespace},
	Outline:   outlineDialect,
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: tools,
	Manifests: []string{"build.gradle.kts", "build.gradle", "settings.gradle.kts", "settings.gradle"},
	Settings:  []string{"{build,settings}.gradle{.kts,}", "gradle.properties", "detekt*.{yml,xml}", "kotest.properties"},
}

// Gradle's source sets, such as commonTest and jvmMain.
var (
	testSources = lazy.Regexp(`(?:^|/)src/(?:test|it|test[A-Z]\w*|\w+Test)/`)
	mainSources = lazy.Regexp(`(?:^|/)src/(?:main|\w+Main)/`)
)

func isTestPath(p syntax.Path) bool {
	return testSources().MatchString(p.Folder) ||
		!mainSources().MatchString(p.Folder) && (p.Under("test") || text.HasAnySuffix(p.Stem, "Test", "Tests"))
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return sitter.NewLanguage(kotlin.Language()) },
	Kinds: kinds, Roles: roles, NestsComments: true, Spellings: spellings, Refine: refine, Term: readTerm,
	// Each platform has its own, and some have nothing to do.
	IsConditional: func(node *syntax.Node) bool { return node.HasModifier("actual") },
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:        "line_comment block_comment",
	syntax.Import:        "import",
	syntax.Class:         "class_declaration object_declaration companion_object",
	syntax.Variant:       "enum_entry",
	syntax.Members:       "class_body enum_class_body",
	syntax.Routine:       "function_declaration getter setter",
	syntax.Constructor:   "secondary_constructor anonymous_initializer",
	syntax.Closure:       "anonymous_function",
	syntax.Arrow:         "lambda_literal",
	syntax.Decorator:     "annotation",
	syntax.Modifiers:     "modifiers",
	syntax.Block:         "block",
	syntax.Variable:      "property_declaration",
	syntax.Assignment:    "assignment",
	syntax.If:            "if_expression",
	syntax.Loop:          "for_statement",
	syntax.Try:           "try_expression",
	syntax.Finally:       "finally_block",
	syntax.Return:        "return_expression",
	syntax.Throw:         "throw_expression",
	syntax.Identifier:    "identifier",
	syntax.Reserved:      "this_expression super_expression",
	syntax.String:        "string_literal multiline_string_literal",
	syntax.StringPart:    "string_content",
	syntax.Escape:        "escape_sequence",
	syntax.Interpolation: "interpolation",
	syntax.Number:        "number_literal float_literal",
	syntax.Literal:       "character_literal",
	syntax.List:          "collection_literal",
	syntax.Values:        "multi_variable_declaration",
	syntax.Spread:        "spread_expression",
	syntax.Member:        "navigation_expression qualified_identifier",
	syntax.Index:         "index_expression",
	syntax.Call:          "call_expression infix_expression",
	syntax.Construction:  "object_literal",
	syntax.ArgumentList:  "value_arguments",
	syntax.Binary:        "binary_expression",
	syntax.Operation:     "unary_expression is_expression in_expression range_expression",
	syntax.Wrapper:       "parenthesized_expression as_expression",
	syntax.TypeName:      "user_type",
	syntax.TypeArguments: "type_arguments",
}

var roles = map[syntax.Role]string{
	syntax.Name:      "name",
	syntax.Target:    "left",
	syntax.Value:     "right",
	syntax.Operator:  "operator",
	syntax.Keyword:   "label",
	syntax.Condition: "if_expression.condition",
}
