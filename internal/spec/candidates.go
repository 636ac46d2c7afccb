package spec

import (
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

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
			if paragraph = nil; block.Kind == markdown.Paragraph {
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
	case block.Kind == markdown.Item && block.Text.Plain != "":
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
			if d.marked = true; ok && c.wanted(d, in) && (column == 0 || metadataColumn().MatchString(header[0])) {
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
