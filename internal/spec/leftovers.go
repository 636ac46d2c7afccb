package spec

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer"
)

// leftovers looks through what the reader has not taken for anything that it should have.
type leftovers struct {
	*featureReader
	// taken holds the texts that were read, and accounted the ids that were met, with their groups: FR-1 for FR-1.2.
	taken, accounted map[string]bool
	// lines holds those on which something that was read starts.
	lines map[int32]bool
}

func (r *featureReader) noteSkipped(text string, retired []*markdown.Block) {
	l := leftovers{r, map[string]bool{}, map[string]bool{}, map[int32]bool{}}
	l.index()
	l.noteRetired(retired)
	r.walk(l.visit)
	l.scanMarkup(text)
	slices.SortStableFunc(r.src.GetSkipped(), func(a, b *pb.SkippedText) int {
		return cmp.Compare(a.GetLocation().GetLine(), b.GetLocation().GetLine())
	})
}

func (l leftovers) index() {
	for _, requirement := range l.src.GetRequirements() {
		l.isNew(requirement.GetId())
		l.lines[requirement.GetLocation().GetLine()] = true
		for _, detail := range requirement.GetDetails() {
			l.taken[detail] = true
		}
	}
	for _, scenario := range l.src.GetScenarios() {
		l.lines[scenario.GetLocation().GetLine()] = true
	}
	for _, skipped := range l.src.GetSkipped() {
		l.lines[skipped.GetLocation().GetLine()] = true
	}
}

// isNew notes an id, and reports whether it was unknown.
func (l leftovers) isNew(id string) bool {
	known := l.accounted[ids.Key(id)]
	for end := len(id); end > 0; end = strings.LastIndexAny(id[:end], ".-") {
		l.accounted[ids.Key(id[:end])] = true
	}
	return !known
}

func (l leftovers) noteRetired(blocks []*markdown.Block) {
	for _, block := range blocks {
		words := strings.TrimSpace(block.Text.Struck + " " + block.Text.Plain)
		d, declares := parseDeclaration(block.Text)
		if !declares {
			d, declares = parseDeclaration(markdown.Text{Plain: words})
		}
		if declares && d.functional && l.isNew(d.id) {
			l.skip(skippedRetired, d.id, d.text, block.Position)
		} else if !declares && block.Kind == markdown.Heading && namesSomething(markdown.Text{Plain: words}) {
			l.skip(skippedRetired, "", words, block.Position)
		}
		l.noteRetired(block.Children)
	}
}

func (l leftovers) visit(s *section) bool {
	if s.requirementID != "" || isScenarioTitle(s) {
		return false
	}
	goesOn := slices.ContainsFunc(s.children, func(child *section) bool { return child.topic == topicAcceptance })
	if s.topic == topicAcceptance && s.ownTopic && !s.read && !goesOn && len(s.blocks) > 0 && s.blocks[0].Text.Plain != "" {
		l.skip(skippedProse, "", oneLine(s.blocks[0].Text.Plain), s.blocks[0].Position)
	}
	title := withoutNumbering(s.title.Plain)
	if !s.read && (namedRequirement().MatchString(title) || numberedRequirement().MatchString(title)) {
		if s.topic != topicQualities && !s.holdsAnythingRead() {
			l.note(skippedUnnumbered, "", strings.Join(append([]string{title}, markdown.Flatten(s.blocks)...), " "), s, s.Position)
			return false
		}
	}
	l.visitBlocks(s.blocks, s)
	return true
}

func (s *section) holdsAnythingRead() bool {
	return s.topic != topicAcceptance && !isScenarioTitle(s) && (s.read || slices.ContainsFunc(s.children, (*section).holdsAnythingRead))
}

func (l leftovers) visitBlocks(blocks []*markdown.Block, in *section) {
	for _, block := range blocks {
		text := block.Text
		if block.Kind == markdown.Cells {
			text = markdown.Text{Plain: strings.Join(block.Texts(), " | ")}
		}
		if block.Kind == markdown.Code || l.isRequirement(block) || l.setAside[block] || l.lines[block.Line] || l.taken[text.Plain] {
			continue
		}
		if !l.visitText(text, block, in) && block.Kind != markdown.Cells {
			l.visitBlocks(block.Children, in)
		}
	}
}

var (
	// capitalObligation is the word as specs write it in requirements alone.
	capitalObligation = lazy.Regexp(`\b(?:MUST|SHALL)\b`)
	// oddID is an id as the reader does not take it: FR 7, F.R.7, REQ#7.
	oddID = lazy.Regexp(`^\PL*((?i:F\.?R|REQ|RF)[ .#:]{1,2}\d+(?:\.\d+)*)\b`)
)

// visitText reports whether a text is accounted for by what it does.
func (l leftovers) visitText(text markdown.Text, block *markdown.Block, in *section) bool {
	d, declares := parseDeclaration(text)
	switch {
	case declares && d.functional:
		if isFunctional(d, in) && (in.isOutOfScope() || statesRequirement(d.text, in)) && l.isNew(d.id) {
			l.note(skippedElsewhere, d.id, d.text, in, block.Position)
		}
		l.isNew(d.id)
		return true
	case declares && isQualityID(d.id), in.topic != topicRequirements && in.topic != topicNone:
		return declares
	}
	how, id := skippedElsewhere, ""
	if declares && d.marked && len(text.Lead()) <= len(d.id)+len(":") { // A longer lead is a label, such as "E2E tests".
		id = d.id
	}
	if in.topic == topicRequirements {
		how = skippedUnnumbered
	}
	if match := oddID().FindStringSubmatch(text.Plain); match != nil {
		id = match[1]
	}
	var looksLikeOne bool
	switch {
	case strings.HasSuffix(text.Plain, ":") && id == "":
	case in.topic == topicRequirements && block.Kind != markdown.Paragraph:
		looksLikeOne = id != "" || statesRequirement(text.Plain, in)
	case id != "":
		looksLikeOne = statesRequirement(text.Plain, in)
	case capitalObligation().MatchString(text.Plain) && (in.topic == topicRequirements || block.Kind == markdown.Item):
		looksLikeOne = true
	case obligation().MatchString(text.Plain) && !in.isInStory():
		looksLikeOne = slices.ContainsFunc(append(block.Texts(), block.Text.Plain), demandsOperation)
	}
	if looksLikeOne && !in.isRemark() && !slices.ContainsFunc(block.Children, l.isRequirement) {
		l.note(how, id, text.Plain, in, block.Position)
		return true
	}
	return false
}

// demandsOperation reports whether a sentence of a text says that callers must be able to do something.
func demandsOperation(text string) bool {
	return slices.ContainsFunc(sentences(markdown.Text{Plain: text}), func(span markdown.Span) bool {
		sentence := text[span.Start:span.End]
		if !obligation().MatchString(sentence) {
			return false
		}
		reading := infer.ReadAlone(sentence)
		return reading.OffersOperation() || reading.Standing() == infer.Unread && capitalObligation().MatchString(sentence)
	})
}

// isInStory reports whether a section is part of a user story, whose prose the requirements restate.
func (s *section) isInStory() bool {
	return s != nil && (storyHeading().MatchString(withoutNumbering(s.title.Plain)) || s.parent.isInStory())
}

// isRemark reports whether a section is one whose obligations are no functional requirements.
func (s *section) isRemark() bool {
	if s == nil || s.level <= 1 || s.ownTopic && s.topic == topicRequirements {
		return false
	}
	isForeign := s.routes == foreignRoutes && !s.isOutOfScope()
	return isForeign || s.isAside() || s.isTitled("sign.remark") || s.parent.isRemark()
}

func (l leftovers) note(how omission, id, text string, in *section, at markdown.Position) {
	if in.isOutOfScope() {
		how = skippedOutOfScope
	}
	l.skip(how, id, text, at)
}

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
