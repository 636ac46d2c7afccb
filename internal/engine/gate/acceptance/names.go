package acceptance

import (
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// testName is a name by which a criterion may point at a test.
type testName struct {
	name string
	// within holds the files, classes and titles that are said to hold the test.
	within []string
}

var (
	quoted        = lazy.Regexp("`([^`]+)`|\"([^\"]+)\"|“([^”]+)”")
	testReference = lazy.Regexp(`(?:[\w./-]+(?:::|#|\.))*\b(?:Test[A-Z0-9_]|test[A-Z_])\w*(?:(?:/|::|#|\.)\w[\w-]*)*`)
	qualifier     = lazy.Regexp(`::|#| > | › `)
)

func testNames(lines []string) []testName {
	var names []testName
	for _, line := range lines {
		for _, match := range quoted().FindAllStringSubmatch(line, -1) {
			names = append(names, splitName(match[1]+match[2]+match[3]))
		}
		if strings.Contains(line, "est") {
			names = append(names, lists.Map(testReference().FindAllString(line, -1), splitName)...)
		}
	}
	// A single word, such as `parse`, is more likely to mean the code than its test.
	return slices.DeleteFunc(names, func(n testName) bool {
		return len(n.within) == 0 && len(english.NameOf(n.name)) < 2 && !strings.Contains(n.name, " ")
	})
}

func splitName(reference string) testName {
	parts := qualifier().Split(strings.TrimSuffix(reference, "()"), -1)
	last := parts[len(parts)-1]
	if !strings.Contains(last, " ") && syntax.LanguageOf(last) == "" {
		parts = append(parts[:len(parts)-1], strings.Split(last, ".")...)
	}
	return testName{parts[len(parts)-1], parts[:len(parts)-1]}
}

// catalogue finds declared tests by name and by wording.
type catalogue struct {
	byName map[string][]*testcases.Test
	all    []*testcases.Test
	// byWord and words are made for the first suggestion.
	byWord map[string][]int
	words  [][]string
}

func newCatalogue(files []*testcases.Facts) *catalogue {
	c := &catalogue{byName: map[string][]*testcases.Test{}, all: lists.FlatMap(files, (*testcases.Facts).Runnable)}
	for _, test := range c.all {
		name := test.Name
		if test.File.Language == syntax.Go && test.Parent != nil && !test.Parent.IsGroup {
			name = strings.ReplaceAll(test.FullName(), " ", "_")
		}
		c.byName[name] = append(c.byName[name], test)
	}
	return c
}

func (c *catalogue) named(reference testName) []*testcases.Test {
	return slices.DeleteFunc(slices.Clone(c.byName[reference.name]), func(test *testcases.Test) bool {
		holders := append(test.Titles(), strings.Split(strings.TrimSuffix(test.File.Path, path.Ext(test.File.Path)), "/")...)
		return slices.ContainsFunc(reference.within, func(holder string) bool {
			return !slices.Contains(holders, holder) && !strings.HasSuffix("/"+test.File.Path, "/"+strings.TrimPrefix(holder, "./"))
		})
	})
}

func contentWords(text string) []string {
	var words []string
	for _, word := range english.NameOf(text) {
		if word != "test" && len(word) > 2 && english.IsContent(word) {
			words = append(words, english.Singular(word))
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// lookAlike gives the test whose name shares the most words with a title, if that is at least half of them.
func (c *catalogue) lookAlike(title string) (best *testcases.Test) {
	const mostForAWord = 50 // A commoner word says little, and its tests are found by their rarer ones.
	if c.byWord == nil {
		c.byWord = map[string][]int{}
		for i, test := range c.all {
			c.words = append(c.words, contentWords(test.FullName()))
			for _, word := range c.words[i] {
				if len(c.byWord[word]) < mostForAWord {
					c.byWord[word] = append(c.byWord[word], i)
				}
			}
		}
	}
	words := contentWords(title)
	most, isInTitle := max(1, (len(words)-1)/2), lists.Set(words)
	for _, word := range words {
		for _, i := range c.byWord[word] {
			if shared := lists.Count(c.words[i], func(other string) bool { return isInTitle[other] }); shared > most {
				best, most = c.all[i], shared
			}
		}
	}
	return best
}
