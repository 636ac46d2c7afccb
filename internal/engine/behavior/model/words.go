package model

import (
	"slices"
	"strings"
	"sync"

	"github.com/gertd/go-pluralize"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

// Words are those of a name or a sentence, in lower case.
type Words []string

var wordStart = lazy.Regexp(`(\p{Ll}|\d)(\p{Lu})|(\p{Lu})(\p{Lu}\p{Ll}{2})|(\pL)(\d)`)

var word = lazy.Regexp(`[\pL\d]+`)

// WordsOf splits signIn, sign_in, sign-in and "Sign in" alike.
func WordsOf(name string) Words {
	return word().FindAllString(strings.ToLower(wordStart().ReplaceAllString(name, "$1$3$5 $2$4$6")), -1)
}

// longestCompound is how many words one term may be written as, as in date_of_birth.
const longestCompound = 3

// EndIn reports whether the last word, or the last few joined, are one of some terms.
func (w Words) EndIn(terms ...string) bool {
	for count := 1; count <= min(len(w), longestCompound); count++ {
		if slices.Contains(terms, strings.Join(w[len(w)-count:], "")) {
			return true
		}
	}
	return false
}

// Have reports whether a whole word, or a few in a row, are one of some terms.
func (w Words) Have(terms ...string) bool {
	for end := range w {
		if w[:end+1].EndIn(terms...) {
			return true
		}
	}
	return false
}

// Mentions reports whether a name has one of some terms.
func Mentions(name string, terms ...string) bool { return WordsOf(name).Have(terms...) }

// EndsIn reports whether a name ends in one of some terms.
func EndsIn(name string, terms ...string) bool { return WordsOf(name).EndIn(terms...) }

// Suggests also takes a word's start or end, as in "expires" and "firstname". It only chooses values, and switches nothing off.
func Suggests(name string, stems ...string) bool {
	return Mentions(name, stems...) || slices.ContainsFunc(WordsOf(name), func(word string) bool {
		return text.HasAnyPrefix(word, stems...) || text.HasAnySuffix(word, stems...)
	})
}

// IsEventTime tells createdAt, updated_on and the like.
func IsEventTime(name string) bool {
	all := WordsOf(name)
	return len(all) > 1 && all.EndIn("at", "on", "date", "time") && strings.HasSuffix(all[len(all)-2], "ed") ||
		all.EndIn("createdat", "updatedat")
}

var inflector = sync.OnceValue(pluralize.NewClient)

// Plural gives a noun's plural.
func Plural(noun string) string { return inflector().Plural(noun) }

// singular remembers its answers, since each takes dozens of patterns and is asked for with every field of every request.
func (a *API) singular(noun string) string {
	if _, isKnown := a.singulars[noun]; !isKnown {
		a.singulars[noun] = inflector().Singular(noun)
	}
	return a.singulars[noun]
}

// IsState tells the fields that say where an item is in its life.
func IsState(name string) bool { return EndsIn(name, "status", "state", "stage", "role", "visibility") }

// IsPageSize tells the parameters that bound a page.
func IsPageSize(name string) bool {
	return text.OneOf(text.Fold(name), "limit", "pagesize", "perpage", "size", "maxresults")
}

// ReferenceStem gives author for authorId or author_ids, and nothing for a name that ends in no id.
func ReferenceStem(field string) string {
	for _, ending := range []string{"Id", "ID", "_id", "-id", "Ids", "IDs", "_ids", "Uuid", "_uuid"} {
		if stem, found := strings.CutSuffix(field, ending); found && stem != "" {
			return text.Fold(stem)
		}
	}
	return ""
}
