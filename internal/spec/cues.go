package spec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
)

// cue is a keyword at its place in a text.
type cue struct {
	keyword
	markdown.Span
	bold bool
}

// cueAt finds the keyword that starts at offset. In Chinese and Japanese it
// may be part of a longer word.
func cueAt(text string, offset int) (cue, bool) {
	initial, _ := utf8.DecodeRuneInString(text[offset:])
	for _, k := range keywords()[unicode.ToLower(initial)] {
		end := offset + len(k.word)
		if end > len(text) || !strings.EqualFold(text[offset:end], k.word) {
			continue
		}
		found := cue{keyword: k, Span: markdown.Span{Start: offset, End: end}}
		if next, _ := utf8.DecodeRuneInString(text[end:]); markdown.Unspaced(initial) || markdown.Unspaced(next) || standsAlone(text, found) {
			return found, true
		}
	}
	return cue{}, false
}

func standsAlone(text string, c cue) bool {
	next, _ := utf8.DecodeRuneInString(text[c.End:])
	return c.End == len(text) || strings.ContainsRune(" :：,，、", next)
}

// boldCues ignores a bold "and" that only stresses the word, and so any bold
// keyword in a text that no bold keyword opens, unless a bold Then follows.
func boldCues(text markdown.Text) []cue {
	var cues []cue
	for _, span := range text.Strong {
		word := strings.TrimRight(text.Plain[span.Start:span.End], " :：,")
		if found, ok := cueAt(word, 0); ok && found.End == len(word) &&
			(len(cues) > 0 || found.part <= then || span.Start == markerLength(text.Plain)) {
			cues = append(cues, cue{found.keyword, span, true})
		}
	}
	if len(cues) == 1 && cues[0].Start > markerLength(text.Plain) && cues[0].part != given {
		return nil
	}
	if len(cues) > 0 && cues[0].part != given {
		if opening := openingCue(text); len(opening) > 0 && opening[0].End <= cues[0].Start {
			return append(opening, cues...)
		}
	}
	return cues
}

// maxIntroLength bounds the title that may stand before a plain Given.
const maxIntroLength = 200

// openingCue finds a plain keyword at the start of a text, or a Given or When after a title.
func openingCue(text markdown.Text) []cue {
	start := markerLength(text.Plain)
	if found, ok := cueAt(text.Plain, start); ok {
		return []cue{found}
	}
	for offset, r := range text.Plain[:min(len(text.Plain), maxIntroLength)] {
		if offset == 0 || (!unicode.IsUpper(r) && !markdown.Unspaced(r)) || text.InCode(offset) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text.Plain[:offset], " "))
		if !strings.ContainsRune(":：.)]–—-", before) && !text.StartsLine(offset) && offset != len(text.Lead())+1 {
			continue
		}
		if found, ok := cueAt(text.Plain, offset); ok && found.part == given && standsAlone(text.Plain, found) {
			return []cue{found}
		}
	}
	return nil
}

// plainCues finds the keywords after the first, in its language. Since they are
// everyday words, one in lower case counts only as the next part of the
// scenario, and then the one after a comma is preferred.
func plainCues(text markdown.Text, first cue) []cue {
	var sure, likely, possible []cue
	previous, quoted := ' ', false
	for offset, r := range text.Plain {
		atWord := previous == ' ' || strings.ContainsRune(",;、，；。", previous) || (markdown.Unspaced(r) && text.StartsLine(offset))
		if previous = r; strings.ContainsRune(`"“”「」`, r) && !text.InCode(offset) {
			quoted = !quoted
		}
		if offset <= first.End || !atWord || quoted {
			continue
		}
		found, ok := cueAt(text.Plain, offset)
		if !ok || found.languages&first.languages == 0 || text.InCode(offset) || found.End == len(text.Plain) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text.Plain[:offset], " "))
		afterPause := strings.ContainsRune(",;.、，；。→", before)
		stressed := unicode.IsUpper(r) || (!unicode.IsLower(r) && standsAlone(text.Plain, found))
		shouted := isCapitals(text.Plain[first.Start:first.End]) && isCapitals(text.Plain[offset:found.End])
		switch {
		case shouted, stressed && (afterPause || text.StartsLine(offset) || found.part == when || found.part == then):
			sure = append(sure, found)
		case afterPause:
			likely = append(likely, found)
		default:
			possible = append(possible, found)
		}
	}
	return completeCues(first, sure, likely, possible)
}

func isCapitals(word string) bool {
	return len(word) > 2 && word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// completeCues adds the When and the Then that sure lacks, from the best of the other lists.
func completeCues(first cue, sure []cue, others ...[]cue) []cue {
	if first.part > when {
		return sure
	}
	find := func(part pb.StepKeyword, after, before int) (cue, bool) {
		for _, cues := range append([][]cue{sure}, others...) {
			if i := slices.IndexFunc(cues, func(c cue) bool { return c.part == part && c.Start > after && c.Start < before }); i >= 0 {
				return cues[i], true
			}
		}
		return cue{}, false
	}
	const anywhere = 1 << 30
	action, hasAction := find(when, first.Start, anywhere)
	if hasAction = hasAction && first.part == given; !hasAction {
		action = first
	}
	outcome, hasOutcome := find(then, action.Start, anywhere)
	if !hasOutcome {
		outcome, hasOutcome = find(then, first.Start, anywhere)
		hasAction = hasAction && !hasOutcome && !first.bold
	}
	if hasAction {
		sure = append(sure, action)
	}
	if hasOutcome {
		sure = append(sure, outcome)
	}
	slices.SortFunc(sure, func(a, b cue) int { return a.Start - b.Start })
	return slices.Compact(sure)
}
