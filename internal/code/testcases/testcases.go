// Package testcases finds the tests that a file declares, ties them to the
// results of a run, and warns of tests that prove nothing or that a change drops.
package testcases

import (
	"hash/crc32"
	"sort"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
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
	// Aliases are the other names under which a runner may report it.
	Aliases []string
	// Namespace is the package of an outermost class, with dots, where its folders need not tell that.
	Namespace string
	File      *Facts
	// Parent is the describe block, class, module or Go test around it.
	Parent   *Test
	Children []*Test
	// IsGroup says that it only holds tests, and has no result of its own.
	IsGroup bool
	// IsInName says that it is a group which runners put in the names of its tests, and not in their suite.
	IsInName bool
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
	// IsExample says that it is a doctest, whose lines are those of a function's documentation. A project need not run those.
	IsExample bool
	// Wording is set for a scenario of a feature file, and Steps holds the code of its steps.
	Wording string
	Steps   []Step
}

// Tag is a piece of source that labels a test.
type Tag struct {
	Text string
	Line int
}

// Titles gives the names of what encloses the test, outermost first.
func (t *Test) Titles() []string {
	if t.Parent == nil {
		return nil
	}
	return append(t.Parent.Titles(), t.Parent.Name)
}

// Runnable gives the test itself, or all the tests of a group.
func (t *Test) Runnable() []*Test {
	if !t.IsGroup {
		return []*Test{t}
	}
	return lists.FlatMap(t.Children, (*Test).Runnable)
}

// FullName gives the test's name after its titles, as its language writes that.
func (t *Test) FullName() string {
	return strings.Join(append(t.Titles(), t.Name), t.File.dialect().Separator)
}

// Runnable gives the tests of a file, which may be nil, without its groups.
func (f *Facts) Runnable() []*Test {
	if f == nil {
		return nil
	}
	return lists.Filter(f.Tests, func(test *Test) bool { return !test.IsGroup })
}

// Scan gives the tests that a file declares, or nil if there are none.
func Scan(file *syntax.File) *Facts { return syntax.Derived(file, scan) }

func scan(file *syntax.File) *Facts {
	if !file.IsParsed() || file.IsGenerated || !MayHoldTests(file.Path) && !file.IsTest {
		return nil
	}
	c := &Collector{File: file, facts: &Facts{Path: file.Path, Language: file.Language, broken: file.ErrorLine > 0}}
	dialects[file.Language].Read(c)
	c.skipUnfocused()
	if c.facts.Tests = lists.Filter(c.Tests, func(test *Test) bool { return len(test.Runnable()) > 0 }); c.facts.Tests == nil {
		return nil
	}
	return c.facts
}

// MayHoldTests reports whether Scan looks for tests in a file.
func MayHoldTests(path string) bool {
	language := syntax.LanguageOf(path)
	return language != "" && (dialects[language].InAnyFile || syntax.IsTestPath(path))
}

// Dialect is how a language declares its tests, and how its runners name them.
type Dialect struct {
	Read func(*Collector)
	// Assertions is for a language whose Reader gives no shared tree.
	Assertions func(*syntax.File) []Assertion
	// Skips says what a call does to the test that makes it. With none, the calls that SkipIn knows count.
	Skips func(receiver, name string) Skip
	// InAnyFile says that tests may lie among the product's code.
	InAnyFile bool
	// Separator joins the names of a test and of what encloses it.
	Separator string
	// HasTitles says that names are free text, which runners report whole.
	HasTitles bool
	// IsSuiteOf reports, where they are not, whether the outer names of a result's suite fit a file, whose path comes
	// in parts and without its extension. isPlaced says that the result itself names that file.
	IsSuiteOf func(file, outer []string, isPlaced bool) bool
}

var dialects = map[syntax.Language]*Dialect{}

// Register adds a language. Package lang calls it as the program starts.
func Register(language syntax.Language, dialect *Dialect) { dialects[language] = dialect }

func (f *Facts) dialect() *Dialect { return dialects[f.Language] }

var placeholder = lazy.Regexp(`%[-+#.\d]*[a-zA-Z#$]|\$[\w.#]+`)

// WithWildcards puts a Wildcard for each part of a title that a runner or a format fills in.
func WithWildcards(title string) string { return placeholder().ReplaceAllString(title, Wildcard) }

// AddDeclared keeps a test that is a function, or a group that is a class or a module.
func (c *Collector) AddDeclared(test *Test, node *syntax.Node, start int) *Test {
	name, body := node.Part(syntax.Name), node.Part(syntax.Body)
	test.Name, test.Line, test.EndLine = strings.Trim(name.String(), "`"), node.Line, node.EndLine
	if name != nil {
		test.Line = name.Line
	}
	if test.IsGroup {
		return c.Add(test, start, "")
	}
	test.Asserts = test.Asserts || c.Asserts(body)
	test.Skip = max(test.Skip, c.skipIn(body))
	return c.Add(test, start, body.String())
}

// Collector gathers the tests of one file.
type Collector struct {
	File  *syntax.File
	Tests []*Test
	facts *Facts
	// helpers says, for each function of the file, whether it asserts.
	helpers map[string]bool
	focused []*Test
}

// Add keeps a test whose source, tags included, starts at the offset start.
func (c *Collector) Add(test *Test, start int, body string) *Test {
	test.Name, test.body = strings.Clone(test.Name), crc32.ChecksumIEEE([]byte(body))
	test.Aliases, test.Namespace = lists.Map(test.Aliases, strings.Clone), strings.Clone(test.Namespace)
	test.File, test.FirstLine = c.facts, test.Line
	for i, tag := range test.Tags {
		test.Tags[i].Text, test.FirstLine = strings.Clone(tag.Text), min(test.FirstLine, tag.Line)
	}
	test.FirstLine = min(test.FirstLine, c.firstCommentLine(start, test.Line))
	if parent := test.Parent; parent != nil {
		parent.Children = append(parent.Children, test)
		test.Skip = max(test.Skip, parent.Skip)
	}
	c.Tests = append(c.Tests, test)
	return test
}

// firstCommentLine finds where the comments start that lead up to an offset.
func (c *Collector) firstCommentLine(start, line int) int {
	text, comments := c.File.Text, c.File.Comments
	for i := sort.Search(len(comments), func(i int) bool { return comments[i].Start >= start }) - 1; i >= 0; i-- {
		comment := comments[i]
		before := strings.TrimRight(text[:comment.Start], " \t")
		if strings.TrimSpace(text[min(comment.End, start):start]) != "" || before != "" && !strings.HasSuffix(before, "\n") {
			break
		}
		start, line = comment.Start, comment.Line
	}
	return line
}
