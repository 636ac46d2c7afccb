// Package redact masks secrets and e-mail addresses in text that is quoted
// from inputs.
package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Mask stands in for what was removed.
const Mask = "[REDACTED]"

// A pattern is compiled and run only on text that holds one of its cues, which
// keeps start-up and large reports fast. Group 1 is kept and the rest masked.
type pattern struct {
	cues       []string
	expression func() *regexp.Regexp
}

func newPattern(expression string, cues ...string) pattern {
	return pattern{cues, lazy.Regexp(expression)}
}

var patterns = []pattern{
	newPattern(`()-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*PRIVATE KEY-----|$)`, "private key"),
	newPattern(`(://[^/\s:@]*:)[^/\s@]+@`, "://"),
	newPattern(`()\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`, "eyj"),
	newPattern(`()\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|npm_\w{30,}|xox[abeprs]-[\w-]{10,})`,
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "npm_", "xox"),
	newPattern(`()\b(?:A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|sk-[\w-]{16,}|[sr]k_(?:live|test)_\w{8,})`,
		"akia", "asia", "aiza", "sk-", "k_live_", "k_test_"),
	// A digit or a sign tells a credential from prose such as "Bearer authentication".
	newPattern(`(?i)(\b(?:bearer|basic) +)(?:[\w.~+/-]{6,}[\d=][\w.~+/=-]*|[a-z]*\d[\w.~+/=-]{6,})`, "bearer ", "basic "),
	newPattern(`(?i)((?:`+secretNames+`)["']? *={1,3} *)(?:"[^"]+"|'[^']+'|[^\s"'&,;]+)`, secretCues...),
	newPattern(`(?i)((?:`+secretNames+`)["']?(?: *: *| is | )["'\x60]?)(?:[^\s"'\x60]{5,}\d|[a-z]*\d[^\s"'\x60]{5})[^\s"'\x60,;]*`,
		secretCues...),
	newPattern(`()[\pL\d._%+-]+@[\pL\d-]+(?:\.[\pL\d-]+)*\.\pL{2,}`, "@"),
}

const secretNames = `password|passwd|secret|token|(?:api|access|secret|private)[ _-]?key`

var secretCues = []string{"passw", "secret", "token", "key"}

// Text masks what looks like a credential or an e-mail address.
func Text(text string) string {
	lower := strings.ToLower(text)
	for _, p := range patterns {
		if slices.ContainsFunc(p.cues, func(cue string) bool { return strings.Contains(lower, cue) }) {
			text = p.mask(text)
		}
	}
	return text
}

// reference is a placeholder or a JSONPath, which only says where a secret is.
var reference = lazy.Regexp(`^["']?(?:\{\{[\w.:-]+\}\}|\$(?:\.[A-Za-z_]+)+)["'}]*$`)

func (p pattern) mask(text string) string {
	var out strings.Builder
	end := 0
	for _, at := range p.expression().FindAllStringSubmatchIndex(text, -1) {
		if value := text[at[3]:at[1]]; !strings.ContainsAny(value, "{$") || !reference().MatchString(value) {
			out.WriteString(text[end:at[3]] + Mask)
			end = at[1]
		}
	}
	return out.String() + text[end:]
}
