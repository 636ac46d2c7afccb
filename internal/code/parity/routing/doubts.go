package routing

import (
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/parity/evaluate"
	"github.com/specreferee/referee/internal/code/parity/outline"
)

// Doubt says why a route may or may not be the one that serves a request.
type Doubt int

// The doubts, the slightest first.
const (
	Certain Doubt = iota
	// CatchAll is a route that takes the request, whether or not its handler knows the operation.
	CatchAll
	// NoAction is a route to an action that its controller does not define.
	NoAction
	// Unlisted is a route of the source that the framework did not list.
	Unlisted
	// Unreached is a route that the application may never register.
	Unreached
	// Shadowed is a route that an earlier one may keep every request from.
	Shadowed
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
	NoAction:       "leads to an action that no controller defines",
	Unlisted:       "is not among those that the framework lists",
	Unreached:      "may never be registered with the application",
	Shadowed:       "may be hidden by an earlier pattern for the same path",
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
	return r.doubt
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
