package spec

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
)

const (
	noKeyword = pb.StepKeyword_STEP_KEYWORD_UNSPECIFIED
	given     = pb.StepKeyword_STEP_KEYWORD_GIVEN
	when      = pb.StepKeyword_STEP_KEYWORD_WHEN
	then      = pb.StepKeyword_STEP_KEYWORD_THEN
	and       = pb.StepKeyword_STEP_KEYWORD_AND
	but       = pb.StepKeyword_STEP_KEYWORD_BUT
)

// dialects has a line for each language: its words for Given, When, Then, And
// and But. Specs use more than Gherkin's own, such as 実行 and 結果.
const dialects = `given;when;then;and;but
前提条件|前提;もし|実行|操作|条件;ならば|期待結果|結果;かつ|且つ;しかし|但し|ただし
假如|假设|假設|假定|给定|給定|已知;当|當;那么|那麼|则|則|结果;而且|并且|並且|同时|同時|且;但是
조건|전제|먼저|주어진 상황;만일|만약|실행;그러면|결과;그리고;하지만
gegeben seien|gegeben sei|gegeben|angenommen;wenn;dann;und;aber
dado que|dado|dada|dados|dadas;cuando|quando;entonces|então|entao;y|e;pero|mas
étant donné que|étant donnée|étant donnés|étant donné|etant donné|soit;quand|lorsque;alors;et;mais
dato che|dato;quando;allora;e;ma
gegeven;wanneer|als;dan;en;maar
дано|допустим;когда;тогда;и;но`

// keyword is a word that opens a step, in lower case.
type keyword struct {
	word      string
	part      pb.StepKeyword
	languages uint // A bit for each line of dialects that has the word.
}

// keywords holds the keywords by their first character, the longest first.
var keywords = sync.OnceValue(func() map[rune][]keyword {
	byInitial := map[rune][]keyword{}
	for language, line := range strings.Split(dialects, "\n") {
		for i, words := range strings.Split(line, ";") {
			for word := range strings.SplitSeq(words, "|") {
				initial := []rune(word)[0]
				alike := byInitial[initial]
				if at := slices.IndexFunc(alike, func(k keyword) bool { return k.word == word }); at >= 0 {
					alike[at].languages |= 1 << language
				} else {
					byInitial[initial] = append(alike, keyword{word, given + pb.StepKeyword(i), 1 << language})
				}
			}
		}
	}
	// Japanese and Chinese share characters, and specs mix their words.
	const japanese, chinese = 1 << 1, 1 << 2
	for _, alike := range byInitial {
		for i := range alike {
			if alike[i].languages&(japanese|chinese) != 0 {
				alike[i].languages |= japanese | chinese
			}
		}
		slices.SortStableFunc(alike, func(a, b keyword) int { return len(b.word) - len(a.word) })
	}
	return byInitial
})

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
		previous = r
		if strings.ContainsRune(`"“”「」`, r) && !text.InCode(offset) {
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
	hasAction = hasAction && first.part == given
	if !hasAction {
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
