package spec

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
)

// readRequirements uses the first convention that yields any: FR and REQ ids, whatever ids the requirements
// sections use, and then the forms with no ids. A lone id elsewhere does not displace what those sections hold.
func (r *featureReader) readRequirements() {
	functional := r.candidatesOf(isFunctional)
	isLone := len(functional) == 1 && !functional[0].section.isUnder(topicRequirements) && !firstID().MatchString(functional[0].id)
	if !isLone {
		r.declare(functional)
	}
	if len(r.src.GetRequirements()) == 0 {
		r.declare(r.candidatesOf(isOtherRequirement))
	}
	r.readUnnumbered(r.readRequirementHeading, r.readBugfix, r.readRequirementList)
	if isLone {
		r.addLone(functional[0])
	}
	r.readUnnumbered(r.readObligations)
}

// firstID is one that a spec starts its own numbers with.
var firstID = lazy.Regexp(`\D0*1$`)

// addLone adds a lone id to the requirements of another convention, and is no surer than they are.
func (r *featureReader) addLone(c *candidate) {
	others := r.src.GetRequirements()
	added := r.addCandidate(c)
	for _, other := range others {
		added.Confidence, added.RepeatedId = other.GetConfidence(), added.GetRepeatedId() || ids.Key(other.GetId()) == ids.Key(c.id)
	}
}

func (r *featureReader) candidatesOf(wanted func(declaration, *section) bool) []*candidate {
	c := candidates{wanted: wanted}
	r.walk(c.visit)
	return withoutCitations(c.found)
}

func isFunctional(d declaration, in *section) bool {
	return d.functional && (in.topic != topicQualities || strings.Contains(strings.ToUpper(d.id), "FR"))
}

func isOtherRequirement(d declaration, in *section) bool {
	return in.topic == topicRequirements && d.marked && !isQualityID(d.id)
}

// declare tells a repeated id from more words on one requirement, as where a
// table lists what headings then spell out.
func (r *featureReader) declare(found []*candidate) {
	type first struct {
		*candidate
		requirement *pb.Requirement
	}
	firsts := map[string]first{}
	for _, c := range found {
		earlier, repeated := firsts[ids.Key(c.id)]
		elsewhere := c.section.topic != topicRequirements
		switch {
		case elsewhere && repeated && (c.form != earlier.form || c.section.topic != earlier.section.topic):
		case repeated && c.form != earlier.form && c.section != earlier.section:
			earlier.requirement.Details = append(earlier.requirement.Details, c.lines()...)
			r.own(c)
		case repeated:
			r.addCandidate(c).RepeatedId = true
		default:
			firsts[ids.Key(c.id)] = first{c, r.addCandidate(c)}
		}
	}
}

// withoutCitations keeps, for each id, the candidates in the likeliest place for a declaration.
func withoutCitations(found []*candidate) []*candidate {
	found = lists.Filter(found, func(c *candidate) bool { return c != nil && c.standing() > 0 })
	best := map[string]int{}
	for _, c := range found {
		best[ids.Key(c.id)] = max(best[ids.Key(c.id)], c.standing())
	}
	return lists.Filter(found, func(c *candidate) bool { return c.standing() == best[ids.Key(c.id)] })
}

// standing is 0 for what is no declaration even if the id has no other.
func (c *candidate) standing() int {
	switch {
	case c.text == "" && len(c.details) == 0:
		return 0
	case c.section.topic == topicRequirements:
		return 3
	case c.section.topic != topicCitations:
		return 2
	case c.section.isUnder(topicRequirements) || c.isStatement():
		return 1
	}
	return 0
}

// isStatement tells a requirement that was added among clarifications from a remark on one.
func (c *candidate) isStatement() bool {
	return c.form == markdown.Item && c.block.Text.Lead() != "" && (strings.Contains(c.text, "MUST") || strings.Contains(c.text, "SHALL"))
}

func (c *candidate) lines() []string {
	return lists.Filter(slices.Concat([]string{c.text}, c.details, c.notes), func(line string) bool { return line != "" })
}

func (r *featureReader) addCandidate(c *candidate) *pb.Requirement {
	lines, under := c.lines(), c.section
	if c.block == nil {
		under = under.parent
		// A title only names the requirement; the statement is what follows it.
		if c.text != "" && len(c.details) > 0 && !obligation().MatchString(c.text) && !strings.HasSuffix(lines[1], ":") {
			lines = append([]string{lines[0] + ": " + strings.TrimPrefix(lines[1], "Requirement: ")}, lines[2:]...)
		}
	}
	r.own(c)
	requirement := &pb.Requirement{Id: c.id, Text: lines[0], Details: lines[1:], Section: under.heading(), Location: c.In(r.src.GetPath())}
	r.src.Requirements = append(r.src.Requirements, requirement)
	return requirement
}

func (r *featureReader) own(c *candidate) {
	c.section.read = true
	if c.block == nil {
		c.section.requirementID = c.id
	} else {
		r.requirementOf[c.block] = c.id
	}
	r.declaredIDs[ids.Key(c.id)] = cmp.Or(r.declaredIDs[ids.Key(c.id)], c.id)
}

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

func (r *featureReader) isRequirement(block *markdown.Block) bool {
	return r.requirementOf[block] != ""
}
