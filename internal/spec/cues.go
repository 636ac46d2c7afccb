package spec

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
)

// keywordHit is a keyword at its place in a text.
type keywordHit struct {
	keyword
	markdown.Span
	bold bool
}

// keywordAt finds the keyword that starts at offset. In Chinese and Japanese it
// may be part of a longer word.
func keywordAt(text string, offset int) (keywordHit, bool) {
	initial, _ := utf8.DecodeRuneInString(text[offset:])
	for _, k := range keywords()[unicode.ToLower(initial)] {
		end := offset + len(k.word)
		if end > len(text) || !strings.EqualFold(text[offset:end], k.word) {
			continue
		}
		found := keywordHit{keyword: k, Span: markdown.Span{Start: offset, End: end}}
		if next, _ := utf8.DecodeRuneInString(text[end:]); markdown.Unspaced(initial) || markdown.Unspaced(next) || standsAlone(text, found) {
			return found, true
		}
	}
	return keywordHit{}, false
}

func standsAlone(text string, c keywordHit) bool {
	next, _ := utf8.DecodeRuneInString(text[c.End:])
	return c.End == len(text) || strings.ContainsRune(" :：,，、", next)
}

// boldKeywords ignores a bold "and" that only stresses the word, and so any bold
// keyword in a text that no bold keyword opens, unless a bold Then follows.
func boldKeywords(text markdown.Text) []keywordHit {
	var hits []keywordHit
	for _, span := range text.Strong {
		word := strings.TrimRight(text.Plain[span.Start:span.End], " :：,")
		if found, ok := keywordAt(word, 0); ok && found.End == len(word) &&
			(len(hits) > 0 || found.part <= then || span.Start == markerLength(text.Plain)) {
			hits = append(hits, keywordHit{found.keyword, span, true})
		}
	}
	if len(hits) == 1 && hits[0].Start > markerLength(text.Plain) && hits[0].part != given {
		return nil
	}
	if len(hits) > 0 && hits[0].part != given {
		if opening := openingKeyword(text); len(opening) > 0 && opening[0].End <= hits[0].Start {
			return append(opening, hits...)
		}
	}
	return hits
}

// maxIntroLength bounds the title that may stand before a plain Given.
const maxIntroLength = 200

// openingKeyword finds a plain keyword at the start of a text, or a Given or When after a title.
func openingKeyword(text markdown.Text) []keywordHit {
	start := markerLength(text.Plain)
	if found, ok := keywordAt(text.Plain, start); ok {
		return []keywordHit{found}
	}
	for offset, r := range text.Plain[:min(len(text.Plain), maxIntroLength)] {
		if offset == 0 || (!unicode.IsUpper(r) && !markdown.Unspaced(r)) || text.InCode(offset) {
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text.Plain[:offset], " "))
		if !strings.ContainsRune(":：.)]–—-", before) && !text.StartsLine(offset) && offset != len(text.Lead())+1 {
			continue
		}
		if found, ok := keywordAt(text.Plain, offset); ok && found.part == given && standsAlone(text.Plain, found) {
			return []keywordHit{found}
		}
	}
	return nil
}

// plainKeywords finds the keywords after the first, in its language. Since they are
// everyday words, one in lower case counts only as the next part of the
// scenario, and then the one after a comma is preferred.
func plainKeywords(text markdown.Text, first keywordHit) []keywordHit {
	var sure, likely, possible []keywordHit
	previous, quoted := ' ', false
	for offset, r := range text.Plain {
		atWord := previous == ' ' || strings.ContainsRune(",;、，；。", previous) || (markdown.Unspaced(r) && text.StartsLine(offset))
		if previous = r; strings.ContainsRune(`"“”「」`, r) && !text.InCode(offset) {
			quoted = !quoted
		}
		if offset <= first.End || !atWord || quoted {
			continue
		}
		found, ok := keywordAt(text.Plain, offset)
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
	return addMissingParts(first, sure, likely, possible)
}

func isCapitals(word string) bool {
	return len(word) > 2 && word == strings.ToUpper(word) && word != strings.ToLower(word)
}

// addMissingParts adds the When and the Then that sure lacks, from the best of the other lists.
func addMissingParts(first keywordHit, sure []keywordHit, others ...[]keywordHit) []keywordHit {
	if first.part > when {
		return sure
	}
	find := func(part pb.StepKeyword, after, before int) (keywordHit, bool) {
		for _, hits := range append([][]keywordHit{sure}, others...) {
			if i := slices.IndexFunc(hits, func(c keywordHit) bool { return c.part == part && c.Start > after && c.Start < before }); i >= 0 {
				return hits[i], true
			}
		}
		return keywordHit{}, false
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
	slices.SortFunc(sure, func(a, b keywordHit) int { return a.Start - b.Start })
	return slices.Compact(sure)
}
