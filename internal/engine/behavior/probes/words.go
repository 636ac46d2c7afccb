package probes

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

// words are those of a name or a sentence, in lower case.
type words []string

var wordStart = lazy.Regexp(`(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})|(\pL)(\d)`)

var word = lazy.Regexp(`[\pL\d]+`)

// wordsOf splits signIn, sign_in, sign-in and "Sign in" alike.
func wordsOf(name string) words {
	return word().FindAllString(strings.ToLower(wordStart().ReplaceAllString(name, "$1$3$5 $2$4$6")), -1)
}

// longestCompound is how many words one term may be written as, as in date_of_birth.
const longestCompound = 3

// endIn reports whether the last word, or the last few joined, are one of some terms.
func (w words) endIn(terms ...string) bool {
	for count := 1; count <= min(len(w), longestCompound); count++ {
		if slices.Contains(terms, strings.Join(w[len(w)-count:], "")) {
			return true
		}
	}
	return false
}

// have reports whether a whole word, or a few in a row, are one of some terms.
func (w words) have(terms ...string) bool {
	for end := range w {
		if w[:end+1].endIn(terms...) {
			return true
		}
	}
	return false
}

func mentions(name string, terms ...string) bool { return wordsOf(name).have(terms...) }

func endsIn(name string, terms ...string) bool { return wordsOf(name).endIn(terms...) }

// suggests also takes a word's start or end, as in "expires" and "firstname". It only chooses values, and switches nothing off.
func suggests(name string, stems ...string) bool {
	return mentions(name, stems...) || slices.ContainsFunc(wordsOf(name), func(word string) bool {
		return text.HasAnyPrefix(word, stems...) || text.HasAnySuffix(word, stems...)
	})
}

// isEventTime tells createdAt, updated_on and the like.
func isEventTime(name string) bool {
	all := wordsOf(name)
	return len(all) > 1 && all.endIn("at", "on", "date", "time") && strings.HasSuffix(all[len(all)-2], "ed") ||
		all.endIn("createdat", "updatedat")
}
