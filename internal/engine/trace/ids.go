package trace

import (
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
)

// idKey gives the form in which FR-007, fr_007 and FR7 are one id, and FR-070 another.
func idKey(id string) string {
	var parts []string
	for _, part := range idParts().FindAllString(strings.ToLower(id), -1) {
		if trimmed := strings.TrimLeft(part, "0"); trimmed != "" {
			part = trimmed
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "-")
}

var (
	idParts = lazy.Regexp(`[a-z]+|\d+`)
	// An id is capitals, perhaps after other letters as in TestFR007, or a word of its own in lower case.
	idPattern = lazy.Regexp(`(?:[A-Z]{2,5}|(?:\b|_)[a-z]{2,5})(?:[-_][A-Za-z]{1,12})?[-_]?[A-Z]?\d+(?:\.\d+)*[a-z]?`)
)

// idsIn gives the keys of what look like ids in a text. Outside a test's name, int32 and req_1 are only code.
func idsIn(text string, isName bool) (keys []string) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return nil
	}
	for _, at := range idPattern().FindAllStringIndex(text, -1) {
		id := text[at[0]:at[1]]
		// In FR007creates, the letter after the number starts a word.
		if rest := text[at[1]:]; unicode.IsLower(rune(id[len(id)-1])) && rest != "" && unicode.IsLower(rune(rest[0])) {
			id = id[:len(id)-1]
		}
		number := strings.IndexFunc(id, unicode.IsDigit)
		if strings.ToLower(id) == id && id[number] != '0' && id[number-1] != '-' && (!isName || strings.HasSuffix(id[:number], "int")) {
			continue
		}
		key := idKey(id)
		// In test_fr_007, the first word is no part of the id.
		_, rest, _ := strings.Cut(key, "-")
		if keys = append(keys, key); strings.Contains(rest, "-") && unicode.IsLetter(rune(rest[0])) && !unicode.IsUpper(rune(id[0])) {
			keys = append(keys, rest)
		}
	}
	return keys
}
