// Package testcases finds the tests that a file declares, ties them to the
// results of a run, and warns of tests that prove nothing or that a change drops.
package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// Facts holds the tests of one file.
type Facts struct {
	Path     string
	Language syntax.Language
	// Tests lists groups too, each before what it holds.
	Tests []*Test

	// broken says that the file was only partly parsed.
	broken bool
}

// Skip says whether the source keeps a test from running.
type Skip int

// The degrees of skipping. A test that is expected to fail is always skipped.
const (
	NeverSkipped Skip = iota
	SometimesSkipped
	AlwaysSkipped
)

// Wildcard stands in a name for a part that only the run knows.
const Wildcard = "…"

// Test is a test, or a group of tests.
type Test struct {
	// Name is the function's name or the title.
	Name string
	// Parent is the describe block, class, module or Go test around it.
	Parent   *Test
	Children []*Test
	// IsGroup says that it only holds tests, and has no result of its own.
	IsGroup bool
	// Line is where it is declared. The comments from FirstLine to EndLine are its own.
	Line, FirstLine, EndLine int
	// Tags holds its decorators, annotations, attributes, options and docstring.
	Tags []Tag
	// Skip takes in what is around the test.
	Skip    Skip
	Asserts bool

	// body is a checksum by which a renamed test is recognised.
	body uint32
	// IsRow says that it is a row of a table, whose code is that of a sibling.
	IsRow bool
}

// Tag is a piece of source that labels a test.
type Tag struct {
	Text string
	Line int
}

// Titles gives the names of what encloses the test, outermost first.
func (t *Test) Titles() []string {
	var titles []string
	for outer := t.Parent; outer != nil; outer = outer.Parent {
		titles = append(titles, outer.Name)
	}
	slices.Reverse(titles)
	return titles
}

// Runnable gives the test itself, or all the tests of a group.
func (t *Test) Runnable() []*Test {
	if !t.IsGroup {
		return []*Test{t}
	}
	var tests []*Test
	for _, child := range t.Children {
		tests = append(tests, child.Runnable()...)
	}
	return tests
}

// FullName gives a test's name after its titles, as its language writes that.
func (f *Facts) FullName(test *Test) string {
	return strings.Join(append(test.Titles(), test.Name), f.dialect().Separator)
}

// Scan gives the tests that a file declares, or nil if there are none.
func Scan(file *syntax.File) *Facts { return syntax.Derived(file, scan) }

func scan(file *syntax.File) *Facts {
	if !file.IsParsed() || file.IsGenerated || !MayHoldTests(file.Path) {
		return nil
	}
	c := &Collector{File: file}
	dialects[file.Language].Read(c)
	tests := slices.DeleteFunc(c.Tests, func(test *Test) bool { return len(test.Runnable()) == 0 })
	if len(tests) == 0 {
		return nil
	}
	return &Facts{Path: file.Path, Language: file.Language, Tests: tests, broken: file.ErrorLine > 0}
}

// MayHoldTests reports whether Scan looks for tests in a file.
func MayHoldTests(path string) bool {
	language := syntax.LanguageOf(path)
	return language != "" && (dialects[language].InAnyFile || syntax.IsTestPath(path))
}
