package spec

import (
	"fmt"
	"strings"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// readUnnumbered finds the requirements of a spec that has given none so far, by the first convention that yields any.
func (r *featureReader) readUnnumbered(conventions ...func(*section) bool) {
	if len(r.src.GetRequirements()) > 0 {
		return
	}
	for _, convention := range conventions {
		if len(r.src.GetRequirements()) == 0 {
			r.walk(convention)
		}
	}
	seen := map[string]bool{}
	for _, requirement := range r.src.GetRequirements() {
		key := ids.Key(requirement.GetId())
		requirement.RepeatedId, seen[key] = seen[key], true
	}
}

// guess adds a requirement. An empty id stands for the next in order.
func (r *featureReader) guess(id string, lines []string, in *section, at markdown.Position) string {
	if id == "" {
		id = fmt.Sprintf("FR-%03d", len(r.src.GetRequirements())+1)
	}
	in.read = true
	r.src.Requirements = append(r.src.Requirements, &pb.Requirement{
		Id: id, Text: withoutCheckbox(lines[0]), Details: lines[1:], Section: in.heading(),
		Confidence: pb.Confidence_CONFIDENCE_LOW, Location: at.In(r.src.GetPath()),
	})
	return id
}

// readRequirementHeading reads Kiro's "Requirement 1" and OpenSpec's "Requirement: Name".
func (r *featureReader) readRequirementHeading(s *section) bool {
	if s.topic == topicQualities {
		return false
	}
	title, id := withoutNumbering(s.title.Plain), ""
	match := namedRequirement().FindStringSubmatch(title)
	if numbered := numberedRequirement().FindStringSubmatch(title); numbered != nil {
		if id, match = "REQ-"+numbered[1], numbered[1:]; r.readCriteria(s, id) {
			return false
		}
	}
	if match == nil {
		return true
	}
	lines := markdown.Flatten(s.contents(isScenarioTitle))
	if len(lines) == 0 {
		lines = []string{s.title.Plain}
	}
	s.requirementID = r.guess(id, lines, s, s.Position)
	return false
}

// readCriteria makes a requirement of each acceptance criterion, or of each
// item where the section labels none as such.
func (r *featureReader) readCriteria(requirement *section, id string) bool {
	count := 0
	for _, labelled := range []bool{true, false} {
		requirement.walk(func(s *section) bool {
			for _, item := range lists.Filter(s.blocks, isItem) {
				if (s.topic == topicAcceptance) == labelled {
					count++
					if count == 1 {
						r.readStory(requirement, id)
					}
					lines := linesOf(item)
					r.requirementOf[item] = r.guess(fmt.Sprintf("%s.%d", id, count), lines, requirement, item.Position)
				}
			}
			return true
		})
		if count > 0 {
			return true
		}
	}
	return false
}

// readStory makes a requirement of the user story, which often names the action that the criteria only qualify.
func (r *featureReader) readStory(requirement *section, id string) {
	for _, block := range requirement.blocks {
		if block.Kind == markdown.Paragraph && userStory().MatchString(block.Text.Plain) {
			r.guess(id, requirementLines(block.Text.Plain), requirement, block.Position)
			return
		}
	}
}

func isItem(block *markdown.Block) bool { return block.Kind == markdown.Item && block.Text.Plain != "" }

func (r *featureReader) readRequirementList(s *section) bool {
	if s.topic == topicRequirements {
		for _, item := range lists.Filter(s.blocks, isItem) {
			if !isOtherDeclaration(item) && !isPlainlyScenario(item.Text) {
				r.requirementOf[item] = r.guess("", linesOf(item), s, item.Position)
			}
		}
	}
	return true
}

func isOtherDeclaration(block *markdown.Block) bool {
	d, ok := parseDeclaration(block.Text)
	return ok && d.marked && isQualityID(d.id)
}

func withoutCheckbox(text string) string {
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		text = strings.TrimPrefix(text, box)
	}
	return text
}

var (
	// userStory captures "As a rider, I want …" without its label.
	userStory = lazy.Regexp(
		`(?i)^(?:user story ?[:：] ?|objective ?[:：] ?)?(as (?:an?|the) .{1,100}\b(?:I|we) (?:want|need|would like|can)\b.*)`)
	foreignObligation = lazy.Regexp(
		`(?i)\b(?:muss|müssen|deben?|doit|doivent|devem?|devono|moet|moeten)\b|должн|должен|必须|必須|なければならない|해야 (?:한다|합니다)`)
)

var storyParts = lazy.Regexp(
	`(?i)^as (.+?),? (?:I|we) (?:(?:want|need|would like) to (?:be able to )?|can )(.+?)(?:,? (?:so|in order) .*|\.)?$`)

// requirementLines restates a user story's action as a requirement, with the
// story as its detail, so that its purpose is not taken for a second action.
func requirementLines(sentence string) []string {
	story := userStory().FindStringSubmatch(sentence)
	if story == nil {
		return []string{sentence}
	}
	if parts := storyParts().FindStringSubmatch(story[1]); parts != nil {
		return []string{"The system must allow " + parts[1] + " to " + parts[2] + ".", story[1]}
	}
	return story[1:]
}

// statesRequirement reports whether a sentence obliges the system, or says what someone can do.
func statesRequirement(sentence string, in *section) bool {
	if obligation().MatchString(sentence) || foreignObligation().MatchString(sentence) || userStory().MatchString(sentence) {
		return true
	}
	if in.isAside() || strings.HasSuffix(sentence, "?") {
		return false
	}
	words := english.Split(sentence)
	for i := range words {
		enables := words.VerbAt(i).Class == "allow" && english.Actor.HasNoun(words.At(i+1))
		subject := english.Actor.HasNoun(words.At(i-1)) || english.System.Has(words.At(i-1)) || i == 1 && english.IsPlural(words.At(0))
		if enables || subject && words.Is(i, "can", "cannot", "may", "should") {
			return true
		}
	}
	return false
}

// readObligations takes each sentence that states a requirement for one.
func (r *featureReader) readObligations(s *section) bool {
	if isScenarioTitle(s) {
		return false
	}
	if s.topic == topicNone || s.topic == topicRequirements {
		r.readSentences(s.blocks, s)
	}
	return true
}

func (r *featureReader) readSentences(blocks []*markdown.Block, in *section) {
	for _, block := range blocks {
		if block.Kind == markdown.Code || isOtherDeclaration(block) || isPlainlyScenario(block.Text) {
			continue
		}
		at, lines := block.Position, block.Text.Lines
		for _, span := range sentences(block.Text) {
			for ; len(lines) > 0 && lines[0].Offset <= span.Start; lines = lines[1:] {
				at = lines[0].Position
			}
			if sentence := strings.TrimSpace(block.Text.Plain[span.Start:span.End]); statesRequirement(sentence, in) {
				r.guess("", requirementLines(sentence), in, at)
			}
		}
		r.readSentences(block.Children, in)
	}
}

var sentenceEnd = lazy.Regexp(`[.!?] \p{Lu}|。`)

func sentences(text markdown.Text) []markdown.Span {
	var spans []markdown.Span
	start := 0
	for _, match := range sentenceEnd().FindAllStringIndex(text.Plain, -1) {
		before := text.Plain[start:match[0]]
		if !text.InCode(match[0]) && !strings.HasSuffix(before, "e.g") && !strings.HasSuffix(before, "i.e") {
			_, width := utf8.DecodeRuneInString(text.Plain[match[0]:])
			spans = append(spans, markdown.Span{Start: start, End: match[0] + width})
			start = len(text.Plain) - len(strings.TrimLeft(text.Plain[match[0]+width:], " "))
		}
	}
	return append(spans, markdown.Span{Start: start, End: len(text.Plain)})
}
