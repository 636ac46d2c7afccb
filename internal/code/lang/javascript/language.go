package javascript

import (
	"path"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes JavaScript.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.JavaScript, Extensions: []string{".js", ".jsx", ".mjs", ".cjs"}, Programs: []string{"node", "nodejs"}, Reader: grammar,
		IsTestPath: isTestPath,
	},
	Tests: &testcases.Dialect{Read: readTests, Separator: " > ", HasTitles: true},
	Outline: &outline.Dialect{
		Lower: lowerOutline, Resolve: resolveImport,
		NamesFolder: func(stem string) bool { return stem == "index" },
	},
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: Toolchain{},
	Manifests: []string{"package.json"},
	Settings: []string{
		"package.json", "tsconfig*.json", "{eslint,jest,vitest,vite}.config.*", "vitest.workspace.*", "biome.json*",
		".{eslintrc,eslintignore,oxlintrc,mocharc,c8rc,nycrc}*",
	},
}

// TypeScript describes TypeScript, whose projects JavaScript's toolchain serves.
var TypeScript = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.TypeScript, Extensions: []string{".ts", ".tsx", ".mts", ".cts"}, Programs: []string{"deno", "bun", "tsx", "ts-node"},
		Reader: typedGrammar, IsTestPath: isTestPath,
	},
	Tests:     Language.Tests,
	Outline:   Language.Outline,
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
}

func isTestPath(p syntax.Path) bool {
	if syntax.IsServed(p.Folder + p.Stem + ".js") {
		return false
	}
	return p.Under("test", "tests", "__tests__", "__mocks__", "e2e", "cypress") || p.Stem == "test" ||
		text.HasAnySuffix(p.Stem, ".test", ".spec", "-test", "_test", ".e2e-spec", ".cy")
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	if syntax.LanguageOf(name) != "" {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name = strings.TrimSuffix(name, "/index")
	if strings.HasPrefix(name, ".") {
		return path.Join(path.Dir(from.Path), name), true
	}
	alias, rest, nested := strings.Cut(name, "/")
	if !nested && !strings.HasPrefix(name, "$") {
		return "", false
	}
	candidates := []string{strings.TrimLeft(name, "@~$#/")}
	if strings.HasPrefix(alias, "@") && alias != "@" {
		candidates = append(candidates, "packages/"+rest+"/src", "packages/"+rest)
	}
	for _, candidate := range candidates {
		if found, ok := m.Nearest(from, candidate); ok {
			return found, true
		}
	}
	return "", false
}

// TypeScript's grammar extends JavaScript's, so one table serves both.
var (
	grammar      = &syntax.Grammar{Load: loadPlain, Kinds: kinds, Roles: roles, Refine: refine}
	typedGrammar = &syntax.Grammar{Load: loadTyped, Kinds: kinds, Roles: roles, Refine: refine}
)

func loadPlain(string) *sitter.Language { return javascript.GetLanguage() }

func loadTyped(path string) *sitter.Language {
	if strings.HasSuffix(path, "x") {
		return tsx.GetLanguage()
	}
	return typescript.GetLanguage()
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:        "comment",
	syntax.Nothing:       "empty_statement",
	syntax.Import:        "import_statement",
	syntax.Export:        "export_statement",
	syntax.Class:         "class class_declaration enum_declaration",
	syntax.Abstract:      "abstract_class_declaration interface_declaration",
	syntax.Members:       "class_body interface_body enum_body",
	syntax.Field:         "field_definition public_field_definition",
	syntax.Routine:       "function_declaration generator_function_declaration method_definition",
	syntax.Closure:       "function function_expression generator_function",
	syntax.Arrow:         "arrow_function",
	syntax.Decorator:     "decorator",
	syntax.Modifiers:     "accessibility_modifier",
	syntax.Block:         "statement_block",
	syntax.Statement:     "expression_statement",
	syntax.Declaration:   "lexical_declaration variable_declaration",
	syntax.Variable:      "variable_declarator",
	syntax.Assignment:    "assignment_expression",
	syntax.Update:        "augmented_assignment_expression",
	syntax.Increment:     "update_expression",
	syntax.If:            "if_statement",
	syntax.Else:          "else_clause",
	syntax.Loop:          "for_statement for_in_statement",
	syntax.Try:           "try_statement",
	syntax.Finally:       "finally_clause",
	syntax.Return:        "return_statement",
	syntax.Yield:         "yield_expression",
	syntax.Throw:         "throw_statement",
	syntax.Identifier:    "identifier",
	syntax.Reserved:      "this super",
	syntax.Property:      "property_identifier private_property_identifier",
	syntax.Shorthand:     "shorthand_property_identifier shorthand_property_identifier_pattern",
	syntax.String:        "string",
	syntax.Template:      "template_string",
	syntax.StringPart:    "string_fragment",
	syntax.Escape:        "escape_sequence",
	syntax.Interpolation: "template_substitution",
	syntax.Number:        "number",
	syntax.Boolean:       "true false",
	syntax.Null:          "null undefined",
	syntax.List:          "array",
	syntax.Values:        "object_pattern",
	syntax.Object:        "object",
	syntax.Pair:          "pair",
	syntax.Spread:        "spread_element",
	syntax.Member:        "member_expression",
	syntax.Index:         "subscript_expression",
	syntax.Call:          "call_expression",
	syntax.Construction:  "new_expression",
	syntax.ArgumentList:  "arguments",
	syntax.Binary:        "binary_expression",
	syntax.Operation:     "unary_expression ternary_expression",
	syntax.Await:         "await_expression",
	syntax.Wrapper: "parenthesized_expression as_expression satisfies_expression non_null_expression type_annotation " +
		"parenthesized_type literal_type readonly_type",
	syntax.MarkupAttribute: "jsx_attribute",
	syntax.TypeName:        "type_identifier",
	syntax.BuiltinType:     "predefined_type",
	syntax.GenericType:     "generic_type",
	syntax.TypeArguments:   "type_arguments",
	syntax.ArrayType:       "array_type",
	syntax.UnionType:       "union_type",
}

var roles = map[syntax.Role]string{
	syntax.Name:          "name property",
	syntax.Body:          "body",
	syntax.Parameters:    "parameters",
	syntax.OnlyParameter: "parameter",
	syntax.Type:          "type",
	syntax.Source:        "source",
	syntax.Target:        "left variable_declarator.name public_field_definition.name field_definition.property pair_pattern.value",
	syntax.Key:           "key",
	syntax.Value:         "value right",
	syntax.Operator:      "operator",
	syntax.Keyword:       "kind",
	syntax.Owner:         "object",
	syntax.Callee:        "function constructor",
	syntax.Arguments:     "arguments",
	syntax.Condition:     "condition",
	syntax.Start:         "initializer",
	syntax.Step:          "increment",
}

func refine(node *syntax.Node) {
	if node.Is("class_heritage") {
		node.Role = syntax.Bases
	}
}
