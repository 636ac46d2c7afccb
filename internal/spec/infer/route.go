// Package infer reads actions, resources and statuses out of prose. Generation
// and validation share it, so that they agree on what a source asks for.
package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer/english"
	"github.com/specreferee/referee/internal/spec/openapi"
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
func (k Kind) expected() string { return expectedMethods[k] }

var expectedMethods = map[Kind]string{Read: "GET", Search: "GET", Create: "POST", Change: "PATCH or PUT", Remove: "DELETE", End: "DELETE"}

// firm gives the kind that a suggestive one stands for.
func (k Kind) firm() Kind { return cmp.Or(firmKinds[k], k) }

var firmKinds = map[Kind]Kind{consult: Read, produce: Create, adapt: Change}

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
	followsParameter := last > 0 && !isParameter(parts[last]) && isParameter(parts[last-1])
	return followsParameter && !english.IsPlural(english.NameOf(parts[last]).Head()) || endsInVerb(path)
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

// Short names for the confidences.
const (
	High   = pb.Confidence_CONFIDENCE_HIGH
	Medium = pb.Confidence_CONFIDENCE_MEDIUM
	Low    = pb.Confidence_CONFIDENCE_LOW
)

// Route is the operation that a piece of prose asks for.
type Route struct {
	// Method is in capitals.
	Method, Path string
	// Name is the words of its operationId: "create order".
	Name english.Name
	// Kind is empty where the text has no clear verb.
	Kind Kind
	// Resource is what it acts on, in the singular.
	Resource english.Name
	// Many says that it reads a collection.
	Many bool
	// Query names the parameters of a spelled-out query string.
	Query []string
	// Confidence rates the choice of method.
	Confidence pb.Confidence
	// Spelled says that the source gives the path in as many words.
	Spelled bool
	// Pinned says that a pin gives it, and OperationID is the id that the pin gives it, if any.
	Pinned      bool
	OperationID string
	// Probability is how likely a designer is to have it. It is 0 for a route that was not ranked.
	Probability float64
	// Doubtful says that the text may not mean this operation at all.
	Doubtful bool
	// Implied says that the requirement does not ask for it outright: a designer would add it, or a
	// scenario shows it. A contract may do without it.
	Implied bool

	// unasked says that the text names no caller, and outright that it lets one do this to a key entity, in as many words.
	unasked, outright bool
}

// Key is the same for routes that OpenAPI cannot tell apart.
func (r Route) Key() string { return r.Method + " " + Shape(r.Path) }

// Parameters names the path's parameters, in order.
func (r Route) Parameters() []string {
	_, names := openapi.Template(r.Path)
	return names
}

// Shape gives a path without the names of its parameters.
func Shape(path string) string {
	shape, _ := openapi.Template(path)
	return shape
}

// target is what a route acts on.
type target struct {
	resource, parent english.Name
	// noun is what the path calls the resource, if not by its name.
	noun            english.Name
	many, singleton bool
}

func (t target) called() english.Name {
	if len(t.noun) > 0 {
		return t.noun
	}
	return t.resource
}

func (t target) paths() (collection, item string) {
	noun := t.called()
	if t.singleton {
		return "/" + noun.Kebab(), "/" + noun.Kebab()
	}
	if len(t.parent) > 0 {
		collection = "/" + t.parent.Plural().Kebab() + "/{" + t.parent.Camel() + "Id}"
	}
	collection += "/" + noun.Plural().Kebab()
	return collection, collection + "/{id}"
}

// routeFor gives the conventional route for a verb and its object.
func routeFor(verb string, kind Kind, on target) Route {
	collection, item := on.paths()
	route := Route{Method: http.MethodPost, Path: item, Kind: kind.firm(), Resource: on.resource, Confidence: High}
	if kind.expected() == "" {
		route.Confidence = Medium
	}
	noun := on.called()
	switch route.Kind {
	case Read, Search:
		route.Method = http.MethodGet
		route.Many = !on.singleton && verb != "download" && (on.many || verb == "list" || verb == "browse" || kind == Search && verb != "export")
		if route.Many {
			route.Path, noun = collection, noun.Plural()
		}
		switch {
		case verb == "export" || verb == "download":
			route.Path += "/" + verb
		case verb == "search":
		case route.Many:
			verb = "list"
		default:
			verb = "get"
		}
	case Create:
		route.Path, verb = collection, "create"
	case Change:
		route.Method, route.Confidence = http.MethodPatch, Medium
		if verb == "replace" {
			route.Method = http.MethodPut
		} else {
			verb = "update"
		}
	case Remove:
		route.Method, verb = http.MethodDelete, "delete"
	case End:
		route.Method = http.MethodDelete
	case Act:
		route.Path += "/" + english.NameOf(verb).Kebab()
	case SignIn, SignOut, SignUp:
		verb = map[Kind]string{SignIn: "login", SignOut: "logout", SignUp: "register"}[kind]
		route.Path, route.Resource, noun = "/auth/"+verb, english.Name{"session"}, nil
	default:
		route.Path, route.Kind, route.Confidence, verb = collection, "", Low, "submit"
	}
	route.Name = slices.Concat(english.NameOf(verb), on.parent, noun)
	return route
}
