package python

import (
	"cmp"
	"path"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/python"

	"github.com/specreferee/referee/internal/code/language"
	"github.com/specreferee/referee/internal/code/parity/outline"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/syntax/term"
	"github.com/specreferee/referee/internal/code/testcases"
)

// Language describes Python.
var Language = language.Language{
	Syntax: syntax.Definition{
		Name: syntax.Python, Extensions: []string{".py", ".pyw"}, Programs: []string{"python", "pypy", "uv"}, Reader: grammar,
		IsTestPath: func(p syntax.Path) bool {
			return p.Under("test", "tests") || strings.HasPrefix(p.Stem, "test_") || strings.HasSuffix(p.Stem, "_test") ||
				p.Stem == "conftest" || p.Stem == "tests"
		},
	},
	Tests: &testcases.Dialect{
		InAnyFile: true, Separator: ".", IsSuiteOf: isSuiteOf,
		Read: func(c *testcases.Collector) {
			if c.File.IsTest {
				readTests(c, c.File.Root, nil)
			} else {
				readDoctests(c)
			}
		},
	},
	Outline: &outline.Dialect{
		Lower: lowerOutline, Resolve: resolveImport,
		NamesFolder: func(stem string) bool { return stem == "__init__" },
	},
	KnockOut:  planKnockOut,
	Sites:     idiom,
	TestSigns: testSigns,
	Toolchain: Toolchain{},
	Manifests: []string{"pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"},
	Settings: []string{
		"pyproject.toml", "setup.cfg", "tox.ini", "{.,}pytest.{ini,toml}", ".coveragerc", "{.,}ruff.toml", ".flake8", "{.,}mypy.ini",
		"{.,}pylintrc", "pyrightconfig.json",
	},
}

func resolveImport(m outline.Modules, from *outline.Facts, name string) (string, bool) {
	rest := strings.TrimLeft(name, ".")
	if rest != name {
		return path.Join(from.Path, strings.Repeat("../", len(name)-len(rest)), strings.ReplaceAll(rest, ".", "/")), true
	}
	return m.Nearest(from, strings.ReplaceAll(name, ".", "/"))
}

var grammar = &syntax.Grammar{
	Load:  func(string) *sitter.Language { return python.GetLanguage() },
	Kinds: kinds, Roles: roles, Refine: refine, Term: readTerm,
	IsConditional: func(node *syntax.Node) bool { return node.Is("except_clause", "if_statement") },
}

var kinds = map[syntax.Kind]string{
	syntax.Remark:        "comment",
	syntax.Nothing:       "pass_statement ellipsis string_start string_end",
	syntax.Import:        "import_statement import_from_statement",
	syntax.Class:         "class_definition",
	syntax.Members:       "decorated_definition",
	syntax.Routine:       "function_definition",
	syntax.Lambda:        "lambda",
	syntax.Decorator:     "decorator",
	syntax.Block:         "block",
	syntax.Statement:     "expression_statement",
	syntax.Binding:       "assignment",
	syntax.Update:        "augmented_assignment",
	syntax.Discard:       "delete_statement",
	syntax.If:            "if_statement elif_clause",
	syntax.Else:          "else_clause",
	syntax.Loop:          "for_statement",
	syntax.Try:           "try_statement",
	syntax.Finally:       "finally_clause",
	syntax.Return:        "return_statement",
	syntax.Yield:         "yield",
	syntax.Throw:         "raise_statement",
	syntax.Assert:        "assert_statement",
	syntax.Identifier:    "identifier",
	syntax.String:        "string",
	syntax.Strings:       "concatenated_string",
	syntax.StringPart:    "string_content",
	syntax.Escape:        "escape_sequence",
	syntax.Interpolation: "interpolation",
	syntax.Number:        "integer float",
	syntax.Boolean:       "true false",
	syntax.Null:          "none",
	syntax.List:          "list set",
	syntax.Tuple:         "tuple",
	syntax.Values:        "expression_list pattern_list",
	syntax.Dictionary:    "dictionary",
	syntax.Pair:          "pair",
	syntax.NamedArgument: "keyword_argument",
	syntax.Spread:        "list_splat dictionary_splat",
	syntax.Member:        "attribute",
	syntax.Index:         "subscript",
	syntax.Slice:         "slice",
	syntax.Call:          "call",
	syntax.ArgumentList:  "argument_list",
	syntax.Binary:        "binary_operator boolean_operator",
	syntax.Operation:     "comparison_operator unary_operator not_operator conditional_expression",
	syntax.Await:         "await",
	syntax.Wrapper:       "parenthesized_expression type",
	syntax.GenericType:   "generic_type",
	syntax.TypeArguments: "type_parameter",
	syntax.UnionType:     "union_type",
}

var roles = map[syntax.Role]string{
	syntax.Name:        "name attribute",
	syntax.Body:        "body",
	syntax.Parameters:  "parameters",
	syntax.Type:        "type",
	syntax.Bases:       "superclasses",
	syntax.Target:      "left as_pattern.alias",
	syntax.Key:         "key keyword_argument.name",
	syntax.Value:       "value right",
	syntax.Operator:    "operator",
	syntax.Keyword:     "operators",
	syntax.Owner:       "object",
	syntax.Callee:      "function",
	syntax.Arguments:   "arguments",
	syntax.Condition:   "condition",
	syntax.Alternative: "alternative",
}

func refine(node *syntax.Node) {
	switch node.Symbol {
	case "module", "function_definition", "class_definition":
		if first := cmp.Or(node.Get("body"), node).At(0); first.Is("expression_statement") && first.At(0).Is("string") {
			first.Role = syntax.Doc
		}
	case "if_clause":
		if condition := node.At(0); condition != nil {
			condition.Role = syntax.Condition
		}
	case "conditional_expression":
		if condition := node.At(1); condition != nil {
			condition.Role = syntax.Condition
		}
	case "with_clause":
		node.Role = syntax.Start
	case "with_statement":
		if strings.HasSuffix(node.At(0).String(), "lock") {
			node.Kind = syntax.Locked
		}
	}
}

// readTerm reads a list that is made item by item. One that filters stays opaque.
func readTerm(g *syntax.Grammar, node *syntax.Node) *term.Term {
	if !node.Is("list_comprehension") || len(node.Children) != 2 {
		return nil
	}
	clause := node.First("for_in_clause")
	return &term.Term{Kind: term.Mapping, Target: g.Read(clause.Get("left")), Parts: g.ReadAll(clause.Get("right"), node.Get("body"))}
}
