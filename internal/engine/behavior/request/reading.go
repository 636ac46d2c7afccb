package request

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
)

// reading is what a sentence spells out, and what it does not.
type reading struct {
	text  string
	facts []*fact
	// unread lists the words that no step checks.
	unread []string
	// isConditional says that its outcome hangs on something that no step sets up.
	isConditional bool
}

var (
	word      = lazy.Regexp(`[\pL\d][\pL\d'’-]*|` + anyText + `|` + jsonText)
	condition = lazy.Regexp(`(?i)^(?:if|when|whenever|unless|without|until|once|given|for|` +
		`with|on|after|before|except|only|otherwise|or|no|not|never|\w+n['’]t|twice|again|second)$`)
)

// filler holds the words that say nothing to check.
const filler = "a an the it its this that then and also so i we you user " +
	"users can should must will shall does do is are be to of in now still " +
	"please run runs running ran call calling execute executing send sending " +
	"command program tool cli api app server endpoint request response " +
	"home homepage page list screen afterwards next first successfully make sure check verify ensure body output"

func (d *draft) read(s sentence) *reading {
	r, outline := &reading{text: strings.TrimSpace(s.text)}, []byte(s.outline)
	const claimed = "\x00"
	for _, w := range wordings[d.Target.GetType()] {
		for _, at := range w.pattern().FindAllSubmatchIndex(outline, -1) {
			if f := w.fact(s.text, at); d.accepts(f) {
				r.facts = append(r.facts, f)
				copy(outline[at[0]:], strings.Repeat(claimed, at[1]-at[0]))
			}
		}
	}
	slices.SortFunc(r.facts, func(a, b *fact) int { return cmp.Compare(a.at, b.at) })
	r.order(s.outline)
	for _, at := range word().FindAllIndex(outline, -1) {
		written := s.text[at[0]:at[1]]
		isCondition := condition().MatchString(written)
		// "When I run `x`" sets up its own condition.
		isSetUp := isCondition && leadsToStep().Match(outline[at[0]:])
		if !isSetUp && !slices.Contains(strings.Fields(filler), strings.ToLower(written)) {
			r.unread = append(r.unread, written)
			r.isConditional = r.isConditional || isCondition && !r.describesResult(written, at[0])
		}
	}
	return r
}

var (
	leadsToStep = lazy.Regexp(
		`(?i)^(?:if|when|whenever|once|after|with|on)(?: +(?:i|you|we|a|the|user|runs?|running|calls?|sends?|page))* +\x00`)
	afterwards = lazy.Regexp(`(?i)\b(?:after|when|once|if)(?: +\w+){0,3} *$`)
)

// describesResult tells "returns 201 with the new note" from "with no token returns 401".
func (r *reading) describesResult(word string, at int) bool {
	before := slices.IndexFunc(r.facts, func(f *fact) bool { return f.expects && f.at < at })
	return strings.EqualFold(word, "with") && before >= 0 && r.facts[before].verb == "status" && r.facts[before].value[0] == '2'
}

// order puts first what a sentence says last: `shows "x" after a reload`, `prints "x" given a.txt holding "x"`.
func (r *reading) order(outline string) {
	for i, f := range slices.Clone(r.facts) {
		to := i
		for to > 0 && r.facts[to-1].expects && !f.expects && (isInput(f) || !slices.ContainsFunc(r.facts[i:], isExpectation) &&
			afterwards().MatchString(outline[r.facts[to-1].at:max(r.facts[to-1].at, f.at)])) {
			to--
		}
		if isInput(f) && to > 0 && r.facts[to-1].verb == "run" && !slices.ContainsFunc(r.facts[i:], isRun) {
			to--
		}
		r.facts = slices.Insert(slices.Delete(r.facts, i, i+1), to, f)
	}
}

func isExpectation(f *fact) bool { return f.expects }
func isAction(f *fact) bool      { return !f.expects }
func isInput(f *fact) bool       { return f.verb == "write" || f.verb == "stdin" }
func isRun(f *fact) bool         { return f.verb == "run" }

var refersBack = lazy.Regexp(`(?i)^(?:it|this|that|then|afterwards|the (?:output|response|body|` +
	`page|file|command|list|status|exit)|stdout|stderr|(?:i|you) should)\b|^` + "[`\"]?" + fileName)

// continues reports whether a sentence has no meaning without the one before.
func (r *reading) continues(before *reading) bool {
	if len(r.facts) == 0 || !slices.ContainsFunc(before.facts, isAction) || r.isConditional || before.isConditional {
		return false
	}
	if !slices.ContainsFunc(before.facts, isExpectation) && len(before.unread) == 0 {
		return true
	}
	if first := r.facts[0]; first.verb == "click" || first.verb == "reload" || first.verb == "press Enter" {
		return true
	}
	return r.facts[0].expects && (len(r.unread) == 0 || refersBack().MatchString(r.text))
}

func (r *reading) join(next *reading) {
	r.text, r.facts, r.unread = r.text+" "+next.text, append(r.facts, next.facts...), append(r.unread, next.unread...)
}

// sentence is a part of the request. Its outline has the same length, and
// hides what is inside quotes, code and JSON so that no wording is found there.
type sentence struct{ text, outline string }

// In an outline, each of these is its first byte and then underscores.
const (
	quotedText = `"_*`
	codeText   = "`_*"
	jsonText   = `\{_*`
	anyText    = "[\"`]_*"
)

var (
	listMarker  = lazy.Regexp(`(?m)^[ \t]*(?:[-*+•–]|\d+[.)])[ \t]+`)
	enclosed    = lazy.Regexp("^(?:`[^`]+`|\"(?:[^\"\\\\]|\\\\.)*\"|“[^”]*”|‘[^’]*’|'[^']*'\\B)")
	sentenceEnd = lazy.Regexp(`[.!?]+(?: +|$)`)
	shortening  = lazy.Regexp(`(?i)\b(?:e\.g|i\.e|etc|vs)$`)
	wrap        = lazy.Regexp(` *\n *`)
	paragraph   = lazy.Regexp(`\n\s*\n`)
)

func sentences(text string) (all []sentence) {
	text = strings.Map(plainSpace, strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(text, "?"), "\ufeff"), "\r\n", "\n"))
	for _, block := range paragraph().Split(listMarker().ReplaceAllString(text, "\n\n"), -1) {
		block = strings.TrimSpace(wrap().ReplaceAllString(block, " "))
		outline, start := outlineOf(block), 0
		for _, at := range append(sentenceEnd().FindAllStringIndex(outline, -1), []int{len(block), len(block)}) {
			if at[0] > start && (at[1] == len(block) || !shortening().MatchString(outline[max(start, at[0]-4):at[0]])) {
				all, start = append(all, sentence{block[start:at[1]], outline[start:at[1]]}), at[1]
			}
		}
	}
	return all
}

func plainSpace(r rune) rune {
	if r != '\n' && (unicode.IsSpace(r) || unicode.IsControl(r)) {
		return ' '
	}
	return r
}

func outlineOf(text string) string {
	// Each opening that nothing closes may cost a read of all the rest.
	const maxMisses = 50
	outline, misses := []byte(text), map[rune]int{}
	for i := 0; i < len(text); i++ {
		length, kind := 0, byte('"')
		opening, _ := utf8.DecodeRuneInString(text[i:])
		if !strings.ContainsRune("{`\"“‘", opening) && (opening != '\'' || i > 0 && text[i-1] != ' ') {
			continue
		}
		switch c := text[i]; {
		case misses[opening] > maxMisses:
		case c == '{':
			var value json.RawMessage
			if json.NewDecoder(strings.NewReader(text[i:])).Decode(&value) == nil {
				length, kind = len(value), c
			}
		case c == '`':
			length, kind = len(enclosed().FindString(text[i:])), c
			// A request or its body reads the same with backticks as without.
			if inner := text[i+1 : i+max(1, length-1)]; length > 0 &&
				(startsRequest().MatchString(inner) || strings.HasPrefix(inner, "{") && json.Valid([]byte(inner))) {
				outline[i], outline[i+length-1] = ' ', ' '
				copy(outline[i+1:], outlineOf(inner))
				i += length - 1
				continue
			}
		default:
			length = len(enclosed().FindString(text[i:]))
		}
		if length > 0 {
			copy(outline[i:], string(kind)+strings.Repeat("_", length-1))
			i += length - 1
		} else if misses[opening]++; strings.ContainsRune("{\"`", opening) {
			outline[i] = '(' // Nothing closes it, so it must not look like what it would open.
		}
	}
	return string(outline)
}

var startsRequest = lazy.Regexp(`^` + method + ` +/`)

// unwrap gives a text without its quotes or backticks.
func unwrap(text string) string {
	var decoded string
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &decoded) == nil {
		return decoded
	}
	if runes := []rune(text); text != "" && enclosed().FindString(text) == text {
		return string(runes[1 : len(runes)-1])
	}
	return text
}
