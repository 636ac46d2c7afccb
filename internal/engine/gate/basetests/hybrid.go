package basetests

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// ServesTests reports whether a file is a test, or data that tests compare with.
func ServesTests(name string) bool {
	folders := syntax.Path{Folder: path.Dir(name) + "/"}
	return syntax.IsTestPath(name) || folders.Under("testdata", "__snapshots__", "snapshots", "__fixtures__", "src/test") ||
		text.HasAnySuffix(name, ".snap", ".snapshot", ".golden", ".ambr")
}

// runHybrid runs the base's tests, under the base's settings, on the new code. It runs those that the change could have affected.
func (c *comparison) runHybrid(ctx context.Context) (result lab.Result) {
	c.hybrid = lab.Experiment{
		Title: "running the base's tests on the new code", Files: c.Lab.AsBase(ctx, slices.Concat(c.TestSide, c.Settings)),
		Projects: slices.Compact(lists.Map(c.Base.Tests, func(test toolchain.TestResult) string { return test.Project })),
	}
	c.putBackInlineTests()
	tests, isAll := c.affectedTests()
	if c.hybrid.Tests = tests; isAll {
		c.hybrid.Tests = nil
	} else if tests == nil {
		return result
	}
	// Old tests may not compile with the new code, and an old manifest may lack a dependency. The other tests can still judge.
	const mostTries = 3
	for range mostTries {
		result = c.Lab.Run(ctx, c.pass, c.hybrid)
		culprits := lists.Map(result.Problems, func(problem toolchain.Problem) string { return problem.Path })
		culprits = lists.Filter(culprits, func(name string) bool { return c.hybrid.Files[name] != nil })
		if !result.DoesNotBuild || culprits == nil {
			culprits = lists.Filter(c.Manifests, func(name string) bool { return c.hybrid.Files[name] != nil })
		}
		if result.Err != nil || !result.DoesNotBuild && len(result.Tests) > 0 || culprits == nil {
			break
		}
		for _, name := range culprits {
			delete(c.hybrid.Files, name)
			c.notPutBack[name] = true
		}
	}
	return result
}

// affectedTests is all of them once the change edits anything that tests share.
func (c *comparison) affectedTests() (tests []toolchain.TestResult, isAll bool) {
	if c.Settings != nil || slices.ContainsFunc(c.TestSide, func(name string) bool { return !c.declaresTests(name) }) {
		return nil, true
	}
	sharesEdit := map[string]bool{}
	for _, b := range c.after {
		// A new file's helpers may be meant for all, as Go's TestMain is.
		if old := c.origins[b]; b.test == nil && old == nil && slices.ContainsFunc(b.tokens, isGlobalHook) {
			return nil, true
		} else if b.test == nil && old != nil && old.key() != b.key() {
			sharesEdit[old.file.Path] = true
		}
	}
	for _, old := range c.before {
		if now := c.heirs[old]; old.test != nil && (now == nil || now.key() != old.key() || sharesEdit[old.file.Path] ||
			old.test.IsExample && !old.test.IsSameExample(now.test)) {
			tests = append(tests, c.baseRun.Of(old.test)...)
		}
	}
	return tests, false
}

func (c *comparison) declaresTests(name string) bool {
	declares := func(v *edits.Version) bool { return v.Path == name && v.Tests != nil }
	return slices.ContainsFunc(c.Edits.Before, declares) || slices.ContainsFunc(c.Edits.After, declares)
}

func isGlobalHook(token syntax.Token) bool {
	return token.Sort == syntax.Word && text.OneOf(token.Text, "TestMain", "init")
}

// putBackInlineTests is for a language that keeps tests in the product's files.
func (c *comparison) putBackInlineTests() {
	outermost := func(v *edits.Version) []*testcases.Test {
		if v.Tests == nil {
			return nil
		}
		return lists.Filter(v.Tests.Tests, func(test *testcases.Test) bool { return test.Parent == nil && !test.IsExample })
	}
	for _, now := range c.Edits.After {
		old := lists.Find(c.Edits.Before, func(v *edits.Version) bool { return v.Path == c.Lab.Code.Change.BaseName(now.Path) })
		if old == nil || now.IsTest || old.Tests == nil {
			continue
		}
		lines, oldLines := strings.Split(now.Text, "\n"), strings.Split(old.Text, "\n")
		for _, was := range old.Tests.Tests {
			isSame := func(test *testcases.Test) bool { return was.IsExample && test.IsExample && test.Name == was.Name }
			if example := lists.Find(now.Tests.Runnable(), isSame); example != nil && !was.IsSameExample(example) {
				clear(lines[example.FirstLine-1 : example.EndLine])
				lines[example.EndLine-1] = strings.Join(oldLines[was.FirstLine-1:was.EndLine], "\n")
			}
		}
		for _, test := range outermost(now) {
			clear(lines[test.FirstLine-1 : test.EndLine])
		}
		for _, test := range outermost(old) {
			lines = append(lines, oldLines[test.FirstLine-1:test.EndLine]...)
		}
		c.hybrid.Files[now.Path] = []byte(strings.Join(lines, "\n"))
	}
}
