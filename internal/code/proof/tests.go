package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/knockout"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// test is a declared test that ran.
type test struct {
	*testcases.Test
	passed, failed []toolchain.TestResult
	// tokens is its own code without its title, and allTokens takes in its helpers and its set-up.
	tokens, allTokens []syntax.Token
	// title may link it to a requirement, and proves nothing. asserted is what its assertions and its row hold.
	title, own, all, asserted clues
	expectsError              bool
}

func keyOf(result toolchain.TestResult) [3]string {
	return [3]string{result.Path, result.Suite, result.Name}
}

func isInTest(file *testcases.Facts, line int) bool {
	return file != nil && slices.ContainsFunc(file.Tests, func(t *testcases.Test) bool { return t.FirstLine <= line && line <= t.EndLine })
}

// readTests gives each result to the innermost test that declares it.
func (c *code) readTests(in Input) (tests []*test) {
	run, taken := testcases.NewRun(in.Bench.Results), map[[3]string]bool{}
	for _, declared := range slices.Backward(lists.FlatMap(facts.Tests.All(in.Store), (*testcases.Facts).Runnable)) {
		t := &test{Test: declared}
		for _, result := range run.Of(declared) {
			switch {
			case taken[keyOf(result)]:
			case result.Status == toolchain.Failed:
				t.failed = append(t.failed, result)
			case result.Status == toolchain.Passed && !result.IsFlaky:
				t.passed = append(t.passed, result)
			}
			taken[keyOf(result)] = true
		}
		if t.passed != nil || t.failed != nil {
			c.readTest(t)
			tests = append(tests, t)
		}
	}
	slices.Reverse(tests)
	return tests
}

// codeOf gives the tokens of a test or a group, apart from its name and the tests inside it.
func (c *code) codeOf(t *testcases.Test) []syntax.Token {
	return lists.Filter(c.tokensOn(t.File.Path, t.FirstLine, t.EndLine), func(token syntax.Token) bool {
		isTitle := token.Text == t.Name || token.Sort == syntax.Quoted && strings.Contains(t.Name, testcases.Wildcard) &&
			testcases.WithWildcards(token.Text) == t.Name
		return !isTitle && !slices.ContainsFunc(t.Children, func(child *testcases.Test) bool {
			return !isRunnerOfRows(child) && child.FirstLine <= token.Line && token.Line <= child.EndLine
		})
	})
}

func isRunnerOfRows(t *testcases.Test) bool {
	return !t.IsRow && strings.Contains(t.Name, testcases.Wildcard) &&
		slices.ContainsFunc(t.Parent.Children, func(other *testcases.Test) bool { return other.IsRow })
}

func (c *code) readTest(t *test) {
	t.tokens = c.codeOf(t.Test)
	var asserted []syntax.Token
	if t.IsRow && t.Parent != nil {
		asserted, t.tokens = t.tokens, slices.Concat(t.tokens, c.codeOf(t.Parent))
	}
	asserted = append(asserted, c.assertedIn(t.File.Path, t.tokens)...)
	for _, step := range t.Steps {
		tokens := c.tokensOn(step.Path, step.Line, step.EndLine)
		t.tokens, asserted = append(t.tokens, tokens...), append(asserted, c.assertedIn(step.Path, tokens)...)
	}
	t.allTokens = slices.Clone(t.tokens)
	for outer := t.Parent; outer != nil; outer = outer.Parent {
		t.allTokens = append(t.allTokens, c.codeOf(outer)...)
	}
	seen := map[string]bool{}
	for range 2 {
		for _, name := range namesIn(t.allTokens) {
			for _, helper := range nearest(c.helpers[name], t.File.Path) {
				if !seen[name] && (helper.outer == nil || helper.path == t.File.Path) {
					t.allTokens = append(t.allTokens, helper.tokens...)
				}
			}
			seen[name] = true
		}
	}
	t.title = c.read([]syntax.Token{{Text: t.FullName(), Sort: syntax.Quoted}})
	t.own, t.all, t.asserted = c.read(t.tokens), c.read(t.allTokens), c.read(asserted)
	t.expectsError = t.own.errorStatuses() != nil || t.File.Language != syntax.Go && knockout.Refuses(asserted)
}

// assertedIn gives those of a file's tokens that stand in its assertions.
func (c *code) assertedIn(path string, tokens []syntax.Token) (asserted []syntax.Token) {
	for _, assertion := range syntax.Derived(c.file(path), testcases.Assertions) {
		if !assertion.IsSwallowed {
			asserted = append(asserted, lists.Filter(tokens, func(token syntax.Token) bool {
				return assertion.Line <= token.Line && token.Line <= assertion.EndLine
			})...)
		}
	}
	return asserted
}

// mayRun reports whether the test, or the code of its steps, is in a language that can call that of a file.
func (t *test) mayRun(path string) bool {
	family := func(path string) syntax.Language {
		language := syntax.LanguageOf(path)
		return cmp.Or(map[syntax.Language]syntax.Language{syntax.TypeScript: syntax.JavaScript, syntax.Kotlin: syntax.Java}[language], language)
	}
	return family(t.File.Path) == family(path) ||
		slices.ContainsFunc(t.Steps, func(step testcases.Step) bool { return family(step.Path) == family(path) })
}

// isAmong reports whether the test is one of some, or lies in one.
func (t *test) isAmong(others []*testcases.Test) bool {
	for outer := t.Test; outer != nil; outer = outer.Parent {
		if slices.ContainsFunc(others, func(other *testcases.Test) bool {
			return other.File.Path == outer.File.Path && other.Line == outer.Line && other.Name == outer.Name
		}) {
			return true
		}
	}
	return false
}

func (t *test) label() string { return redact.Text(t.FullName()) }
