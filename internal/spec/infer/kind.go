// Package infer reads actions, resources and statuses out of prose. Generation
// and validation share it, so that they agree on what a source asks for.
package infer

import (
	"net/http"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Kind is what a verb does. Its value names a verb list of the vocabulary.
type Kind string

// The kinds that settle the method.
const (
	Read   Kind = "read"
	Search Kind = "search"
	Create Kind = "create"
	Change Kind = "change"
	Remove Kind = "remove"
	End    Kind = "end"
)

// The kinds that only suggest a method.
const (
	Act     Kind = "act"
	SignIn  Kind = "sign-in"
	SignOut Kind = "sign-out"
	SignUp  Kind = "sign-up"
	consult Kind = "consult"
	produce Kind = "make"
	adapt   Kind = "adapt"
	manage  Kind = "manage"
)

// The kinds that lead to another verb or to a result.
const (
	ask    Kind = "ask"
	allow  Kind = "allow"
	offer  Kind = "offer"
	answer Kind = "answer"
)

func kindOf(verb english.Verb) Kind { return Kind(verb.Class) }

// expected names the method of a kind that settles it.
func (k Kind) expected() string {
	switch k {
	case Read, Search:
		return http.MethodGet
	case Create:
		return http.MethodPost
	case Change:
		return "PATCH or PUT"
	case Remove, End:
		return http.MethodDelete
	}
	return ""
}

// firm gives the kind that a suggestive one stands for.
func (k Kind) firm() Kind {
	switch k {
	case consult:
		return Read
	case produce:
		return Create
	case adapt:
		return Change
	}
	return k
}

// IsAuth reports whether the kind is signing in, out or up.
func (k Kind) IsAuth() bool { return k == SignIn || k == SignOut || k == SignUp }

func (k Kind) reads() bool { return k.firm() == Read || k == Search }

// isOperation reports whether a verb of this kind can be what a caller asks for.
func (k Kind) isOperation() bool {
	return k != "" && k != ask && k != allow && k != offer && k != answer
}

func (k Kind) accepts(method, path string) bool {
	post, put, patch := method == http.MethodPost, method == http.MethodPut, method == http.MethodPatch
	switch k {
	case Read, Search:
		return isSafe(method) || post && k == Search
	case Create:
		return post || put
	case Change:
		return patch || put || post && isActionPath(path)
	case Remove:
		return method == http.MethodDelete || post && isActionPath(path)
	case End:
		return method == http.MethodDelete || post || put || patch
	}
	return true
}

func isSafe(method string) bool { return method == http.MethodGet || method == http.MethodHead }

func segments(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

func isParameter(segment string) bool { return strings.HasPrefix(segment, "{") }

// isActionPath reports whether a path ends in an action, not in a resource: in a
// verb, or in a singular after a parameter (/loans/{id}/renewal).
func isActionPath(path string) bool {
	parts := segments(path)
	last := len(parts) - 1
	if last > 0 && !isParameter(parts[last]) && isParameter(parts[last-1]) && !english.IsPlural(english.NameOf(parts[last]).Head()) {
		return true
	}
	return endsInVerb(path)
}

func endsInVerb(path string) bool {
	last := english.Name(segments(path)).Head()
	if strings.Contains(strings.TrimPrefix(last, ":"), ":") {
		return true // A custom method: /loans/{id}:renew.
	}
	name := english.NameOf(last)
	verb := english.VerbOf(name.String())
	kind := kindOf(verb)
	if isParameter(last) || verb.Inflected || !kind.isOperation() {
		return false
	}
	// Many verbs of creation, and first words of plurals, are nouns here: /order, /access-keys.
	return kind.firm() != Create && (len(name) == 1 || kind == Change || kind == Remove || !english.IsPlural(name.Head()))
}
