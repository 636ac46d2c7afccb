package trace

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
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
	idParts = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z]+|\d+`) })
	// An id is capitals, perhaps after other letters as in TestFR007, or a word of its own in lower case.
	idPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:[A-Z]{2,5}|(?:\b|_)[a-z]{2,5})(?:[-_][A-Za-z]{1,12})?[-_]?[A-Z]?\d+(?:\.\d+)*[a-z]?`)
	})
)

// idsIn gives the keys of what look like ids in a text.
func idsIn(text string) (keys []string) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return nil
	}
	for _, at := range idPattern().FindAllStringIndex(text, -1) {
		id := text[at[0]:at[1]]
		// In FR007creates, the letter after the number starts a word.
		if rest := text[at[1]:]; unicode.IsLower(rune(id[len(id)-1])) && rest != "" && unicode.IsLower(rune(rest[0])) {
			id = id[:len(id)-1]
		}
		key := idKey(id)
		// In test_fr_007, the first word is no part of the id.
		_, rest, _ := strings.Cut(key, "-")
		if keys = append(keys, key); strings.Contains(rest, "-") && unicode.IsLetter(rune(rest[0])) && strings.ToLower(id) == id {
			keys = append(keys, rest)
		}
	}
	return keys
}

// words gives a text in the form in which 001-order-api and 001_Order_API are one name.
func words(text string) string {
	return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
}

// isMeant reports whether a mention of a row's id is of that row. Where several
// sources have the id, the text around it, given by words, must name the source.
func (j *job) isMeant(r *row, around func() string) bool {
	return j.uses[idKey(r.GetId())] == 1 || strings.Contains(around(), words(r.source.name()))
}
