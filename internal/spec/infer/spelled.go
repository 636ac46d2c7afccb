package infer

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/spec/infer/english"
)

// OtherMethods is an expression for the methods of HTTP and its extensions that no contract is made with.
const OtherMethods = `QUERY|PURGE|TRACE|CONNECT|SEARCH|REPORT|MOVE|LOCK|UNLOCK|LINK|UNLINK|MERGE|BAN|PROPFIND|PROPPATCH|MKCOL|` +
	`COPY|SUBSCRIBE|UNSUBSCRIBE`

const (
	methodPattern = `(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)`
	pathPattern   = `(/(?:[\w.~:/-]|\{[\w.-]+\}|<[\w:-]+>)*)(\?[\w=&{}<>.,:|-]*)?`
)

var (
	// withMethods matches "GET /x", "GET/POST `/x`" and "a POST request to /x".
	withMethods = lazy.Regexp(`\b(` + methodPattern + "(?:[`,/| ]+(?:(?:and|or) `?)?" + methodPattern +
		")*)s?`?:? +(?:(?:requests?|endpoints?|route) |(?:[a-z]+ ){1,3}to )?(?:(?:to|at|on) (?:the )?)?[`(]?" + pathPattern)
	barePath = lazy.Regexp("(?:^|[ `(])" + pathPattern)
	// withOtherMethod also matches any word in capitals, and a method in lower case, that opens a span of code.
	withOtherMethod = lazy.Regexp(`(?:\b(` + OtherMethods + `)|` + "`" + `([A-Z]{3,}|get|post|put|patch|delete))` +
		"`?:? +(?:requests? to )?`?" + pathPattern)
	knownMethod = lazy.Regexp(`^` + methodPattern + `$`)
)

// routeWithOtherMethod gives the first route of the system's own that spelledRoutes does not read, or "".
func routeWithOtherMethod(text string) string {
	if !strings.Contains(text, " /") && !strings.Contains(text, "`/") {
		return ""
	}
	for _, match := range withOtherMethod().FindAllStringSubmatchIndex(text, -1) {
		method := text[max(match[2], match[4]):max(match[3], match[5])]
		if !knownMethod().MatchString(method) && isOwn(leadIn(text, match[0])) {
			return method + " " + strings.TrimRight(text[match[6]:match[7]], ".:")
		}
	}
	return ""
}

// spelledRoutes gives the routes that a text writes out with their methods,
// and whether it has any that are forbidden or belong to another system.
func spelledRoutes(text string) (routes []Route, passedOver bool) {
	if !strings.Contains(text, "/") {
		return nil, false
	}
	for _, match := range withMethods().FindAllStringSubmatchIndex(text, -1) {
		if !isOwn(leadIn(text, match[0])) {
			passedOver = true
			continue
		}
		for _, method := range strings.FieldsFunc(text[match[2]:match[3]], func(r rune) bool { return r < 'A' || r > 'Z' }) {
			route := SpelledRoute(method, template(text[match[4]:match[5]]))
			route.Query = queryNames(strings.TrimPrefix(text[match[5]:match[1]], "?"))
			routes = append(routes, route)
		}
	}
	return routes, passedOver
}

// leadIn gives the words of the sentence before an offset.
func leadIn(text string, offset int) english.Words {
	sentences := english.Split(text[max(offset-200, 0):offset] + " _").Sentences()
	last := sentences[len(sentences)-1]
	return last[:len(last)-1]
}

// isOwn reports whether the words before a route present it as the system's own.
func isOwn(lead english.Words) bool {
	modal := lead.Index(english.Modal.Has)
	if modal < 0 {
		return !lead.Has("external", "third-party", "upstream")
	}
	verb := lead.VerbAt(lead.SkipAdverbs(modal + 1))
	switch rest := lead[modal:]; {
	case english.Negation.Has(lead.At(modal + 1)):
		return kindOf(lead.VerbAt(modal+2)) != offer && !lead.Is(modal+2, "provide", "call")
	case isActor(lead[:modal]) || kindOf(verb) == allow || verb.Base == "expose":
		return true
	case slices.Contains([]string{"send", "submit", "post", "fetch", "query", "retrieve", "obtain"}, verb.Base) &&
		rest.Has("to", "from") && rest.Has("api", "service", "provider", "gateway"):
		return false
	default:
		return verb.Base == "provide" || !english.List("sign.other-system").In(rest)
	}
}

// template writes :id and <id> as {id}, and gives each parameter a name of its own.
func template(path string) string {
	parts := segments(strings.TrimRight(path, ".:"))
	var names Namer
	for i, part := range parts {
		if part[0] == ':' || part[0] == '<' {
			part = "{" + english.Name(strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(":<>", r) })).Head() + "}"
		}
		pieces := strings.Split(part, "{")
		for j := 1; j < len(pieces); j++ {
			name, rest, _ := strings.Cut(pieces[j], "}")
			pieces[j] = names.Take(cmp.Or(name, "id")) + "}" + rest
		}
		parts[i] = strings.Join(pieces, "{")
	}
	return "/" + strings.Join(parts, "/")
}

func queryNames(query string) []string {
	var names []string
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		if name = strings.Trim(name, "{}<>.,:|"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// SpelledRoute works out from a method and path what the operation does.
func SpelledRoute(method, path string) Route {
	route := Route{Method: method, Path: path, Confidence: High, Spelled: true}
	var last, before english.Name
	for _, part := range segments(path) {
		if name := english.NameOf(part); !isParameter(part) && len(name) > 0 && part != "api" && strings.Trim(part, "v0123456789.") != "" {
			last, before = name, last
		}
	}
	if last == nil {
		last = english.Name{"root"}
	}
	if !isSafe(method) && endsInVerb(path) {
		route.Kind, route.Resource, route.Name = Act, before.Singular(), slices.Concat(last, before.Singular())
		if kind := kindOf(english.VerbOf(last.String())); kind.IsAuth() {
			route.Kind, route.Name = kind, last
		}
		return route
	}
	verb, noun := strings.ToLower(method), last.Singular()
	route.Resource = noun
	switch method {
	case http.MethodPost:
		route.Kind, verb = Create, "create"
	case http.MethodPut, http.MethodPatch:
		route.Kind, verb = Change, "update"
	case http.MethodDelete:
		route.Kind = Remove
	default:
		route.Kind = Read
		route.Many = !strings.HasSuffix(path, "}") && english.IsPlural(last.Head())
		if route.Many && method == http.MethodGet {
			verb, noun = "list", last
		}
	}
	if !strings.Contains(path, "}/") && english.IsPlural(last.Head()) {
		before = nil
	}
	route.Name = slices.Concat(english.Name{verb}, before.Singular(), noun)
	return route
}

// pathRoutes reads an endpoint that has a path and no method, which the verbs then decide.
func pathRoutes(text string, words english.Words, inferred []Route) []Route {
	if !strings.Contains(text, "/") || !words.Has("endpoint", "endpoints", "route") {
		return nil
	}
	match := barePath().FindStringSubmatchIndex(text)
	if match == nil || match[3]-match[2] < 3 {
		return nil
	}
	path, lead := template(text[match[2]:match[3]]), leadIn(text, match[0])
	if !isOwn(lead) || !lead.Has("expose", "exposes", "provide", "provides", "offer", "serve") {
		return nil
	}
	if words.Has("crud", "management", "manage") {
		inferred = managing(target{resource: english.Name{"item"}})
	}
	if len(inferred) == 0 {
		route := SpelledRoute(http.MethodGet, path)
		if endsInVerb(path) && !kindOf(english.VerbOf(english.NameOf(path).Head())).reads() {
			route = SpelledRoute(http.MethodPost, path)
		}
		route.Confidence, route.Doubtful = Medium, true
		return []Route{route}
	}
	return lists.Map(inferred, func(guess Route) Route {
		at := path
		if len(inferred) > 1 && strings.HasSuffix(guess.Path, "}") && !strings.HasSuffix(path, "}") {
			at = template(path + "/{id}")
		}
		route := SpelledRoute(guess.Method, at)
		route.Confidence = Medium
		return route
	})
}
