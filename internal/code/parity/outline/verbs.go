package outline

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
)

// Verbs are the usual request methods.
var Verbs = []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"}

// VerbOf gives the request method that a word names, or "".
func VerbOf(word string) string {
	return lists.Find(Verbs, func(verb string) bool { return strings.EqualFold(verb, word) })
}

// VerbsOf gives the request methods that words name, or nil if one names none.
func VerbsOf(words ...string) []string {
	if verbs := lists.Map(words, VerbOf); !slices.Contains(verbs, "") {
		return verbs
	}
	return nil
}

var verbPattern = lazy.Regexp(`(?:Method|["'])((?i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS))\b`)

// AcceptedVerbs reads the methods to which a handler's body confines itself.
// One that only branches on the method, or first hands the request on, accepts all.
func AcceptedVerbs(body string) (verbs []string) {
	first := max(strings.Index(body, ".Method"), strings.Index(body, ".method"))
	if first < 0 || text.ContainsAny(body[:first], "(w, r", "(w, req", "(req, res") || !text.ContainsAny(body, "405", "MethodNotAllowed") {
		return nil
	}
	for line := range strings.Lines(body) {
		if text.ContainsAny(line, ".Method", "method", "case ") {
			for _, match := range verbPattern().FindAllStringSubmatch(line, -1) {
				verbs = append(verbs, VerbOf(match[1]))
			}
		}
	}
	slices.Sort(verbs)
	if verbs = slices.Compact(verbs); slices.Equal(verbs, []string{"OPTIONS"}) {
		return nil
	}
	return verbs
}
