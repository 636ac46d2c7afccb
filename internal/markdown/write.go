package markdown

import (
	"strings"
	"unicode"
)

// Escape gives text on one line, in a form that Markdown shows as those very
// characters, in a paragraph, a list item, a heading or a table cell.
func Escape(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, isBreak), " "))
	var out strings.Builder
	for i, r := range runes {
		if isMarkup(runes, i) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func isBreak(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

// isMarkup spares characters that mean nothing where they stand, since other
// tools read these files as plain text too (basic_flow, UC-1, A & B).
func isMarkup(runes []rune, i int) bool {
	wordAt := func(j int) bool {
		return j >= 0 && j < len(runes) && (unicode.IsLetter(runes[j]) || unicode.IsDigit(runes[j]))
	}
	switch runes[i] {
	case '\\', '`', '*', '[', ']', '<', '>', '|', '~':
		return true
	case '_':
		return !wordAt(i-1) || !wordAt(i+1)
	case '&':
		return i+1 < len(runes) && runes[i+1] != ' '
	case '#':
		return i == 0 || i == len(runes)-1
	case '-', '+', '=':
		return i == 0
	case '.', ')':
		endsMarker := i > 0 && i < 10 && (i+1 == len(runes) || runes[i+1] == ' ')
		return endsMarker && strings.Trim(string(runes[:i]), "0123456789") == ""
	}
	return false
}

// WriteTable writes a table whose cells are plain text.
func WriteTable(out *strings.Builder, header []string, rows [][]string) {
	writeRow(out, header)
	out.WriteString(strings.Repeat("|---", len(header)) + "|\n")
	for _, row := range rows {
		writeRow(out, row)
	}
}

func writeRow(out *strings.Builder, cells []string) {
	for _, cell := range cells {
		out.WriteString("| " + Escape(cell) + " ")
	}
	out.WriteString("|\n")
}
