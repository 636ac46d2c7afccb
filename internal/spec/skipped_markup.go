package spec

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

var (
	htmlComment = lazy.Regexp(`(?s)<!--.*?-->`)
	htmlTag     = lazy.Regexp(`</?[a-zA-Z][^<>]*>|\*+`)
)

// scanMarkup finds the requirements that never became blocks: those in HTML tags, and those after a comment or a
// fence that is not closed. What a closed one holds is an example, or is meant to be hidden.
func (l leftovers) scanMarkup(text string) {
	text = htmlComment().ReplaceAllStringFunc(text, blankLines)
	type hidden struct {
		declaration
		line int32
	}
	var found []hidden
	fence, beforeFence, number := "", 0, int32(0)
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(strings.TrimLeft(line, " \t>"))
		switch {
		case fence == "" && isCodeFence(line):
			fence, beforeFence = line[:len(line)-len(strings.TrimLeft(line, line[:1]))], len(found)
		case fence != "" && strings.HasPrefix(line, fence) && strings.Trim(line, fence) == "":
			fence, found = "", found[:beforeFence]
		case l.lines[number] || strings.Contains(line, "~~") || !strings.Contains(line, "R"):
		default:
			d, declares := parseDeclaration(markdown.Text{Plain: oneLine(htmlTag().ReplaceAllString(line, " "))})
			if declares && d.functional && obligation().MatchString(d.text) {
				found = append(found, hidden{d, number})
			}
		}
	}
	for _, s := range found {
		if l.isNew(s.id) {
			l.skip(skippedHidden, s.id, s.text, markdown.Position{Line: s.line, Column: 1})
		}
	}
}
