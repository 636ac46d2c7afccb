package request

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
)

// sentence is a part of the request. Its outline has the same length, and
// hides what is inside quotes, code and JSON so that no cue is found there.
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
