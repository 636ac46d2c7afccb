package testcases

import (
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/code/syntax"
)

// TitleOf gives the text of a string, with a Wildcard for each part that only the run knows.
func TitleOf(title *syntax.Node) string {
	var name strings.Builder
	switch operator := title.Part(syntax.Operator).String(); {
	case title.IsA(syntax.Binary) && (operator == "+" || operator == "."):
		return TitleOf(title.Part(syntax.Target)) + TitleOf(title.Part(syntax.Value))
	case !title.IsA(syntax.String, syntax.Strings):
		return Wildcard
	}
	for _, part := range title.All() {
		switch {
		case part.IsA(syntax.StringPart) && title.Text[0] == '\'':
			name.WriteString(strings.ReplaceAll(part.Text, `\'`, "'"))
		case part.IsA(syntax.StringPart):
			name.WriteString(part.Text)
		case part.IsA(syntax.Escape):
			plain, err := strconv.Unquote(`"` + part.Text + `"`)
			if err != nil {
				plain = strings.TrimPrefix(part.Text, `\`)
			}
			name.WriteString(plain)
		default:
			name.WriteString(TitleOf(part))
		}
	}
	return name.String()
}

// AddTitled keeps a test or a group that a call declares. One that has no body is still to be written.
func (c *Collector) AddTitled(test *Test, call, body *syntax.Node) *Test {
	test.Line, test.EndLine = call.Line, call.EndLine
	if test.IsGroup {
		return c.Add(test, call.Start, "")
	}
	if body == nil {
		test.Skip = AlwaysSkipped
	}
	test.Asserts, test.Skip = test.Asserts || c.Asserts(body), max(test.Skip, c.skipIn(body))
	return c.Add(test, call.Start, body.String())
}

// Focus notes that the source asks for a test or a group to run alone.
func (c *Collector) Focus(test *Test) { c.focused = append(c.focused, test) }

// skipUnfocused marks what a focus elsewhere in the file may keep from running.
func (c *Collector) skipUnfocused() {
	runs := map[*Test]bool{}
	for _, focused := range c.focused {
		for _, test := range focused.Runnable() {
			runs[test] = true
		}
	}
	for _, test := range c.Tests {
		if c.focused != nil && !test.IsGroup && !runs[test] {
			test.Skip = max(test.Skip, SometimesSkipped)
		}
	}
}

// skipIn adds the calls that the dialect knows to those of SkipIn.
func (c *Collector) skipIn(body *syntax.Node) Skip {
	skips := c.facts.dialect().Skips
	if skips == nil {
		return SkipIn(body)
	}
	skip := NeverSkipped
	body.Walk(func(node *syntax.Node) bool {
		if receiver, name := callee(node); name != "" {
			found := skips(receiver, name)
			if node != body && node.Parent != body && (!node.Parent.IsA(syntax.Statement) || node.Parent.Parent != body) {
				found = min(found, SometimesSkipped)
			}
			skip = max(skip, found)
		}
		return true
	})
	return skip
}

// SkipAll applies the skips in a hook, such as setUp, to the group whose tests it runs before.
func (c *Collector) SkipAll(group *Test, hook *syntax.Node) {
	if group != nil {
		group.Skip = max(group.Skip, c.skipIn(hook))
		for _, test := range group.Runnable() {
			test.Skip = max(test.Skip, group.Skip)
		}
	}
}
