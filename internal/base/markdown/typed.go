package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/specreferee/referee/internal/base/lazy"
)

const (
	// bullets are what word processors and input methods put before an item.
	bullets = "•◦▪▫‣⁃●○■□・･·\uf0b7\uf0a7"
	// dashes stand before an item too, but may as well start a wrapped line.
	dashes = "–—−"
	// TypedBullets are all the signs that start an item for a reader, and none for Markdown.
	TypedBullets = bullets + dashes
	// codeIndent is the indentation from which Markdown takes a line for code.
	codeIndent = "    "
)

// PlainSpaces replaces the spaces that look like a plain one, and drops those that cannot be seen.
func PlainSpaces(text string) string {
	// Each starts with one of these bytes, which most texts lack.
	if !strings.Contains(text, "\xc2") && !strings.Contains(text, "\xe2") &&
		!strings.Contains(text, "\xe3") && !strings.Contains(text, "\xef") {
		return text
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r < '\u00a0':
		case r == '\u200b' || r == '\ufeff':
			return -1
		case unicode.Is(unicode.Zs, r):
			return ' '
		}
		return r
	}, text)
}

// WithPlainBullet makes a list item of a line that a word processor started with a bullet or a dash.
func WithPlainBullet(line string) string {
	words := strings.TrimLeftFunc(line, unicode.IsSpace)
	bullet, size := utf8.DecodeRuneInString(words)
	after, gap := utf8.DecodeRuneInString(words[size:])
	if strings.ContainsRune(TypedBullets, bullet) && unicode.IsSpace(after) && after != '\n' {
		return line[:len(line)-len(words)] + "- " + words[size+gap:]
	}
	return line
}

// mender rewrites the starts of lines that people mean as an item or a heading, and Markdown takes for none.
type mender struct {
	fence  string // That of the open block of code.
	margin string // The indentation of an open list that Markdown would take for code.
	// What stands above the line.
	begun, inList, inDashes, inSentence bool
}

// mend gives the document as Markdown, and how many characters each changed line has lost, by its number.
func mend(document string) (mended []byte, lost map[int]int32) {
	var m mender
	mended, lost = make([]byte, 0, len(document)), map[int]int32{}
	number, rest := 0, document
	for line := range strings.Lines(document) {
		number, rest = number+1, rest[len(line):]
		plain := WithoutColours(line)
		result := m.line(plain, rest)
		if mended = append(mended, result...); result != plain {
			lost[number] = int32(utf8.RuneCountInString(plain) - utf8.RuneCountInString(result))
		}
	}
	return mended, lost
}

var colourCode = lazy.Regexp(`\x1b\[[\d;]*m`)

// WithoutColours drops the codes that come with text from a terminal.
func WithoutColours(line string) string {
	if !strings.Contains(line, "\x1b") {
		return line
	}
	return colourCode().ReplaceAllString(line, "")
}

func (m *mender) line(line, below string) string {
	words := strings.TrimLeft(line, " \t")
	if words == "" || words == "\n" {
		m.inSentence = false
		return line
	}
	line, inMargin := strings.CutPrefix(line, m.margin)
	if !inMargin && m.fence == "" {
		m.margin = ""
	}
	indent := line[:len(line)-len(words)]
	if m.passesCode(words) {
		return line
	}
	marker, text := m.cutMarker(words, below)
	isHeading := strings.HasPrefix(marker, "#")
	switch {
	case marker != "" && !isHeading:
		if !m.inList && (strings.HasPrefix(indent, codeIndent) || strings.Contains(indent, "\t")) {
			m.margin, indent = indent, ""
		}
		m.inList = true
	case isHeading && len(indent) < len(codeIndent), line == words && !inMargin, indent == "" && !m.inSentence:
		m.inList, m.inDashes = false, false
	}
	m.begun, m.inSentence = true, !isHeading && !strings.HasSuffix(strings.TrimRight(words, " *\n"), ":")
	if marker == "" || len(indent)+len(words) == len(line) && strings.HasPrefix(words, marker+" ") {
		return line
	}
	return indent + marker + " " + text
}

// passesCode follows fences, and reports whether a line is one or stands between them.
func (m *mender) passesCode(words string) bool {
	if m.fence != "" {
		if strings.HasPrefix(words, m.fence) && strings.TrimSpace(strings.TrimLeft(words, m.fence[:1])) == "" {
			m.fence = ""
		}
		return true
	}
	words = strings.TrimLeft(words, "-*+.0123456789 ")
	if !strings.HasPrefix(words, "```") && !strings.HasPrefix(words, "~~~") {
		return false
	}
	if rest := strings.TrimLeft(words, words[:1]); !strings.Contains(rest, "`") {
		m.fence = words[:len(words)-len(rest)]
	}
	return m.fence != ""
}

// cutMarker gives the marker as Markdown writes it, or "" for a line that has none.
func (m *mender) cutMarker(words, below string) (marker, text string) {
	first, size := utf8.DecodeRuneInString(words)
	rest := words[size:]
	switch {
	case first == '#':
		return m.cutHashes(words)
	case first >= '0' && first <= '9':
		return cutNumber(words)
	case first == '-' || first == '*' || first == '+':
		if text, spaced := cutSpace(rest); spaced || first == '-' && startsStyled(rest) {
			return words[:size], text
		}
	case strings.ContainsRune(bullets, first) && !strings.HasPrefix(rest, words[:size]):
		return "-", strings.TrimLeft(rest, " \t")
	case strings.ContainsRune(dashes, first):
		text, spaced := cutSpace(rest)
		if spaced && (m.inDashes || !m.inSentence || strings.HasPrefix(strings.TrimLeft(below, " \t"), words[:size+1])) {
			m.inDashes = true
			return "-", text
		}
	}
	return "", ""
}

// cutHashes spares "#12" and "#include", which one hash starts in mid-document.
func (m *mender) cutHashes(words string) (marker, text string) {
	const deepest = 6
	rest := strings.TrimLeft(words, "#")
	marker = words[:len(words)-len(rest)]
	text, spaced := cutSpace(rest)
	next, _ := utf8.DecodeRuneInString(rest)
	if len(marker) <= deepest && (spaced || len(marker) > 1 && unicode.IsDigit(next) ||
		(len(marker) > 1 || !m.begun) && unicode.IsLetter(next)) {
		return marker, text
	}
	return "", ""
}

func cutNumber(words string) (marker, text string) {
	rest := strings.TrimLeft(words, "0123456789")
	number := words[:len(words)-len(rest)]
	mark, size := utf8.DecodeRuneInString(rest)
	text, spaced := cutSpace(rest[size:])
	next, _ := utf8.DecodeRuneInString(text)
	switch {
	case (mark == '.' || mark == ')') && (spaced || startsStyled(text)):
		return number + string(mark), text
	case strings.ContainsRune("．）、", mark) && !unicode.IsDigit(next):
		return number + ".", text
	}
	return "", ""
}

func cutSpace(text string) (rest string, found bool) {
	if text != "" && (text[0] == ' ' || text[0] == '\t') {
		return text[1:], true
	}
	return text, false
}

func startsStyled(text string) bool {
	return strings.HasPrefix(text, "**") || strings.HasPrefix(text, "`")
}
