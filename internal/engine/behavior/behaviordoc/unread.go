package behaviordoc

import (
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
)

var (
	// notesHeading names, as a whole, a section that asks nothing of the product.
	notesHeading = lazy.Regexp(`(?i)^\W*(?:\d[\d.]*\s+)?` +
		`(?:(?:other|additional|further|general|implementation|design|review(?:er)?|revision|change) )?` +
		`(?:notes?|remarks|comments|background|context|overview|introduction|purpose|about|references?|links|see also|reading|related|` +
		`glossary|terms|definitions|history|changelog|log|authors?|owners?|contacts?|(?:table of )?contents|prerequisites|assumptions|` +
		`open questions)\W*$`)
	// demandingHeading says that even the prose below it is about what must hold.
	demandingHeading = lazy.Regexp(`(?i)\b(?:acceptance|criteri(?:a|on)|expect(?:ed|ations?)|requirements?|scenarios?|results?|outcomes?|` +
		`tests?|checks?|cases|rules|constraints|invariants|behaviou?rs?|tasks|probes|stories)\b`)
	demand = lazy.Regexp(`(?i)\b(?:must|shall|should|has to|have to|needs? to|(?:is|are) (?:expected|required) to)\b|` +
		`\b(?:given|when)\b.*\bthen\b`)
	leadIn = lazy.Regexp(`(?i)[:：]$|\b(?:following|follows|below|these)\b`)
	remark = lazy.Regexp(`(?i)^\W*(?:notes?|nb|tip|hint|background)\s*[:：]|^see (?:also\b|https?:)|` +
		`^\W*(?:none|n/a|nothing)(?:\W*$|[.,;:(]| [-—(]| (?:yet|so far|for now|needed)\W*$)`)
	metadata = lazy.Regexp(`(?i)^(?:authors?|owners?|date|created|(?:last )?updated|version|status|` +
		`spec|source|ticket|issue|branch|feature|reviewers?)\s*[:：|]`)
	onlyMarkup   = lazy.Regexp(`^(?:\s*<summary>[^<]*|\s*</?\w[^>]*>)+$`)
	evidenceWord = lazy.Regexp(`(?i)\b(?:evidence|proof|screenshots?|videos?|recordings?|transcripts?|logs?|captured?|attach(?:ed)?|` +
		`redacted|masked|excerpts?|summar(?:y|ies))\b`)
	stepLine = lazy.Regexp(`(?im)^\s*(?:expect|scenario:|then)\s`)
)

func textOf(block *markdown.Block) string {
	text := strings.Join(markdown.Flatten([]*markdown.Block{block}), " ")
	if onlyMarkup().MatchString(text) {
		return ""
	}
	return text
}

// addUnread keeps what reads as a clause and stands where none is run, lest it pass unseen.
func (r *reader) addUnread(block *markdown.Block, where string) {
	if text := textOf(block); text != "" && !remark().MatchString(text) {
		clause := r.Add(pb.ClauseKind_CLAUSE_KIND_UNREAD, text)
		clause.Location, clause.Misplaced = block.In(r.path), where
	}
}

// readOutside reads a block that is in no section. A list or a table there may well hold clauses; prose does only if it says so.
func (r *reader) readOutside(block *markdown.Block) {
	if holdsSteps(block) {
		r.readItem(block) // It refuses the steps.
		return
	}
	where := "it stands before the first section"
	if r.section == unknownSection {
		where = `it stands under "` + r.heading + `", which is no section of a contract`
	}
	switch text := block.Text.Plain; {
	case block.Kind == markdown.Grid:
		for _, row := range block.Children[1:] {
			if !r.isMetadata(textOf(row)) {
				r.addUnread(row, where)
			}
		}
	case r.isMetadata(text):
	case block.Kind == markdown.Item, block.Kind == markdown.Paragraph && oddItem(block) != nil:
		r.addUnread(block, where)
	case block.Kind == markdown.Paragraph && r.section == unknownSection && !strings.HasSuffix(text, ":"):
		if demand().MatchString(text) || demandingHeading().MatchString(r.heading) {
			r.addUnread(block, where)
		}
	}
}

// checkBareHeading keeps a heading that has nothing under it and is a clause itself.
func (r *reader) checkBareHeading() {
	const sentence = 4
	if r.bare == nil || r.section == notesSection || r.section == "excluded" || r.section == preamble {
		return
	}
	words := r.bare.Text.Plain
	section, _ := sectionOfHeading(words)
	if section == "" && (demand().MatchString(words) || isJudged(r.section) && len(strings.Fields(words)) >= sentence) {
		r.addUnread(r.bare, "it is a heading with nothing under it")
	}
}

// checkDescription keeps a demand on the product that is listed where a contract only describes. A goal in prose is none.
func (r *reader) checkDescription(block *markdown.Block) {
	if r.section != goalSection && r.section != evidenceSection && r.section != targetSection || block.Kind == markdown.Code {
		return
	}
	text := block.Text.Plain
	if block.Kind == markdown.Cells {
		text = textOf(block)
	}
	switch {
	case block.Kind == markdown.Heading, block.Kind == markdown.Paragraph && r.section != evidenceSection:
	case r.section == evidenceSection && evidenceWord().MatchString(text):
	case r.section == targetSection && (block.Kind == markdown.Cells || labelPattern().MatchString(text)):
	case demand().MatchString(text):
		r.addUnread(block, `it stands under "`+r.heading+`", where nothing is run`)
	default:
		for _, child := range block.Children {
			r.checkDescription(child)
		}
	}
}

// isAfterthought tells a further demand below a clause's steps. A model's draft goes above the prose that it covers.
func (r *reader) isAfterthought(block, steps *markdown.Block) bool {
	return isJudged(r.section) && !strings.Contains(steps.Text.Plain, draftedBy) && !remark().MatchString(block.Text.Plain) &&
		(block.Kind == markdown.Item || block.Kind != markdown.Code && demand().MatchString(textOf(block)))
}

// isMetadata tells "Status: draft" under the title from "Status: 404" among criteria.
func (r *reader) isMetadata(text string) bool {
	return metadata().MatchString(text) && (r.section == preamble || !demandingHeading().MatchString(r.heading))
}

// checkCode keeps a block of code that holds expectations under another name than steps.
func (r *reader) checkCode(block *markdown.Block) {
	isExample := r.accounted[int(block.Line)] || r.section == notesSection || r.section == "excluded"
	if !isExample && stepLine().MatchString(block.Text.Plain) {
		r.addUnread(block, "it holds expectations, and is no block of steps")
	}
}

// passage is a paragraph or a table's row in a section of clauses.
type passage struct {
	*markdown.Block
	// leads says that a list item comes after it, before any heading that ends its part.
	leads bool
}

// addLoose makes clauses of the rows and paragraphs of a section that has no list. Beside a list, they are unread unless they introduce it.
func (r *reader) addLoose() {
	for _, section := range sections {
		if !isJudged(section.prefix) {
			continue
		}
		for _, p := range r.loose[section.prefix] {
			text := textOf(p.Block)
			introduces := p.Kind == markdown.Paragraph && p.leads && (leadIn().MatchString(text) || !demand().MatchString(text))
			switch {
			case strings.Trim(text, "().,-— ") == "" || remark().MatchString(text):
			case !r.listed[section.prefix]:
				r.Add(section.kind, text).Location = p.In(r.path)
			case !introduces:
				r.addUnread(p.Block, "it stands beside the list of "+section.heading+", and is no item of it")
			}
		}
	}
}
