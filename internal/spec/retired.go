package spec

import (
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/lazy"
	"github.com/specreferee/referee/internal/markdown"
)

const retiredWords = `removed|deleted|dropped|withdrawn|obsolete|retired|superseded|replaced|廃止|削除済み?|已删除|已废弃|已移除|삭제됨|폐기|entfällt|entfernt|eliminado|removido|supprimé`

var (
	// retiredNote is "(Removed)" or "Superseded by FR-2", and not "Removed items MUST be kept".
	retiredNote = lazy.Regexp(`(?i)^[(（\[]?(?:` + retiredWords + `)(?:$| ?[)）\].:：;(（–—]| - | (?:by|in|on) (?:v|(?:FR|REQ)-?)?\d)`)
	// retiredOpening is what follows struck-out words to say that nothing takes their place.
	retiredOpening = lazy.Regexp(`(?i)^\PL*(?:` + retiredWords + `|deprecated|moved|merged|no longer)`)
	// retiredGroup is a part of an OpenSpec change that states no requirement.
	retiredGroup = lazy.Regexp(`(?i)^(?:removed|renamed|withdrawn|retired) requirements?\b`)
)

// withoutRetired drops what a spec strikes out or marks as removed, with all
// that stands under it, and gives the headings among that.
func withoutRetired(blocks []*markdown.Block) (live, headings []*markdown.Block) {
	level := 0 // That of the retired heading above.
	for _, block := range blocks {
		if block.Kind == markdown.Heading && block.Level <= level {
			level = 0
		}
		switch {
		case level > 0:
		case block.Kind == markdown.Heading && (isRetired(block.Text) || retiredGroup().MatchString(withoutNumbering(block.Text.Plain))):
			level, headings = block.Level, append(headings, block)
		case block.Kind == markdown.Grid:
			block.Children = append(block.Children[:1], slices.DeleteFunc(block.Children[1:], isRetiredRow)...)
			live = append(live, block)
		case block.Kind == markdown.Item && isRetired(block.Text), block.Kind == markdown.Paragraph && len(block.Text.Lines) < 2 && isRetired(block.Text):
		default:
			block.Children, _ = withoutRetired(block.Children)
			live = append(live, block)
		}
	}
	return live, headings
}

func isRetired(text markdown.Text) bool {
	d, declares := parseDeclaration(text)
	switch {
	case declares && (retiredNote().MatchString(d.text) || slices.ContainsFunc(d.notes, retiredNote().MatchString)):
		return true
	case text.Struck == "":
		return false
	case !declares:
		d.text = text.Plain
	}
	return !strings.ContainsFunc(d.text, unicode.IsLetter) || retiredOpening().MatchString(d.text) || (!declares && startsWithID(text.Struck))
}

func isRetiredRow(row *markdown.Block) bool {
	first := row.Children[0].Text
	_, declares := parseDeclaration(first)
	return isRetired(first) || declares && slices.ContainsFunc(row.Children[1:], func(cell *markdown.Block) bool {
		// A struck-out word or two is an old priority or status, not the statement.
		return retiredNote().MatchString(cell.Text.Plain) || (isRetired(cell.Text) && strings.Count(cell.Text.Struck, " ") > 1)
	})
}
