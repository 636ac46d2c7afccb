package testcases

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/syntax"
)

// TagName gives the last part of what a tag calls: "skip" for @pytest.mark.skip("slow").
func TagName(text string) string {
	text = strings.TrimLeft(text, "@#[ ")
	if end := strings.IndexAny(text, "(=] \n"); end >= 0 {
		text = text[:end]
	}
	return text[strings.LastIndexAny(text, `.:\`)+1:]
}

// HasTag reports whether a tag has one of the names.
func HasTag(tags []Tag, names ...string) bool {
	return slices.ContainsFunc(tags, func(tag Tag) bool { return slices.Contains(names, TagName(tag.Text)) })
}

// TagsOf makes a tag of each node of the kinds.
func TagsOf(nodes []*syntax.Node, kinds ...syntax.Kind) []Tag {
	tagged := lists.Filter(nodes, func(node *syntax.Node) bool { return node.IsA(kinds...) })
	return lists.Map(tagged, func(node *syntax.Node) Tag { return Tag{node.Text, node.Line} })
}

// TagHolds reports whether a tag with the name holds a word.
func TagHolds(tags []Tag, name, word string) bool {
	return slices.ContainsFunc(tags, func(tag Tag) bool { return TagName(tag.Text) == name && strings.Contains(tag.Text, word) })
}
