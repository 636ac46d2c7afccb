package routing

import (
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// Pattern is a path in segments, in one form for all frameworks.
type Pattern []string

// The segments that are no words.
const (
	AnySegment = "{}"
	anyRest    = "*"
)

// Patterns reads a route's path. An optional parameter gives it two forms.
func Patterns(path string) []Pattern {
	var whole Pattern
	var forms []Pattern
	for segment := range strings.SplitSeq(strings.ReplaceAll(path, "{/", "/?{"), "/") {
		switch {
		case segment == "" || segment == "{$}":
		case text.ContainsAny(segment, "...", "<path:", ":path}", ":.*", "(.*)") || strings.HasPrefix(strings.TrimPrefix(segment, "{"), "*") ||
			segment[0] == ':' && strings.HasSuffix(segment, "*"):
			return append(forms, append(whole, anyRest))
		case strings.ContainsAny(segment, ":{<[*"+evaluate.Gap) && !isCustomMethod(segment):
			if segment[0] == '?' || strings.HasSuffix(segment, "?") {
				forms = append(forms, slices.Clone(whole))
			}
			whole = append(whole, AnySegment)
		default:
			whole = append(whole, segment)
		}
	}
	return append(forms, whole)
}

// isCustomMethod tells a segment such as orders:cancel, whose colon starts no parameter.
func isCustomMethod(segment string) bool {
	before, _, found := strings.Cut(segment, ":")
	return found && before != "" && !strings.ContainsAny(segment, "{<[*"+evaluate.Gap) && !strings.ContainsAny(before[len(before)-1:], "-.@")
}

func (p Pattern) String() string { return "/" + strings.Join(p, "/") }

func isLiteral(segment string) bool { return segment != AnySegment && segment != anyRest }

// IsSubtree reports whether the pattern takes whatever follows it.
func (p Pattern) IsSubtree() bool { return len(p) > 0 && p[len(p)-1] == anyRest }

// Literals counts the segments that are words.
func (p Pattern) Literals() int { return lists.Count(p, isLiteral) }

// LastLiteral gives the last segment that is a word, or "".
func (p Pattern) LastLiteral() string {
	for _, segment := range slices.Backward(p) {
		if isLiteral(segment) {
			return segment
		}
	}
	return ""
}

// takes reports whether a request's path fits the pattern. Loosely, a part
// of it that is known only at run time may also be any word.
func (p Pattern) takes(path Pattern, loosely bool) bool {
	for i, segment := range p {
		switch {
		case segment == anyRest:
			return true
		case i == len(path):
			return false
		case segment != AnySegment && segment != path[i] && (!loosely || path[i] != AnySegment):
			return false
		}
	}
	return len(p) == len(path)
}

// sharesWord reports whether two patterns have a literal segment in common.
func (p Pattern) sharesWord(other Pattern) bool {
	return slices.ContainsFunc(p, func(segment string) bool { return isLiteral(segment) && slices.Contains(other, segment) })
}

// Doubt says why a route may or may not be the one that serves a request.
type Doubt int

// The doubts, the slightest first.
const (
	Certain Doubt = iota
	// CatchAll is a route that takes the request, whether or not its handler knows the operation.
	CatchAll
	MethodsUnknown
	PathUnknown
	PrefixUnknown
	// Unseen is a mount of routes that could not be read.
	Unseen
)

// Match is the route for a request. Without one, no route can serve it.
type Match struct {
	Route *Route
	Doubt Doubt
}

// IsCertain reports whether a route is known to serve the request.
func (m Match) IsCertain() bool { return m.Route != nil && m.Doubt == Certain }

// Cause puts the doubt in words that go on from "the route".
func (d Doubt) Cause() string { return causes[d] }

var causes = map[Doubt]string{
	CatchAll:       "takes every path below its own",
	MethodsUnknown: "has methods that are known only at run time",
	PathUnknown:    "has a part of its path that is known only at run time",
	PrefixUnknown:  "has a prefix that could not be told",
	Unseen:         "leads to routes that could not be read",
}

// Request is a call, or an operation of a contract.
type Request struct {
	Method string
	Path   Pattern
	// OpenStart says that the request leaves it to the server what comes before the path.
	OpenStart bool
}

// Serving gives the surest of the routes that take a request's method, and of those the first.
func Serving(routes []*Route, request Request) Match {
	return surest(routes, request.Method, func(r *Route) Doubt { return r.doubtAbout(request) })
}

// Implementing gives the route behind an operation. One that takes a word of the
// operation's path for an id answers the request, but is another operation.
func (t *Table) Implementing(operation Request) Match {
	hasFewerWords := func(r *Route) bool { return r.Path.Literals() < operation.Path.Literals() }
	routes := lists.Filter(t.At(operation.Path, false), func(r *Route) bool {
		isPlaced := !r.floating || len(r.Path) == len(operation.Path)
		return !isPlaced || r.gapped || r.Path.IsSubtree() || !hasFewerWords(r)
	})
	return surest(routes, operation.Method, func(r *Route) Doubt {
		if r.Path.IsSubtree() && hasFewerWords(r) {
			return max(CatchAll, r.doubtAbout(operation))
		}
		return r.doubtAbout(operation)
	})
}

func surest(routes []*Route, method string, doubtOf func(*Route) Doubt) (best Match) {
	for _, r := range routes {
		if !r.Accepts(method) {
			continue
		}
		if doubt := doubtOf(r); best.Route == nil || doubt < best.Doubt {
			best = Match{r, doubt}
		}
		if best.IsCertain() {
			break
		}
	}
	return best
}

// doubtAbout is asked of a route that may take the request. A router whose mount was
// not found shows no sign of a prefix, so it is doubted only where it would need one.
func (r *Route) doubtAbout(request Request) Doubt {
	needsPrefix := len(r.Path) < len(request.Path) && !r.Path.takes(request.Path, false)
	switch {
	case r.floating && needsPrefix, r.hasPrefix && !request.OpenStart:
		return PrefixUnknown
	case r.gapped && r.Path[max(0, len(r.Path)-len(request.Path)):].Literals() < request.Path.Literals():
		return PathUnknown
	case r.Method == unknownMethod && request.Method != "":
		return MethodsUnknown
	}
	return Certain
}

// unknownMethod is the method of a route that names its methods in a way that could not be followed.
const unknownMethod = "?"

func methodsIn(p *evaluate.Program, e *outline.Expr) []string {
	return methodsNamed(p.Texts(e, nil)...)
}

// methodsNamed gives the methods of a route from their texts. None means that it takes any.
func methodsNamed(texts ...string) (methods []string) {
	for _, written := range texts {
		switch method := strings.ToUpper(written); {
		case text.OneOf(method, "*", "ALL", "ANY"):
			return nil
		case method == "" || strings.Contains(method, evaluate.Gap):
			methods = append(methods, unknownMethod)
		default:
			methods = append(methods, method)
		}
	}
	return methods
}
