package spec

import (
	"strings"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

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
