package outline

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/text"
)

// VerbOf gives the request method that a word names, or "".
func VerbOf(word string) string {
	if word = strings.ToUpper(word); text.OneOf(word, "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS") {
		return word
	}
	return ""
}

// VerbsOf gives the request methods that words name, or nil if one names none.
func VerbsOf(words []string) (verbs []string) {
	for _, word := range words {
		if VerbOf(word) == "" {
			return nil
		}
		verbs = append(verbs, VerbOf(word))
	}
	return verbs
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
				verbs = append(verbs, strings.Clone(VerbOf(match[1])))
			}
		}
	}
	slices.Sort(verbs)
	if verbs = slices.Compact(verbs); slices.Equal(verbs, []string{"OPTIONS"}) {
		return nil
	}
	return verbs
}
