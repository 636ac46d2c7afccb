package behaviordoc

import (
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

type reader struct {
	*Contract
	path  string
	lines []string
	// outline holds the sections that the last heading lies in, and section the innermost.
	outline []place
	section string
	// heading and level are those of the last heading.
	heading   string
	level     int
	hasTarget bool
	goal      []string
	// open is the clause to which a steps block would belong.
	open *Clause
	// loose holds the paragraphs and tables of sections with clauses, and listed the sections that have a list.
	loose  map[string][]*passage
	listed map[string]bool
	// pending holds the passages since the last heading or list item.
	pending []*passage
	// bare is the last heading, while nothing stands under it.
	bare *markdown.Block
	// accounted holds the lines at which a steps block may start.
	accounted map[int]bool
	// refused is the first fault, after which what is read no longer counts.
	refused error
}

// Parse reads a contract. The error is a refusal, or the context's.
func Parse(ctx context.Context, document *pb.Document) (*Contract, error) {
	text, err := workspace.Text(document)
	if err != nil {
		return nil, err
	}
	r := &reader{
		Contract: &Contract{Target: &pb.Target{}}, path: document.GetPath(), lines: strings.Split(strings.TrimRight(text, " \t\n"), "\n"),
		loose: map[string][]*passage{}, listed: map[string]bool{}, accounted: map[int]bool{},
	}
	blocks, err := markdown.Parse(ctx, r.path, asMarkdown(r.lines, len(text)))
	if err != nil {
		return nil, err
	}
	r.checkFences(blocks, new(int))
	for _, block := range blocks {
		r.read(block)
	}
	r.checkAllRead(text)
	if r.refused != nil {
		return nil, r.refused
	}
	r.checkBareHeading()
	r.addLoose()
	r.Goal = strings.Join(r.goal, " ")
	if !r.hasTarget {
		return nil, refusal.In(refusal.DocumentMalformed, r.path,
			`has no Target section; add "## Target" with "- Type: API", CLI, web app or generated artifact`)
	}
	rank := map[pb.ClauseKind]int{pb.ClauseKind_CLAUSE_KIND_SETUP: -1, pb.ClauseKind_CLAUSE_KIND_UNREAD: 1}
	slices.SortStableFunc(r.Clauses, func(a, b *Clause) int { return rank[a.GetKind()] - rank[b.GetKind()] })
	r.Variables = append(r.Variables, step.EnvNames(text)...)
	slices.Sort(r.Variables)
	r.Variables = slices.Compact(r.Variables)
	return r.Contract, nil
}

// isSectionItem tells a list item such as "2. **User Tasks**".
func isSectionItem(block *markdown.Block) bool {
	if block.Kind != markdown.Item || block.Text.Lead() == "" {
		return false
	}
	_, inFull := sectionOf(block.Text.Plain)
	return inFull
}

func (r *reader) read(block *markdown.Block) {
	const lowest = 6
	if block.Kind == markdown.Heading && block.Level <= r.level || isSectionItem(block) {
		r.checkBareHeading()
	}
	if block.Kind != markdown.Rule {
		r.bare = nil
	}
	if !isSectionItem(block) {
		r.checkDescription(block)
	}
	switch {
	case block.Kind == markdown.Heading:
		r.enter(block.Text.Plain, block.Level)
		r.bare = block
	case isSectionItem(block):
		r.enter(block.Text.Plain, lowest)
		for _, child := range block.Children {
			r.read(child)
		}
	case isSteps(block):
		r.addSteps(block)
	case block.Kind == markdown.Code && r.section != targetSection && r.section != goalSection && r.section != evidenceSection:
		r.checkCode(block)
	case r.section == notesSection && !holdsSteps(block):
	case r.section == preamble || r.section == unknownSection:
		r.readOutside(block)
	case r.section == targetSection:
		r.readTarget(block)
	case r.section == goalSection:
		r.goal = append(r.goal, markdown.Flatten([]*markdown.Block{block})...)
	case r.section == evidenceSection:
		r.Evidence = append(r.Evidence, markdown.Flatten([]*markdown.Block{block})...)
	case block.Kind == markdown.Item:
		for _, p := range r.pending {
			p.leads = true
		}
		r.listed[r.section], r.pending = true, nil
		r.readItem(block)
	case block.Kind == markdown.Paragraph:
		if line := oddItem(block); line != nil && r.listed[r.section] && isJudged(r.section) {
			r.refuse(line.In(r.path), `this line would be no clause; start it as a list item, with "- " or "1. "`)
		}
		r.addPassages(block)
	case block.Kind == markdown.Grid:
		r.addPassages(block.Children[1:]...)
	}
}

func (r *reader) addPassages(blocks ...*markdown.Block) {
	for _, block := range blocks {
		p := &passage{Block: block}
		r.loose[r.section], r.pending = append(r.loose[r.section], p), append(r.pending, p)
	}
}

// oddMarker starts a line that people would take for a list item, and Markdown does not.
var oddMarker = lazy.Regexp(
	`^(?:[-+]\pL|\d{1,3}[.)]\pL|\d{1,3}[:：．）、]\s*\pL|[(（]\w{1,3}[)）]\s*\pL|[a-zA-Z][.)] |[\p{So}\p{No}•‣⁃·–—＊－]\s*\pL)`)

func oddItem(paragraph *markdown.Block) *markdown.LineStart {
	for _, line := range paragraph.Text.Lines {
		if oddMarker().MatchString(paragraph.Text.Plain[line.Offset:]) {
			return &line
		}
	}
	return nil
}

func isJudged(section string) bool {
	return section == "task" || section == "behavior" || section == "probe"
}

func holdsSteps(block *markdown.Block) bool {
	return isSteps(block) || slices.ContainsFunc(block.Children, holdsSteps)
}

// readItem makes a clause of a list item. An item below it is part of its prose, unless that has steps of its own.
func (r *reader) readItem(item *markdown.Block) {
	r.open = nil
	var details, parts []*markdown.Block
	hasSteps := holdsSteps(item)
	for _, child := range item.Children {
		switch {
		case holdsSteps(child):
			parts = append(parts, child)
		case len(parts) > 0 && r.isAfterthought(child, parts[0]):
			r.addUnread(child, "it stands after the steps of its clause, and has none of its own")
		case child.Kind != markdown.Code:
			details = append(details, child)
		case hasSteps:
			r.checkCode(child)
		}
	}
	isOnlyHeading := len(parts) > 0 && len(details) == 0 && !slices.ContainsFunc(parts, isSteps)
	for _, section := range sections {
		if section.prefix == r.section && !isOnlyHeading {
			r.open = r.Add(section.kind, strings.Join(append([]string{item.Text.Plain}, markdown.Flatten(details)...), " "))
			r.open.Location = item.In(r.path)
			for _, line := range item.Text.Lines {
				r.open.textEnd = line.Line
			}
		}
	}
	own := r.open
	for _, part := range parts {
		if isSteps(part) {
			r.open = own
		}
		r.read(part)
	}
}

func (r *reader) at(line int) *pb.Location { return &pb.Location{Path: r.path, Line: int32(line)} }

func (r *reader) refuse(at *pb.Location, format string, args ...any) {
	if r.refused == nil {
		r.refused = refusal.At(refusal.DocumentMalformed, at, format, args...)
	}
}
