package render

import (
	"strings"
	"unicode"
)

// Plain makes text from an input safe for a terminal: one line, and no control
// character that could move the cursor or forge a line of the report.
func Plain(text string) string {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return strings.Map(blankControl, text)
		}
	}
	return text
}

func blankControl(r rune) rune {
	if unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r) {
		return ' '
	}
	return r
}

var colors = map[string]string{
	"PASS": "32", "CONDITIONAL_PASS": "33", "WARN": "33", "FAIL": "1;31", "BLOCKED": "1;35", "SKIP": "2", "OUT_OF_SCOPE": "2",
}

// paint colours the name of a status or a verdict, which may be padded.
func (o Options) paint(name string) string {
	if !o.Color {
		return name
	}
	return "\x1b[" + colors[strings.TrimSpace(name)] + "m" + name + "\x1b[0m"
}

// indented keeps the lines of a tool's message, set in so that none reads as a line of the report.
func indented(text, indent string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i, line := range lines {
		lines[i] = Plain(line)
	}
	return strings.Join(lines, "\n"+indent)
}
