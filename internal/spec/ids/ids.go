// Package ids says when two ways of writing an id are one, and finds known ids in text.
package ids

import (
	"strings"
	"unicode"

	"github.com/specreferee/referee/internal/base/lazy"
)

// Key gives the form in which FR-007, fr_007 and FR7 are one id. FR-070, FR-7b and FR-7.1 are others.
// An acceptance criterion keeps its zeros: specs number them in both ways, and AC-1 is then not the AC-01 of another.
func Key(id string) string {
	key := make([]rune, 0, 32)
	inNumber := false
	for _, r := range id {
		isDigit, last := unicode.IsDigit(r), len(key)-1
		switch {
		case !isDigit && !unicode.IsLetter(r):
		case isDigit && inNumber && key[last] == '0' && (last == 0 || !unicode.IsDigit(key[last-1])) && string(key[:last]) != "ac":
			key[last] = r
		case isDigit && !inNumber && last >= 0 && unicode.IsDigit(key[last]):
			key = append(key, '.', r)
		default:
			key = append(key, unicode.ToLower(r))
		}
		inNumber = isDigit
	}
	return string(key)
}

// Family gives the letters that an id starts with, in capitals.
func Family(id string) string {
	if end := strings.IndexAny(id, "-_. 0123456789"); end >= 0 {
		id = id[:end]
	}
	return strings.ToUpper(id)
}

var dashed = lazy.Regexp(`([A-Z])–(\d)`)

// PlainHyphens undoes the hyphens that word processors put in an id.
func PlainHyphens(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\u2010", "-"), "\u2011", "-")
	if strings.Contains(text, "–") {
		return dashed().ReplaceAllString(text, "$1-$2")
	}
	return text
}
