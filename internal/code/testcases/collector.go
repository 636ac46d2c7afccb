package testcases

import (
	"hash/crc32"
	"slices"
	"sort"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Dialect is how a language declares its tests, and how its runners name them.
type Dialect struct {
	Read func(*Collector)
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
	test.Name, test.Line, test.EndLine = name.String(), node.Line, node.EndLine
	if name != nil {
		test.Line = name.Line
	}
	if test.IsGroup {
		return c.Add(test, start, "")
	}
	test.Asserts = test.Asserts || c.Asserts(body)
	test.Skip = max(test.Skip, SkipIn(body))
	return c.Add(test, start, body.String())
}

// TagHolds reports whether a tag with the name holds a word.
func TagHolds(tags []Tag, name, word string) bool {
	return slices.ContainsFunc(tags, func(tag Tag) bool { return TagName(tag.Text) == name && strings.Contains(tag.Text, word) })
}

// Collector gathers the tests of one file.
type Collector struct {
	File  *syntax.File
	Tests []*Test
	// helpers says, for each function of the file, whether it asserts.
	helpers map[string]bool
}

// Add keeps a test whose source, tags included, starts at the offset start.
func (c *Collector) Add(test *Test, start int, body string) *Test {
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

// TagName gives the last part of what a tag calls: "skip" for @pytest.mark.skip("slow").
func TagName(text string) string {
	text = strings.TrimLeft(text, "@#[ ")
	if end := strings.IndexAny(text, "(=] \n"); end >= 0 {
		text = text[:end]
	}
	return text[strings.LastIndexAny(text, ".:")+1:]
}

// HasTag reports whether a tag has one of the names.
func HasTag(tags []Tag, names ...string) bool {
	return slices.ContainsFunc(tags, func(tag Tag) bool { return slices.Contains(names, TagName(tag.Text)) })
}

// TagsOf makes a tag of each node of the kinds.
func TagsOf(nodes []*syntax.Node, kinds ...syntax.Kind) []Tag {
	var tags []Tag
	for _, node := range nodes {
		if node.IsA(kinds...) {
			tags = append(tags, Tag{node.Text, node.Line})
		}
	}
	return tags
}
