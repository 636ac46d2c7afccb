package rust

import (
	"path"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/rust"

	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Rust.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Rust, Extensions: []string{".rs"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool { return p.Under("tests", "benches") || p.Stem == "tests" },
	},
	Tests: &testcases.Dialect{
		InAnyFile: true, Separator: "::", IsSuiteOf: isSuiteOf,
		Read: func(c *testcases.Collector) {
			readTests(c, c.File.Root, nil)
			readDoctests(c)
		},
	},
	Outline: &outline.Dialect{
		Lower: lowerOutline, Resolve: resolveImport,
		NamesFolder: func(stem string) bool { return text.OneOf(stem, "mod", "lib", "main") },
	},
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: Toolchain{},
	Manifests: []string{"Cargo.toml"},
	Settings:  []string{"Cargo.toml", "{.,}clippy.toml"},
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	own := from.Module()
	root := "."
	if at := strings.LastIndex("/"+from.Path, "/src/"); at >= 0 {
		root = from.Path[:at+len("src")]
	}
	switch {
	case name == "self":
		return own, true
	case name == "super":
		return path.Dir(own), true
	case name == "crate":
		return root, true
	case m.Has(from, path.Join(own, name)):
		return path.Join(own, name), true
	}
	return m.Nearest(from, strings.ReplaceAll(name, "_", "-")+"/src")
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return rust.GetLanguage() },
	Kinds: kinds, Roles: roles, NestsComments: true, Refine: refine, Term: readTerm, MarksTest: marksTest, IsConditional: isConditional,
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:       "line_comment block_comment",
	syntax.Nothing:      "empty_statement",
	syntax.Import:       "use_declaration",
	syntax.Module:       "mod_item",
	syntax.Abstract:     "trait_item",
	syntax.Extension:    "impl_item",
	syntax.Members:      "declaration_list",
	syntax.Routine:      "function_item",
	syntax.Lambda:       "closure_expression",
	syntax.Macro:        "macro_definition",
	syntax.Receiver:     "self_parameter",
	syntax.Decorator:    "attribute_item inner_attribute_item",
	syntax.Block:        "block",
	syntax.Statement:    "expression_statement",
	syntax.Variable:     "let_declaration",
	syntax.Assignment:   "assignment_expression",
	syntax.Update:       "compound_assignment_expr",
	syntax.If:           "if_expression",
	syntax.Else:         "else_clause",
	syntax.Loop:         "for_expression",
	syntax.Return:       "return_expression",
	syntax.Yield:        "yield_expression",
	syntax.Identifier:   "identifier",
	syntax.Reserved:     "self super _",
	syntax.String:       "string_literal",
	syntax.RawString:    "raw_string_literal",
	syntax.StringPart:   "string_content",
	syntax.Escape:       "escape_sequence",
	syntax.Number:       "integer_literal",
	syntax.Boolean:      "boolean_literal",
	syntax.Literal:      "float_literal char_literal negative_literal unit_expression",
	syntax.List:         "array_expression",
	syntax.Values:       "tuple_expression",
	syntax.Pair:         "field_initializer",
	syntax.Member:       "field_expression scoped_identifier",
	syntax.Index:        "index_expression",
	syntax.Call:         "call_expression",
	syntax.MacroCall:    "macro_invocation",
	syntax.ArgumentList: "arguments",
	syntax.Tokens:       "token_tree",
	syntax.Binary:       "binary_expression",
	syntax.Operation:    "unary_expression range_expression",
	syntax.Await:        "await_expression",
	syntax.Propagate:    "try_expression",
	syntax.Wrapper:      "parenthesized_expression",
	syntax.Converted: "reference_expression type_cast_expression generic_function shorthand_field_initializer " +
		"base_field_initializer",
	syntax.TypeName:      "type_identifier",
	syntax.BuiltinType:   "primitive_type",
	syntax.GenericType:   "generic_type",
	syntax.TypeArguments: "type_arguments",
	syntax.ArrayType:     "array_type",
}

var roles = map[syntax.Role]string{
	syntax.Name:       "name",
	syntax.Body:       "body",
	syntax.Parameters: "parameters",
	syntax.Type:       "type",
	syntax.Trait:      "trait",
	syntax.Target:     "left pattern",
	syntax.Value:      "value right",
	syntax.Operator:   "operator",
	syntax.Owner:      "field_expression.value scoped_identifier.path",
	syntax.Callee:     "function macro",
	syntax.Arguments:  "arguments",
	syntax.Condition:  "condition",
}

// refine finds the last statement of a block, where that is its value.
func refine(node *syntax.Node) {
	if last := node.Last(); node.Is("block") && last != nil && !strings.HasSuffix(last.Text, ";") && !strings.HasSuffix(last.Symbol, "_item") {
		last.Role = syntax.Result
	}
}

// marksTest knows #[test], its kin from other crates, and #[cfg(test)].
func marksTest(attribute string) bool {
	name, arguments, _ := strings.Cut(attribute, "(")
	if name == "cfg" {
		words := strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune("(), ", r) })
		return slices.Contains(words, "test") && !strings.Contains(arguments, "not(test")
	}
	return text.HasAnySuffix(name, "test", "test_case", "bench")
}

func isConditional(node *syntax.Node) bool {
	return node.Is("mod_item", "impl_item") && strings.HasPrefix(node.Parent.At(slices.Index(node.Parent.Children, node)-1).String(), "#[cfg(")
}

func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	switch {
	case node.Is("struct_expression"):
		return &term.Term{Kind: term.Record, Text: node.Get("name").String(), Parts: g.ReadAll(node.Get("body").All()...)}
	case node.Is("macro_invocation"):
		return &term.Term{Kind: term.Call, Target: g.Read(node.Get("macro")), Parts: readTokens(g, node.First("token_tree")).Parts}
	case node.Is("token_tree"):
		return readTokens(g, node)
	case node.IsA(syntax.String, syntax.RawString) && node.Parent.Is("token_tree"):
		return readFormat(node.Text)
	}
	return nil
}

// readFormat reads a macro's string, which may name values: "{id}".
func readFormat(format string) *term.Term {
	t := &term.Term{Kind: term.Literal, Text: format}
	for _, rest := range strings.Split(format, "{")[1:] {
		if end := strings.IndexAny(rest, ":}"); end > 0 && !strings.ContainsAny(rest[:end], `\" `) {
			t.Kind, t.Parts = term.Template, append(t.Parts, &term.Term{Kind: term.Name, Text: rest[:end]})
		}
	}
	return t
}

// readTokens reads the arguments of a macro, which the grammar leaves as a flat list.
func readTokens(g *syntax.Grammar, tree *syntax.Node) *term.Term {
	t := term.Group(term.Record)
	for i, token := range tree.All() {
		before, after := tree.Text[:token.Start-tree.Start], tree.Text[token.Start-tree.Start+len(token.Text):]
		last := len(t.Parts) - 1
		switch {
		case token.Is("identifier") && (strings.HasPrefix(after, ": ") || strings.HasPrefix(after, " = ")): // A key.
		case !token.Is("identifier", "self", "token_tree") && strings.HasPrefix(after, ":"):
		case last >= 0 && token.Is("identifier") && (strings.HasSuffix(before, ".") || strings.HasSuffix(before, "::")):
			t.Parts[last] = &term.Term{Kind: term.Member, Text: token.Text, Target: t.Parts[last]}
		case last >= 0 && token.Is("token_tree") && tree.At(i-1).Is("identifier") && !strings.HasSuffix(before, " "):
			t.Parts[last] = &term.Term{Kind: term.Call, Target: t.Parts[last], Parts: readTokens(g, token).Parts}
		default:
			t.Parts = append(t.Parts, g.Read(token))
		}
	}
	return t
}
