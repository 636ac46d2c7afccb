package kotlin

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/code/testcases"
)

// spec reads a class of Kotest, which declares its tests by calls.
type spec struct{ *testcases.Collector }

var (
	specName  = lazy.Regexp(`^[\w.]*Spec\b`)
	groupWord = lazy.Regexp(`^(?:context|describe|given|when|and|feature)$`)
	testWord  = lazy.Regexp(`^(?:test|it|should|then|scenario|expect)$`)
)

func (s spec) read(root *syntax.Node, parent *testcases.Test) {
	root.Walk(func(node *syntax.Node) bool {
		word, title, options, lambda := partsOf(node)
		if title == nil || lambda == nil {
			return !node.IsA(syntax.Routine) || node == root
		}
		test := &testcases.Test{Parent: parent, Name: testcases.TitleOf(title)}
		if plain, isOff := strings.CutPrefix(word, "x"); isOff {
			word, test.Skip = plain, testcases.AlwaysSkipped
		}
		test.IsGroup = groupWord().MatchString(word) || word == "-" || word == "should" && node.Part(syntax.Owner) == title
		if !test.IsGroup && word != "" && !testWord().MatchString(word) {
			return true
		}
		s.readOptions(test, options)
		test.IsInName, test.Aliases = test.IsGroup, reportedNames(test, word)
		s.AddTitled(test, node, lambda.Part(syntax.Body))
		if test.IsGroup {
			s.read(lambda, test)
		}
		return false
	})
}

// partsOf takes apart test("a") {}, "a" {}, "a" should {} and "a" - {}, each perhaps with .config(...) before its lambda.
func partsOf(node *syntax.Node) (word string, title *syntax.Node, options []*syntax.Node, lambda *syntax.Node) {
	if node.IsA(syntax.Binary) && node.Part(syntax.Operator).String() == "-" && node.At(0).IsA(syntax.String) {
		return "-", node.At(0), nil, node.Child(syntax.Arrow)
	}
	arguments, head := node.Part(syntax.Arguments), node
	if !node.IsA(syntax.Call) || !arguments.Last().IsA(syntax.Arrow) {
		return "", nil, nil, nil
	}
	if node.Part(syntax.Name).String() == "config" {
		head, options = node.Part(syntax.Owner), arguments.Children[:len(arguments.Children)-1]
	}
	word = strings.ToLower(strings.Trim(head.Part(syntax.Name).String(), "`"))
	switch first := head.Part(syntax.Arguments).At(0); {
	case head.IsA(syntax.String):
		title = head
	case head.At(0).IsA(syntax.String):
		title = head.At(0)
	case word != "" && head.Part(syntax.Owner) == nil && !first.IsA(syntax.Arrow):
		title = first
	}
	return word, title, options, arguments.Last()
}

func (s spec) readOptions(test *testcases.Test, options []*syntax.Node) {
	for _, option := range options {
		test.Tags = append(test.Tags, testcases.Tag{Text: option.Text, Line: option.Line})
		switch key, value := option.Part(syntax.Key).String(), option.Part(syntax.Value).String(); {
		case key == "enabled" && value == "false":
			test.Skip = testcases.AlwaysSkipped
		case strings.HasPrefix(key, "enabled") && value != "true":
			test.Skip = max(test.Skip, testcases.SometimesSkipped)
		}
	}
	if plain, isOff := strings.CutPrefix(test.Name, "!"); isOff {
		test.Name, test.Skip = plain, testcases.AlwaysSkipped
	} else if plain, isFocused := strings.CutPrefix(test.Name, "f:"); isFocused {
		test.Name = strings.TrimSpace(plain)
		s.Focus(test)
	}
}

// reportedNames gives the title with the word that its style puts before it, and with the titles of its groups.
func reportedNames(test *testcases.Test, word string) (names []string) {
	own := test.Name
	switch {
	case word == "should" && test.IsGroup:
		own += " should"
	case word == "should":
		own = "should " + own
	case text.OneOf(word, "given", "when", "and", "then", "feature", "scenario", "describe", "expect"):
		own = strings.ToUpper(word[:1]) + word[1:] + ": " + own
	}
	names = []string{own}
	if group := test.Parent; group.IsInName {
		for i, separator := range []string{" ", " -- "} {
			names = append(names, group.Aliases[min(i+1, len(group.Aliases)-1)]+separator+own)
		}
	}
	if test.IsGroup {
		return names
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == test.Name })
}
