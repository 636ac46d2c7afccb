package spec

import (
	"slices"
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

const retiredWords = `removed|deleted|dropped|withdrawn|obsolete|retired|superseded|` +
	`replaced|廃止|削除済み?|已删除|已废弃|已移除|삭제됨|폐기|entfällt|entfernt|eliminado|removido|supprimé`

var (
	// retiredNote is "(Removed)" or "Superseded by FR-2", and not "Removed items MUST be kept".
	retiredNote = lazy.Regexp(`(?i)^[(（\[]?(?:` + retiredWords + `)(?:$| ?[)）\].:：;(（–—]| - | (?:by|in|on) (?:v|(?:FR|REQ)-?)?\d)`)
	// retiredOpening is what follows struck-out words to say that nothing takes their place.
	retiredOpening = lazy.Regexp(`(?i)^\PL*(?:` + retiredWords + `|deprecated|moved|merged|no longer)`)
	// retiredGroup is a part of an OpenSpec change that states no requirement.
	retiredGroup = lazy.Regexp(`(?i)^(?:removed|renamed|withdrawn|retired) requirements?(?:$| ?[^\pL ]| (?:in|from|since)\b)`)
	// retiredAsAdjective opens a statement about things that are gone: "Deleted: notes MUST …", "Removed (soft) items MUST …".
	retiredAsAdjective = lazy.Regexp(`(?i)^(?:(?:deleted|dropped|replaced)\b|(?:` + retiredWords + `) ?\([^()]*\) \pL)` +
		`.*\b(?:must|shall|can)\b`)
	// remarkColumn heads the cells that speak of the requirement itself, and not of a state that it names.
	remarkColumn = lazy.Regexp(`(?i)^(?:status|state|notes?|comments?|remarks?|priority|changes?|状態|状态|備考|备注|상태|estado|statut)?$`)
)

// retirement gathers what a spec strikes out or marks as removed.
type retirement struct {
	// headings are the retired ones, and blocks is all that was dropped.
	headings, blocks []*markdown.Block
}

// drop gives the blocks that are neither retired nor under something that is.
func (r *retirement) drop(blocks []*markdown.Block) (live []*markdown.Block) {
	level := 0 // That of the retired heading above.
	for _, block := range blocks {
		if block.Kind == markdown.Heading && block.Level <= level {
			level = 0
		}
		isShort := block.Kind == markdown.Item || block.Kind == markdown.Paragraph && len(block.Text.Lines) < 2
		switch {
		case level > 0, isShort && isRetired(block.Text):
			r.blocks = append(r.blocks, block)
		case block.Kind == markdown.Heading && (isRetired(block.Text) || retiredGroup().MatchString(withoutNumbering(block.Text.Plain))):
			level, r.headings, r.blocks = block.Level, append(r.headings, block), append(r.blocks, block)
		case block.Kind == markdown.Grid:
			r.dropRows(block)
			live = append(live, block)
		default:
			block.Children = r.drop(block.Children)
			live = append(live, block)
		}
	}
	return live
}

func (r *retirement) dropRows(table *markdown.Block) {
	header, rows := table.Children[0].Texts(), table.Children[1:]
	table.Children = table.Children[:1:1]
	for _, row := range rows {
		if isRetiredRow(header, row) {
			r.blocks = append(r.blocks, row)
		} else {
			table.Children = append(table.Children, row)
		}
	}
}

func isRetiredNote(text string) bool {
	return retiredNote().MatchString(text) && !retiredAsAdjective().MatchString(text)
}

func isRetired(text markdown.Text) bool {
	d, declares := parseDeclaration(text)
	switch {
	case declares && (isRetiredNote(d.text) || slices.ContainsFunc(d.notes, isRetiredNote)):
		return true
	case text.Struck == "":
		return false
	case !declares:
		d.text = text.Plain
	}
	saysSo := retiredOpening().MatchString(d.text) && !obligation().MatchString(d.text)
	return !strings.ContainsFunc(d.text, unicode.IsLetter) || saysSo || (!declares && startsWithID(text.Struck))
}

func isRetiredRow(header []string, row *markdown.Block) bool {
	first := row.Children[0].Text
	if _, declares := parseDeclaration(first); !declares || isRetired(first) {
		return isRetired(first)
	}
	for i := 1; i < len(row.Children); i++ {
		cell := row.Children[i].Text
		isAboutIt := i == 1 || remarkColumn().MatchString(header[i]) || statementColumn().MatchString(header[i])
		// A struck-out word or two is an old priority or status, not the statement.
		if isAboutIt && isRetiredNote(cell.Plain) || isRetired(cell) && strings.Count(cell.Struck, " ") > 1 {
			return true
		}
	}
	return false
}
