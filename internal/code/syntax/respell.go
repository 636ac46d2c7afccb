package syntax

import (
	"regexp"
	"strings"
)

// Respelling rewrites syntax that a grammar does not know as some that it does. Only the parser sees the result,
// which has the same length: nodes keep the file's own text and lines.
type Respelling struct {
	// Pattern has one group, which is what is rewritten.
	Pattern func() *regexp.Regexp
	// With is cut to the group's length, or padded with spaces.
	With string
}

// Respell applies some respellings in turn.
func Respell(text string, respellings ...Respelling) string {
	written := []byte(text)
	for _, r := range respellings {
		for _, at := range r.Pattern().FindAllSubmatchIndex(written, -1) {
			copy(written[at[2]:at[3]], r.With+strings.Repeat(" ", at[3]-at[2]))
		}
	}
	return string(written)
}
