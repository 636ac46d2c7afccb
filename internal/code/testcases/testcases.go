// Package testcases finds the tests that a file declares, ties them to the
// results of a run, and warns of tests that prove nothing or that a change drops.
package testcases

import (
	"hash/crc32"
	"slices"
	"sort"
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

// wildcard stands in a name for a part that only the run knows.
const wildcard = "…"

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
	// isRow says that it is a row of a table, whose code is that of a sibling.
	isRow bool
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
	separator := " > "
	switch f.Language {
	case syntax.Go:
		separator = "/"
	case syntax.Python, syntax.Java:
		separator = "."
	case syntax.Rust:
		separator = "::"
	}
	return strings.Join(append(test.Titles(), test.Name), separator)
}

// Scan gives the tests that a file declares, or nil if there are none.
func Scan(file *syntax.File) *Facts { return syntax.Derived(file, scan) }

func scan(file *syntax.File) *Facts {
	if file.Unavailable != "" || file.IsGenerated || !MayHoldTests(file.Path) {
		return nil
	}
	c := &collector{file: file}
	switch file.Language {
	case syntax.Go:
		c.readGo()
	case syntax.Python:
		c.readPython(file.Root, nil)
	case syntax.Java:
		c.readJava(file.Root, nil)
	case syntax.Rust:
		if strings.Contains(file.Text, "test") {
			c.readRust(file.Root, nil)
		}
	default:
		c.readScript(file.Root, nil)
		c.skipUnfocused()
	}
	tests := slices.DeleteFunc(c.tests, func(test *Test) bool { return len(test.Runnable()) == 0 })
	if len(tests) == 0 {
		return nil
	}
	return &Facts{Path: file.Path, Language: file.Language, Tests: tests, broken: file.ErrorLine > 0}
}

// MayHoldTests reports whether Scan looks for tests in a file.
func MayHoldTests(path string) bool {
	language := syntax.LanguageOf(path)
	return language == syntax.Rust || language != "" && syntax.IsTestPath(path)
}

// collector gathers the tests of one file.
type collector struct {
	file  *syntax.File
	tests []*Test
	// focused holds the tests and groups that are marked "only".
	focused map[*Test]bool
	// helpers says, for each function of the file, whether it asserts.
	helpers map[string]bool
}

// add keeps a test whose source, tags included, starts at the offset start.
func (c *collector) add(test *Test, start int, body string) *Test {
	test.Name, test.body = strings.Clone(test.Name), crc32.ChecksumIEEE([]byte(body))
	test.FirstLine = test.Line
	for i, tag := range test.Tags {
		test.Tags[i].Text, test.FirstLine = strings.Clone(tag.Text), min(test.FirstLine, tag.Line)
	}
	test.FirstLine = min(test.FirstLine, c.firstCommentLine(start, test.Line))
	if parent := test.Parent; parent != nil {
		parent.Children = append(parent.Children, test)
		test.Skip = max(test.Skip, parent.Skip)
	}
	c.tests = append(c.tests, test)
	return test
}

// firstCommentLine finds where the comments start that lead up to an offset.
func (c *collector) firstCommentLine(start, line int) int {
	text, comments := c.file.Text, c.file.Comments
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

func tagsOf(nodes []*syntax.Node, kinds ...string) []Tag {
	var tags []Tag
	for _, node := range nodes {
		if node.Is(kinds...) {
			tags = append(tags, Tag{node.Text, node.Line})
		}
	}
	return tags
}

// tagName gives the last part of what a tag calls: "skip" for @pytest.mark.skip("slow").
func tagName(text string) string {
	text = strings.TrimLeft(text, "@#[ ")
	if end := strings.IndexAny(text, "(=] \n"); end >= 0 {
		text = text[:end]
	}
	return text[strings.LastIndexAny(text, ".:")+1:]
}

func hasTag(tags []Tag, names ...string) bool {
	return slices.ContainsFunc(tags, func(tag Tag) bool { return slices.Contains(names, tagName(tag.Text)) })
}
