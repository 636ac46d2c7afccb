package ruby

import (
	sitter "github.com/smacker/go-tree-sitter"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Ruby. A Gemfile, a Rakefile and a gemspec are build scripts, in which no check looks for functions.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Ruby, Extensions: []string{".rb", ".rake", ".ru"}, Programs: []string{"ruby", "jruby"}, Reader: grammar,
		IsTestPath: isTestPath,
	},
	Tests:     &testcases.Dialect{Read: readTests, Skips: skips, Separator: " > ", HasTitles: true},
	Outline:   outlineDialect,
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: tools,
	Manifests: []string{"Gemfile", "*.gemspec"},
	Settings:  []string{".rspec", ".rubocop*.yml", ".standard*.yml", ".simplecov", "Rakefile"},
}

// isTestPath keeps a model such as app/models/blood_test.rb in the product.
func isTestPath(p syntax.Path) bool {
	return p.Under("spec", "test", "tests", "step_definitions", "features/support") ||
		!p.Under("app", "lib") && (text.HasAnySuffix(p.Stem, "_spec", "_test") || text.HasAnyPrefix(p.Stem, "test_"))
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return sitter.NewLanguage(ruby.Language()) },
	Kinds: kinds, Roles: roles, Refine: refine, Term: readTerm,
	IsConditional: func(node *syntax.Node) bool { return node.IsA(syntax.If) || node.Is("rescue") },
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:        "comment",
	syntax.Nothing:       "empty_statement heredoc_body",
	syntax.Class:         "class module",
	syntax.Members:       "singleton_class",
	syntax.Routine:       "method singleton_method",
	syntax.Arrow:         "block do_block lambda",
	syntax.Block:         "body_statement block_body then do begin",
	syntax.Assignment:    "assignment",
	syntax.Update:        "operator_assignment",
	syntax.If:            "if elsif unless if_modifier unless_modifier",
	syntax.Else:          "else",
	syntax.Loop:          "for",
	syntax.Finally:       "ensure",
	syntax.Return:        "return",
	syntax.Identifier:    "identifier constant instance_variable class_variable global_variable",
	syntax.Reserved:      "self",
	syntax.Property:      "hash_key_symbol",
	syntax.String:        "string bare_string",
	syntax.Strings:       "chained_string",
	syntax.StringPart:    "string_content",
	syntax.Escape:        "escape_sequence",
	syntax.Interpolation: "interpolation",
	syntax.Number:        "integer float",
	syntax.Boolean:       "true false",
	syntax.Null:          "nil",
	syntax.Literal:       "simple_symbol delimited_symbol bare_symbol character regex rational",
	syntax.List:          "array string_array symbol_array",
	syntax.Values:        "left_assignment_list right_assignment_list",
	syntax.Dictionary:    "hash",
	syntax.Pair:          "pair",
	syntax.Spread:        "splat_argument hash_splat_argument",
	syntax.Member:        "scope_resolution",
	syntax.Index:         "element_reference",
	syntax.Slice:         "range",
	syntax.Call:          "call",
	syntax.ArgumentList:  "argument_list",
	syntax.Binary:        "binary",
	syntax.Operation:     "unary conditional",
	syntax.Wrapper:       "parenthesized_statements",
}

var roles = map[syntax.Role]string{
	syntax.Name:       "name method",
	syntax.Body:       "body",
	syntax.Parameters: "parameters",
	syntax.Bases:      "superclass",
	syntax.Target:     "left for.pattern",
	syntax.Key:        "key",
	syntax.Value:      "value right",
	syntax.Operator:   "operator",
	syntax.Owner:      "receiver scope",
	syntax.Arguments:  "arguments",
	syntax.Condition: "if.condition elsif.condition unless.condition if_modifier.condition unless_modifier.condition " +
		"conditional.condition",
}
