package spec

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
)

// A label is a paragraph that serves as a heading, such as "**Edge cases**:".
// Labels rank below all real headings, and those that name something above the rest.
const (
	storyLabelLevel = iota + 7
	namingLabelLevel
	labelLevel

	maxLabelLength = 40
)

// section is a heading or a label with all that stands under it.
type section struct {
	markdown.Position
	title    markdown.Text
	level    int
	topic    topic // That of the title, else the parent's.
	ownTopic bool
	parent   *section
	blocks   []*markdown.Block
	children []*section

	requirementID string // The requirement that the title declares.
	read          bool   // Something was taken from it.
	routes        ownership
}

func (s *section) isLabel() bool { return s.level >= storyLabelLevel }

// heading gives the title of the nearest real heading.
func (s *section) heading() string {
	for s.isLabel() {
		s = s.parent
	}
	return shortTitle(s.title.Plain)
}

// shortTitle bounds a title that is copied into all that stands under it. A rule
// typed right under a paragraph makes a heading of the whole paragraph.
func shortTitle(title string) string {
	const longest = 400
	return strings.ToValidUTF8(title[:min(len(title), longest)], "")
}

// isUnder reports whether s or a section above it is about the topic.
func (s *section) isUnder(wanted topic) bool {
	return s != nil && (s.topic == wanted || s.parent.isUnder(wanted))
}

// walk visits s and, wherever visit returns true, the sections below.
func (s *section) walk(visit func(*section) bool) {
	if visit(s) {
		for _, child := range s.children {
			child.walk(visit)
		}
	}
}

// contents gives the blocks under s, with the titles of its sections as
// paragraphs. It leaves out the sections for which skip is true.
func (s *section) contents(skip func(*section) bool) []*markdown.Block {
	var blocks []*markdown.Block
	s.walk(func(below *section) bool {
		if below != s {
			if skip(below) {
				return false
			}
			blocks = append(blocks, &markdown.Block{Position: below.Position, Text: below.title})
		}
		below.read = true
		blocks = append(blocks, below.blocks...)
		return true
	})
	return blocks
}

func outline(blocks []*markdown.Block) *section {
	root := &section{}
	current := root
	title := documentTitle(blocks)
	for _, block := range lists.FlatMap(blocks, splitParagraph) {
		level := block.Level
		if block.Kind == markdown.Paragraph {
			level = levelOfLabel(block.Text)
		}
		if level == 0 {
			current.blocks = append(current.blocks, block)
			continue
		}
		for current.level >= level {
			current = current.parent
		}
		current = current.open(block, level, block == title)
	}
	return root
}

// documentTitle finds the heading that names the feature, whose words say
// nothing about what is under it.
func documentTitle(blocks []*markdown.Block) *markdown.Block {
	headings := lists.Filter(blocks, func(block *markdown.Block) bool { return block.Kind == markdown.Heading })
	top := lists.Filter(headings, func(heading *markdown.Block) bool { return heading.Level == 1 })
	if len(top) > 0 && ((len(top) == 1 && len(headings) > 1) || strings.ContainsAny(top[0].Text.Plain, ":：")) {
		return top[0]
	}
	return nil
}

func (s *section) open(title *markdown.Block, level int, isDocumentTitle bool) *section {
	child := &section{Position: title.Position, title: title.Text, level: level, parent: s}
	if !isDocumentTitle && !namesSomething(title.Text) {
		child.topic = topicOf(title.Text.Plain)
	}
	// "Security Requirements" under "Non-Functional Requirements" are non-functional still.
	if child.topic == topicRequirements && (s.topic == topicQualities || s.topic == topicCitations) {
		child.topic = topicNone
	}
	child.ownTopic, child.topic = child.topic != topicNone, cmp.Or(child.topic, s.topic)
	s.children = append(s.children, child)
	return child
}

// namesSomething reports whether a title is that of one story, scenario or requirement.
func namesSomething(title markdown.Text) bool {
	words := withoutNumbering(title.Plain)
	return startsWithID(words) || storyHeading().MatchString(words) || scenarioHeading().MatchString(words) ||
		numberedRequirement().MatchString(words) || namedRequirement().MatchString(words)
}

// levelOfLabel is 0 for a paragraph that is no label.
func levelOfLabel(text markdown.Text) int {
	words := strings.TrimRight(text.Plain, " :：")
	lead := text.Lead()
	rest := strings.Trim(text.Plain[len(lead):], " :：")
	bold := lead != "" && (rest == "" || isParenthesis(rest))
	short := words != text.Plain && utf8.RuneCountInString(words) <= maxLabelLength
	switch {
	case !bold && !short, hasKeywords(text):
		return 0
	case storyHeading().MatchString(words):
		return storyLabelLevel
	case namesSomething(text) && bold:
		return namingLabelLevel
	case startsWithID(words):
		return 0
	case bold || topicOf(words) != topicNone:
		return labelLevel
	}
	return 0
}

func isParenthesis(text string) bool {
	return (strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")")) || (strings.HasPrefix(text, "（") && strings.HasSuffix(text, "）"))
}

// splitParagraph parts what Markdown joins but authors mean apart: lines that
// each declare a requirement, and a label with no blank line around it.
func splitParagraph(block *markdown.Block) []*markdown.Block {
	if block.Kind != markdown.Paragraph && block.Kind != markdown.Item {
		return []*markdown.Block{block}
	}
	parts := splitText(block, startsBlock)
	parts[len(parts)-1].Children = lists.FlatMap(block.Children, splitParagraph)
	return parts
}

// splitText cuts a block before each line for which starts is true. The parts have no children.
func splitText(block *markdown.Block, starts func(previous, line markdown.Text) bool) []*markdown.Block {
	var parts []*markdown.Block
	text, start, position := block.Text, 0, block.Position
	for i := 1; i < len(text.Lines); i++ {
		if line := text.Lines[i]; !text.InCode(line.Offset-1) || !text.InCode(line.Offset) {
			if starts(text.Line(i-1), text.Line(i)) {
				parts = append(parts, &markdown.Block{Position: position, Kind: block.Kind, Text: text.Slice(start, line.Offset)})
				start, position = line.Offset, line.Position
			}
		}
	}
	if start > 0 {
		text = text.Slice(start, len(text.Plain))
	}
	return append(parts, &markdown.Block{Position: position, Kind: block.Kind, Text: text})
}

func startsBlock(previous, line markdown.Text) bool {
	if declared, ok := parseDeclaration(line); ok && declared.marked && (declared.functional || line.Lead() != "") {
		return true
	}
	return isTopicLabel(previous) || isTopicLabel(line) || oddMarker().MatchString(line.Plain)
}

// oddMarker is the start of an item that Markdown does not take for one.
var oddMarker = lazy.Regexp(`^\d+[a-z]\. `)

func isTopicLabel(line markdown.Text) bool {
	marked := strings.HasSuffix(line.Plain, ":") || strings.HasSuffix(line.Plain, "：") || line.Lead() == line.Plain
	return marked && line.Lead() != "" && levelOfLabel(line) == labelLevel && topicOf(line.Plain) != topicNone
}

func linesOf(blocks ...*markdown.Block) []string { return markdown.Flatten(blocks) }
