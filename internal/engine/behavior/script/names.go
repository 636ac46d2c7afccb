package script

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"github.com/specreferee/referee/internal/engine/behavior/step"
)

// verbatim gives a text of the document that has to stand in a step without quotes.
func (s *Script) verbatim(text string) string {
	if strings.Contains(text+"{", "{{") || strings.HasSuffix(strings.TrimSpace(text), `\`) || strings.ContainsFunc(text, unicode.IsControl) {
		s.giveUp("%q cannot stand in a step", text)
	}
	return text
}

// parameterName gives the name of a header or a cookie.
func (s *Script) parameterName(name string) string {
	if !httpguts.ValidHeaderFieldName(name) {
		s.giveUp("%q cannot be sent as a name", name)
	}
	return name
}

// Literal writes a value from the document as JSON in which no placeholder is read.
func Literal(value any) string { return strings.ReplaceAll(step.Encode(value), "{{", `{\u007b`) }

// identifier keeps of a name what a placeholder may hold.
func identifier(words string) string {
	name := strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return -1
	}, words)
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "item" + name
	}
	return name
}

// Label gives a name for placeholders that the clause has not used.
func (s *Script) Label(words string) string {
	name := identifier(words)
	if s.isLasting {
		name = "shared_" + name // No later clause may save another value under it.
	}
	s.labels[name]++
	return fmt.Sprintf("%s_%d", name, s.labels[name])
}
