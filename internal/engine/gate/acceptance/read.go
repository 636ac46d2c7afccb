package acceptance

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/spec/ids"
)

// form is how a candidate is written. Earlier forms say more surely that it is a criterion.
type form int

const (
	headingForm  form = iota
	scenarioForm      // A line that a word such as "Scenario" announces.
	checkForm
	lineForm // A list item, or a line that starts with an id.
	rowForm
)

// candidate is a part of a file that may be a criterion.
type candidate struct {
	opening
	form form
	line int
	// parent is the heading or list item above it.
	parent *candidate
	level  int
	// text holds its own words, without those of the candidates below it.
	text []string
	// cites holds the keys of the ids that fill cells of a row.
	cites []string
	// aside says that it stands in a part that is about the criteria, and
	// listed that it stands in one that announces them.
	aside, listed bool
	hasSteps      bool
}

var (
	asideTitle = lazy.Regexp(
		`(?i)definition of done|\bnotes?\b|traceab|evidence|mapping|history|changelog|out of scope|non-goals?|open questions|` +
			`references|glossary|fixtures|sync verification|priority classification|완료 (정의|판정)`)
	criteriaTitle = lazy.Regexp(`(?i)acceptance|criteri|scenario|수락|인수|시나리오`)
	stepLine      = lazy.Regexp(`(?i)^(given|when|then)\b`)
	idColumn      = lazy.Regexp(`(?i)^(#|no\.?|(ac|criterion|scenario|test)?[ -]?id|ac)$`)
)

// reader lists the candidates of a file in order.
type reader struct {
	found   []*candidate
	section *candidate
}

func readCandidates(ctx context.Context, name, text string) ([]*candidate, error) {
	r, text := &reader{section: &candidate{}}, mendTyping(text)
	if strings.EqualFold(path.Ext(name), ".feature") {
		r.gherkin(text, 1, r.section)
		return r.found, nil
	}
	blocks, err := markdown.Parse(ctx, name, text)
	for _, block := range blocks {
		if block.Kind == markdown.Heading {
			r.heading(block)
		} else {
			r.block(block, r.section)
		}
	}
	return r.found, err
}

func (r *reader) add(parent *candidate, form form, line int, text string) *candidate {
	c := &candidate{
		opening: readOpening(text), form: form, line: line, parent: parent, text: []string{text}, aside: parent.aside, listed: parent.listed,
	}
	r.found = append(r.found, c)
	return c
}

func (r *reader) heading(block *markdown.Block) {
	parent := r.section
	for parent.level >= block.Level {
		parent = parent.parent
	}
	c := r.add(parent, headingForm, int(block.Line), raiseCode(block.Text.Plain, lowerHeadingCode()))
	c.level, r.section = block.Level, c
	if c.id == "" && !c.labelled {
		c.aside = c.aside || asideTitle().MatchString(c.title) && (block.Level > 1 || len(r.found) > 1)
		c.listed = c.listed || criteriaTitle().MatchString(c.title)
	}
}

func (r *reader) block(block *markdown.Block, parent *candidate) {
	switch block.Kind {
	case markdown.Item:
		r.item(block, parent)
	case markdown.Grid:
		r.table(block, parent)
	case markdown.Code:
		if text.OneOf(block.Language, "gherkin", "feature", "cucumber", "text", "") {
			r.gherkin(block.Text.Plain, int(block.Line)+1, parent)
		} else {
			parent.note(block.Text.Plain)
		}
	case markdown.Paragraph:
		r.paragraph(block, parent)
	}
}

func (c *candidate) note(text string) {
	c.text = append(c.text, text)
	c.hasSteps = c.hasSteps || stepLine().MatchString(text)
}

func (r *reader) item(block *markdown.Block, parent *candidate) {
	text := block.Text
	parent.hasSteps = parent.hasSteps || stepLine().MatchString(text.Plain)
	c := r.add(parent, lineForm, int(block.Line), text.Plain)
	switch {
	case checkBox().MatchString(text.Plain):
		c.form = checkForm
	case c.labelled:
		c.form = scenarioForm
	}
	if !c.setApart && text.Lead() == "" && !isAcceptanceCode(c.id) {
		c.id = "" // As in "S3 uploads are retried".
	}
	for _, child := range block.Children {
		r.block(child, c)
	}
}

// paragraph reads lines that start with an id. Each is a heading for what follows.
func (r *reader) paragraph(block *markdown.Block, parent *candidate) {
	for i, start := range block.Text.Lines {
		line := block.Text.Line(i)
		found := readOpening(line.Plain)
		startsWithID := found.id != "" && found.title != line.Plain &&
			(line.Lead() != "" || found.setApart && found.title != "" && !strings.HasPrefix(found.title, "("))
		if !startsWithID && (!found.labelled || !found.setApart) {
			parent.note(line.Plain)
			continue
		}
		const belowHeadings = 7
		isInSection := parent == r.section
		if parent.level == belowHeadings {
			parent = parent.parent
		}
		parent = r.add(parent, lineForm, int(start.Line), line.Plain)
		parent.level = belowHeadings
		if found.labelled {
			parent.form = scenarioForm
		}
		if isInSection {
			r.section = parent
		}
	}
}

func (r *reader) table(block *markdown.Block, parent *candidate) {
	header := block.Children[0].Texts()
	column := max(0, slices.IndexFunc(header, func(title string) bool { return idColumn().MatchString(title) && title != "#" }))
	wording := slices.IndexFunc(header, criteriaTitle().MatchString)
	for _, row := range block.Children[1:] {
		cells := row.Texts()
		if len(cells) < len(header) {
			continue
		}
		c := r.add(parent, rowForm, int(row.Line), cells[column])
		c.text = cells
		if !c.setApart {
			c.id = ""
		}
		for i, cell := range cells {
			cited := codesIn(cell)
			c.cites = append(c.cites, cited...)
			if match := wholeCode().FindStringSubmatch(cell); match != nil && i == 1 && c.id == "" && idColumn().MatchString(header[0]) {
				c.id = match[1] // After a column of row numbers.
			}
			if len(cited) == 0 && (i == wording || len(cell) > len(c.title) && wording <= column) {
				c.title = cell
			}
		}
		c.listed = wording >= 0
	}
}

// codesIn gives the keys of the ids in a cell that holds nothing else.
func codesIn(cell string) []string {
	var keys []string
	for part := range strings.SplitSeq(cell, ",") {
		match := wholeCode().FindStringSubmatch(strings.TrimSpace(part))
		if match == nil {
			return nil
		}
		keys = append(keys, ids.Key(match[1]))
	}
	return keys
}

func (r *reader) gherkin(text string, number int, section *candidate) {
	owner, tagged := section, ""
	for line := range strings.Lines(strings.ReplaceAll(strings.ReplaceAll(text, "\u00a0", " "), "：", ": ")) {
		line = strings.TrimSpace(line)
		switch found := readOpening(line); {
		case strings.HasPrefix(line, "@") || strings.HasPrefix(line, "#"):
			for word := range strings.FieldsSeq(strings.TrimLeft(line, "# ")) {
				id := readOpening(word).id
				if id != "" && (tagged == "" && line[0] == '@' && !isReference(id) || isAcceptanceCode(id)) {
					tagged = id
				}
			}
		case strings.HasPrefix(strings.ToLower(line), "feature:"):
			tagged = ""
		case found.labelled && strings.Contains(line, ":"):
			owner = r.add(section, scenarioForm, number, line)
			owner.id, tagged = cmp.Or(tagged, owner.id), ""
		default:
			owner.note(line)
		}
		number++
	}
}
