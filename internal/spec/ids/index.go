package ids

import "strings"

// Index finds known ids and names in prose and in identifiers such as TestFR007Creates.
type Index struct {
	// known holds every key, and every start of one.
	known map[string]entry
}

type entry struct {
	isKey bool
	// isSpaced says that the id is written with spaces, as "Edge Case 1" is.
	isSpaced bool
}

// Add makes an id or a name known, and gives its key.
func (x *Index) Add(id string) string {
	if x.known == nil {
		x.known = map[string]entry{}
	}
	key := Key(id)
	for end := range len(key) {
		if _, isKnown := x.known[key[:end]]; !isKnown {
			x.known[key[:end]] = entry{}
		}
	}
	x.known[key] = entry{isKey: key != "", isSpaced: x.known[key].isSpaced || strings.Contains(id, " ")}
	return key
}

// Hit is a known id in a line, from the byte offset Start to End.
type Hit struct {
	Key        string
	Start, End int
}

// Find gives the hits of a line in order, each the longest that starts at its place.
func (x *Index) Find(text string) (hits []Hit) {
	l, follows := tokenize(text), -1
	for i := 0; i < len(l.tokens); i++ {
		if key, last := x.longest(l, i); key != "" && (i == follows || l.startsID(i)) && !l.isIntegerType(i) {
			hits = append(hits, Hit{key, l.tokens[i].start, l.tokens[last].end})
			i, follows = last, last+1
		}
	}
	return hits
}

func (x *Index) longest(l line, first int) (found string, last int) {
	needsSpaces := false
	for i := first; i < len(l.tokens); i++ {
		if i > first {
			switch l.gap(i) {
			case "", "-", "_", ".":
			case " ", "\u00a0":
				needsSpaces = needsSpaces || l.span(first, i-1) != "AC"
			default:
				if !isHeader(l.span(first, first)) || len(l.gap(i)) > longestHeaderGap {
					return found, last
				}
				needsSpaces = true
			}
		}
		key := Key(l.span(first, i))
		e, isStart := x.known[key]
		if !isStart {
			break
		}
		if e.isKey && (e.isSpaced || !needsSpaces) && l.endsID(first, i) {
			found, last = key, i
		}
	}
	return found, last
}

// longestHeaderGap fits the marks between two words of a header, such as `**: "`.
const longestHeaderGap = 5

// isHeader reports whether a word opens one of OpenSpec's headers, which may hold any marks.
func isHeader(word string) bool {
	return strings.EqualFold(word, "requirement") || strings.EqualFold(word, "scenario")
}

// line is a text with its tokens: the runs of digits, and the words of its identifiers.
type line struct {
	text   string
	tokens []token
}

type token struct{ start, end int }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func tokenize(text string) line {
	var tokens []token
	for i := range len(text) {
		b := text[i]
		if !isDigit(b) && !isUpper(b) && !isLower(b) {
			continue
		}
		last := len(tokens) - 1
		if last < 0 || tokens[last].end != i || isDigit(b) != isDigit(text[i-1]) ||
			isUpper(b) && (isLower(text[i-1]) || i+1 < len(text) && isLower(text[i+1])) {
			tokens = append(tokens, token{i, i + 1})
		} else {
			tokens[last].end++
		}
	}
	return line{text, tokens}
}

func (l line) span(first, last int) string { return l.text[l.tokens[first].start:l.tokens[last].end] }

// gap gives what stands between a token and the one before.
func (l line) gap(i int) string { return l.text[l.tokens[i-1].end:l.tokens[i].start] }

// isIntegerType tells int32 and ParseInt64 from the interactions INT-32 and INT-64.
func (l line) isIntegerType(i int) bool {
	word := l.span(i, i)
	return (word == "int" || word == "Int") && i+1 < len(l.tokens) && l.gap(i+1) == "" && l.span(i+1, i+1)[0] != '0'
}

// startsID reports whether a token is not the tail of a longer id or word, as in UT-C1 or UploadToS3.
func (l line) startsID(i int) bool {
	if i == 0 {
		return true
	}
	before := l.span(i-1, i-1)
	switch l.gap(i) {
	case "":
		return strings.EqualFold(before, "test") || len(l.span(i, i)) > 1 && isLower(before[len(before)-1])
	case "-":
		return !isUpper(before[len(before)-1])
	}
	return true
}

// endsID reports whether no id goes on after a token, as in AC-1b, AC-1.2 or AC-CTX-OVER.
func (l line) endsID(first, i int) bool {
	if i+1 == len(l.tokens) {
		return true
	}
	next, afterNumber := l.span(i+1, i+1), isDigit(l.span(i, i)[0])
	switch l.gap(i + 1) {
	case "":
		// A word may follow directly, as in FR007creates, but S3bucket is a word itself.
		return len(next) > 1 && isUpper(next[0]) || len(next) > 2 && afterNumber && len(l.span(first, first)) > 1
	case ".":
		return !isDigit(next[0]) && len(next) > 1
	case "-":
		return !isDigit(next[0]) && (afterNumber || isLower(next[len(next)-1]))
	case "_":
		const statusDigits = 3 // As in test_ac_01_404_when_missing.
		return !isDigit(next[0]) || afterNumber && len(next) == statusDigits && next[0] != '0'
	}
	return true
}
