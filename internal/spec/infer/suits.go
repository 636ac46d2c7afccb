package infer

import (
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/infer/english"
)

// Contradicts reports whether an operation's method plainly goes against the
// requirement, and if so names the methods that would suit it.
func (r Reading) Contradicts(method, path string) (expected string, contradicts bool) {
	method = strings.ToUpper(method)
	var methods []string
	for _, route := range slices.Concat(r.Routes, r.Questions) {
		if route.Implied {
			if route.Purpose() == (Route{Method: method, Path: path}).Purpose() {
				return "", false
			}
			continue
		}
		if route.Method == method || route.Kind.tolerates(method, path) || route.Spelled && route.Confidence != High {
			return "", false
		}
		methods = append(methods, route.Method)
	}
	// The reader may have missed a verb: "delete an order after viewing it".
	for i := 1; i < len(r.Words); i++ {
		kind := kindOf(r.Words.VerbAt(i))
		standsAsVerb := r.Words.Is(i-1, "to", "and", "or", ",", "/", "(", ";", "after", "before") || english.Modal.Has(r.Words.At(i-1))
		if standsAsVerb && (kind.expected() != "" || kind == consult || kind == manage) && kind.firm().tolerates(method, path) {
			return "", false
		}
	}
	return strings.Join(english.Distinct(methods), " or "), len(methods) > 0
}

// tolerates is accepts, with room for the ways in which designers model a requirement.
func (k Kind) tolerates(method, path string) bool {
	switch k {
	case Read, Search:
		return k.accepts(method, path) || method == http.MethodOptions || method == http.MethodPost && endsInVerb(path)
	case Create, Change:
		return !isSafe(method) && method != http.MethodDelete
	case Remove:
		return k.accepts(method, path) || method == http.MethodPatch || method == http.MethodPut
	case Act, SignOut, SignUp:
		return !isSafe(method) || endsInVerb(path)
	}
	return k.accepts(method, path)
}

// NeedsBody reports whether an operation is a create or update, which must have a requestBody.
func (r Reading) NeedsBody(method, path string) bool {
	switch strings.ToUpper(method) {
	case http.MethodPut, http.MethodPatch:
		return !endsInVerb(path)
	case http.MethodPost:
		last := english.Name(segments(path)).Head()
		writes := slices.ContainsFunc(slices.Concat(r.Routes, r.Questions), func(route Route) bool {
			return !route.Implied && (route.Kind == Create || route.Kind == Change)
		})
		return !isActionPath(path) && (writes || !isParameter(last) && english.IsPlural(english.NameOf(last).Head()))
	}
	return false
}
