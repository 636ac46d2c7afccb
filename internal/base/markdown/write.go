package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Escape gives text on one line, in a form that Markdown shows as those very
// characters, in a paragraph, a list item, a heading or a table cell.
func Escape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	writeEscaped(&out, text)
	return out.String()
}

// mayBeMarkup holds the bytes that isMarkup has to look at.
var mayBeMarkup = [256]bool{
	'\\': true, '`': true, '*': true, '[': true, ']': true, '<': true, '>': true, '|': true, '~': true,
	'_': true, '&': true, '#': true, '-': true, '+': true, '=': true, '.': true, ')': true,
}

func writeEscaped(out *strings.Builder, text string) {
	if !isOneLine(text) {
		text = string([]rune(strings.Join(strings.FieldsFunc(text, isBreak), " "))) // Runes mend what is not UTF-8.
	}
	written := 0
	for i := range len(text) {
		if mayBeMarkup[text[i]] && isMarkup(text, i) {
			out.WriteString(text[written:i])
			out.WriteByte('\\')
			written = i
		}
	}
	out.WriteString(text[written:])
}

func isBreak(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// isOneLine reports whether a text is UTF-8 whose only breaks are single spaces between words.
func isOneLine(text string) bool {
	previous := byte(' ')
	for i := range len(text) {
		c := text[i]
		if c-' ' > '~'-' ' {
			isOdd := func(r rune) bool { return r == utf8.RuneError || r != ' ' && isBreak(r) }
			return !strings.ContainsFunc(text[i:], isOdd) && !strings.Contains(text[i:], "  ") && !strings.HasSuffix(text, " ")
		}
		if c|previous == ' ' { // Both are spaces: no other printable byte has only that bit.
			return false
		}
		previous = c
	}
	return previous != ' '
}

// isMarkup spares characters that mean nothing where they stand, since other
// tools read these files as plain text too (basic_flow, UC-1, A & B).
func isMarkup(text string, i int) bool {
	switch text[i] {
	case '_':
		inWord := func(r rune, _ int) bool { return isWordCharacter(r) }
		return !inWord(utf8.DecodeLastRuneInString(text[:i])) || !inWord(utf8.DecodeRuneInString(text[i+1:]))
	case '&':
		return i+1 < len(text) && text[i+1] != ' '
	case '#':
		return i == 0 || i == len(text)-1
	case '-', '+', '=':
		return i == 0
	case '.', ')':
		endsMarker := i > 0 && i < 10 && (i+1 == len(text) || text[i+1] == ' ')
		return endsMarker && strings.Trim(text[:i], "0123456789") == ""
	}
	return true
}

// WriteTable writes a table whose cells are plain text.
func WriteTable(out *strings.Builder, header []string, rows [][]string) {
	const border = len("|  ")
	size := 0
	for _, row := range rows {
		for _, cell := range row {
			size += len(cell) + border
		}
	}
	out.Grow(size + size/8) // With room for escapes.
	writeRow(out, header)
	out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		writeRow(out, row)
	}
}

func writeRow(out *strings.Builder, cells []string) {
	for _, cell := range cells {
		out.WriteString("| ")
		writeEscaped(out, cell)
		out.WriteByte(' ')
	}
	out.WriteString("|\n")
}
