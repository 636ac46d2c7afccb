package acceptance

import (
	"regexp"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/spec/ids"
)

var (
	joinedHeading = lazy.Regexp(`^(#{2,6})([^#\s])`)
	// lowerCode finds an id that nothing else looks like in lower case, and lowerHeadingCode what is one in a heading.
	lowerCode        = lazy.Regexp(announced + `((?i:ac)(?:[-_][A-Za-z]+)+(?:[-_]\d+)*|[aA]c[-_]?\d+)` + colon)
	lowerHeadingCode = lazy.Regexp(announced + `((?:e2e|[a-z]{1,3})(?:-[a-z]+)?-?\d)[\w.-]*` + colon)
)

const (
	announced = `^(?:` + label + `(?: \d+)?[:：]? *)?`
	colon     = `(?:\s*[:：]|\s+[-–—]\s)`
)

// raiseCode puts in capitals the id that a pattern finds at the start of a text.
func raiseCode(text string, lower *regexp.Regexp) string {
	if at := lower.FindStringSubmatchIndex(text); at != nil {
		return text[:at[2]] + strings.ToUpper(text[at[2]:at[3]]) + text[at[3]:]
	}
	return text
}

// asMeant mends the slips of typing by which a criterion would be lost: other
// bullets, and a heading with no space after its marks. Lines keep their numbers.
func asMeant(text string) string {
	var meant strings.Builder
	kept, offset := 0, 0
	for line := range strings.Lines(text) {
		if mended := lineAsMeant(line); mended != line {
			meant.Grow(len(text) - kept)
			meant.WriteString(text[kept:offset])
			meant.WriteString(mended)
			kept = offset + len(line)
		}
		offset += len(line)
	}
	if kept == 0 {
		return text
	}
	meant.WriteString(text[kept:])
	return meant.String()
}

func lineAsMeant(line string) string {
	line = ids.PlainHyphens(markdown.WithPlainBullet(markdown.WithoutColours(line)))
	if words := strings.TrimLeft(line, " \t"); strings.HasPrefix(words, "##") {
		return line[:len(line)-len(words)] + joinedHeading().ReplaceAllString(words, "$1 $2")
	}
	return line
}
