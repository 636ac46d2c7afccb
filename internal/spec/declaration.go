package spec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/ids"
)

// The forms of an id: FR-001, FR-001a, FR-AUTH-01, FR1, FR-1.1, FR-A1, FR-1-NEW.
// Editors also write other hyphens in one, or a dash before its number.
const (
	idNumber     = `(?:[-‑‐–_][A-Z][A-Z0-9]*)*?[-‑‐–_]?[A-Z]{0,8}\d+[a-zA-Z]?(?:[-‑.]\d+[a-z]?|\.[a-z]\b|[-‑][a-z]\b|[-‑][A-Z]+\d*\b)*`
	functionalID = `(?:[A-Z]{2,8}[-‑])?(?:FR|REQ|RF|[fF]r[-‑]|[rR]eq[-‑])` + idNumber
	// maxIDLength bounds what is searched for an id at the start of a text.
	maxIDLength = 80
)

var (
	leadingID = lazy.Regexp(`^(?:(` + functionalID + `)|[A-Z]{1,8}` + idNumber + `)\b`)
	citedID   = lazy.Regexp(`\b` + functionalID + `\b`)
	// itemDecoration is a checkbox, an emoji, a bracket or the like before an item's words.
	itemDecoration = lazy.Regexp("^(?:\\[[ xX]\\] |\\d+(?:\\.\\d+)*[a-z]?\\.? |[^\\pL\\pN(（\"“'→])*")
	annotation     = lazy.Regexp(`^ ?(?:\([^()]*\)|（[^（）]*）|\[[^\[\]]*\])`)
	separator      = lazy.Regexp(`^ ?(?:[:：]|[.)] |[–—]|--? |\.$)`)
	// moreIDs follows an id that is one of a list or a range.
	moreIDs = lazy.Regexp(`^(?:[ ,、/&~〜…–—+.-]|and |to |through )*` + functionalID + `(?:$|[ ,、]*[:：,、/)]| and )`)
)

// declaration is a text that starts with an id.
type declaration struct {
	id, text   string
	notes      []string // Annotations between the id and the text, such as "(P1)".
	functional bool     // The id is of a kind that only functional requirements have.
	marked     bool     // Punctuation or bold type sets the id apart from the text.
}

func startsWithID(text string) bool {
	head := text[:min(len(text), maxIDLength)]
	if !strings.ContainsAny(head, "0123456789") {
		return false
	}
	match := leadingID().FindStringSubmatch(head)
	return match != nil && match[1] != ""
}

// parseDeclaration is false for a sentence that merely begins with an id.
func parseDeclaration(text markdown.Text) (declaration, bool) {
	head := text.Plain[:min(len(text.Plain), maxIDLength)]
	if !strings.ContainsAny(head, "0123456789") {
		return declaration{}, false
	}
	start := len(itemDecoration().FindString(head))
	match := leadingID().FindStringSubmatch(head[start:])
	if match == nil {
		return declaration{}, false
	}
	d := declaration{id: ids.PlainHyphens(strings.ReplaceAll(match[0], "–", "-")), functional: match[1] != "" && !isQualityID(match[0])}
	after := text.Plain[start+len(match[0]):]
	rest := strings.TrimLeft(after, "]`】~")
	if moreIDs().MatchString(rest[:min(len(rest), maxIDLength)]) {
		return declaration{}, false
	}
	bold := len(text.Strong) > 0 && text.Strong[0].Start <= start && text.Strong[0].End > start
	rest, d.notes, d.marked = cutSeparator(rest)
	d.text = strings.TrimSpace(rest)
	if d.marked {
		return d, true
	}
	first, _ := utf8.DecodeRuneInString(d.text)
	d.marked = bold && !unicode.IsLower(first)
	continuesSentence := unicode.IsLower(first) || strings.ContainsRune(",;.)/'’、，。）のはをにでとが", first)
	return d, !continuesSentence || (bold && unicode.IsLetter(first) && obligation().MatchString(d.text))
}

// cutSeparator drops the annotations and punctuation after an id, if there is such punctuation.
func cutSeparator(text string) (rest string, notes []string, found bool) {
	for rest = text; ; {
		if mark := separator().FindString(rest); mark != "" {
			return rest[len(mark):], notes, true
		}
		note := annotation().FindString(rest)
		if note == "" {
			return text, nil, false
		}
		notes, rest = append(notes, strings.TrimSpace(note)), rest[len(note):]
	}
}

// isQualityID reports whether an id is that of a non-functional requirement,
// a success criterion, a story, a test or the like.
func isQualityID(id string) bool {
	parts := strings.FieldsFunc(strings.ToUpper(id), func(r rune) bool { return !unicode.IsLetter(r) })
	isNonFunctional := func(part string) bool { return text.OneOf(part, "NFR", "NF", "RNF") }
	return slices.ContainsFunc(parts, isNonFunctional) || text.OneOf(parts[0], "SC", "US", "AC", "AS", "TC", "EC", "P", "Q")
}

// candidate is a place where an id opens a heading, an item, a paragraph or a table row.
type candidate struct {
	declaration
	markdown.Position
	form    markdown.Kind
	section *section        // The section that holds it, or that it is the title of.
	block   *markdown.Block // Nil for a title.
	details []string
}

// candidates collects the declarations whose ids are of the wanted kind.
type candidates struct {
	wanted func(declaration, *section) bool
	found  []*candidate
}

func (c *candidates) parse(text markdown.Text, in *section) (declaration, bool) {
	d, ok := parseDeclaration(text)
	return d, ok && c.wanted(d, in)
}

func (c *candidates) visit(s *section) bool {
	d, declares := c.parse(s.title, s)
	if !declares {
		c.scan(s.blocks, s)
		return true
	}
	titled := &candidate{declaration: d, Position: s.Position, form: markdown.Heading, section: s}
	c.found = append(c.found, titled)
	index := len(c.found) - 1
	titled.details = c.scanUnder(s)
	// A title with nothing of its own over FR-1.1 and FR-1.2 only groups them.
	if len(titled.details) == 0 && len(c.found) > index+1 {
		c.found[index] = nil
	}
	return false
}

// scanUnder gives the lines under a title that belong to no other requirement.
func (c *candidates) scanUnder(s *section) []string {
	lines := c.scan(s.blocks, s)
	for _, child := range s.children {
		if _, declares := c.parse(child.title, child); declares || child.topic == topicAcceptance || isScenarioTitle(child) {
			child.walk(c.visit)
		} else if below := c.scanUnder(child); len(below) > 0 {
			child.read = true
			lines = append(append(lines, child.title.Plain), below...)
		}
	}
	return lines
}

// scan gives the lines of the blocks that belong to no requirement among them.
func (c *candidates) scan(blocks []*markdown.Block, in *section) (rest []string) {
	var paragraph *candidate // A declaring paragraph owns the list that follows it.
	for _, block := range blocks {
		d, declares := c.parse(block.Text, in)
		if declares && block.Kind != markdown.Code {
			found := &candidate{declaration: d, Position: block.Position, form: markdown.Item, section: in, block: block}
			c.found = append(c.found, found)
			found.details = c.scan(block.Children, in)
			paragraph = nil
			if block.Kind == markdown.Paragraph {
				paragraph = found
			}
			continue
		}
		lines := c.scanOther(block, in)
		if paragraph != nil && (block.Kind != markdown.Paragraph || paragraph.text == "") && block.Kind != markdown.Rule {
			paragraph.details = append(paragraph.details, lines...)
		} else {
			paragraph, rest = nil, append(rest, lines...)
		}
	}
	return rest
}

func (c *candidates) scanOther(block *markdown.Block, in *section) []string {
	switch {
	case block.Kind == markdown.Grid && c.scanTable(block, in):
		return nil
	case isItem(block):
		return append([]string{block.Text.Plain}, c.scan(block.Children, in)...)
	case block.Kind == markdown.Item:
		return c.scan(block.Children, in)
	}
	return linesOf(block)
}

var (
	statementColumn = lazy.Regexp(
		`(?i)requirement|description|statement|story|要件|内容|説明|需求|描述|요구|설명|anforderung|beschreibung|requisito|descri|exigence`)
	metadataColumn = lazy.Regexp(`(?i)^(?:priority|status|source|owner|phase|category|type|#|no\.?|優先度|优先级|우선순위)$`)
	traceColumn    = lazy.Regexp(
		`(?i)^(?:tests?|test cases?|tasks?|covered by|verified by|coverage|scenarios?|user stor(?:y|ies)|stor(?:y|ies)|success criteri\w+)$`)
)

// scanTable takes the rows that have an id in one of their first two columns.
func (c *candidates) scanTable(table *markdown.Block, in *section) bool {
	header, before := table.Children[0].Texts(), len(c.found)
	if in.topic != topicRequirements && len(header) > 1 && traceColumn().MatchString(header[1]) {
		return false
	}
	for _, row := range table.Children[1:] {
		for column, cell := range row.Children[:min(2, len(header))] {
			d, ok := parseDeclaration(cell.Text)
			d.marked = true
			if ok && c.wanted(d, in) && (column == 0 || metadataColumn().MatchString(header[0])) {
				found := &candidate{declaration: d, Position: row.Position, form: markdown.Cells, section: in, block: row}
				found.takeCells(header[column+1:], row.Texts()[column+1:])
				c.found = append(c.found, found)
				break
			}
		}
	}
	return len(c.found) > before
}

// takeCells makes the statement of the longest cell under a fitting header, and details of the others.
func (c *candidate) takeCells(header, cells []string) {
	best, bestRank := -1, 0
	for i, cell := range cells {
		rank := len(cell)
		if rank > 0 && statementColumn().MatchString(header[i]) {
			rank += 1 << 30
		}
		if rank > bestRank && !metadataColumn().MatchString(header[i]) {
			best, bestRank = i, rank
		}
	}
	for i, cell := range cells {
		switch {
		case i == best && c.text == "":
			c.text = cell
		case cell != "" && !metadataColumn().MatchString(header[i]):
			c.details = append(c.details, cell)
		}
	}
}
