// Package text holds the small comparisons of names and words that several readers share.
package text

import (
	"slices"
	"strings"
	"unicode"
)

// Fold gives one form to the spellings of a name: dueDate, due_date, Due-Date and "due date".
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// OneOf reports whether s is one of the words.
func OneOf(s string, words ...string) bool { return slices.Contains(words, s) }

// ContainsAny reports whether s holds one of the parts.
func ContainsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// HasAnyPrefix reports whether s starts with one of the parts.
func HasAnyPrefix(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(s, part) })
}

// HasAnySuffix reports whether s ends in one of the parts.
func HasAnySuffix(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.HasSuffix(s, part) })
}
