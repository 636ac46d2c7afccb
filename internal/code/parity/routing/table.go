package routing

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lists"
)

// Table finds routes by path.
type Table struct {
	Routes []*Route
	// whole holds each route's path, ends its parts that may follow a base URL, and floating the paths whose start is not known.
	whole, ends, floating trie
	// byWord lists each route under the last literal segment of its path.
	byWord map[string][]*Route
	asked  map[question][]*Route
}

type question struct {
	path     string
	floating bool
}

// NewTable indexes routes.
func NewTable(routes []*Route) *Table {
	t := &Table{Routes: routes, byWord: map[string][]*Route{}, asked: map[question][]*Route{}}
	for number, r := range routes {
		t.byWord[r.Path.LastLiteral()] = append(t.byWord[r.Path.LastLiteral()], r)
		t.whole.add(r.Path, number)
		if r.floating {
			t.floating.add(r.Path, number)
		}
		for skip := 1; skip < len(r.Path) && isLiteral(r.Path[skip-1]) && r.Path[skip:].Literals() > 0; skip++ {
			t.ends.add(r.Path[skip:], number)
		}
	}
	return t
}

// candidates gives, in order, the routes that may take a path.
func (t *Table) candidates(path Pattern, floating, loosely bool) []*Route {
	numbers := t.whole.taking(nil, path, loosely)
	if floating {
		numbers = t.ends.taking(numbers, path, loosely)
	}
	for skip := 1; skip < len(path); skip++ {
		numbers = t.floating.taking(numbers, path[skip:], loosely)
	}
	slices.Sort(numbers)
	return lists.Map(slices.Compact(numbers), func(number int) *Route { return t.Routes[number] })
}

// Possible gives the routes that a path may mean, if a part that is known only at run time may be any word.
func (t *Table) Possible(path Pattern, floating bool) []*Route {
	return lists.Filter(t.candidates(path, floating, true), func(r *Route) bool { return r.takes(path, floating, true) })
}

// At gives the routes for a path under any method, the most particular first. Callers share the list.
func (t *Table) At(path Pattern, floating bool) []*Route {
	found, known := t.asked[question{path.String(), floating}]
	if known {
		return found
	}
	found = t.taking(path, floating, func(*Route) bool { return true })
	if lower := Pattern(lists.Map(path, strings.ToLower)); !slices.Equal(lower, path) {
		found = append(found, t.taking(lower, floating, func(r *Route) bool { return r.foldsCase })...)
	}
	if bare, _, hasFormat := strings.Cut(path.LastLiteral(), "."); hasFormat && isLiteral(path[len(path)-1]) {
		found = append(found, t.taking(append(slices.Clone(path[:len(path)-1]), bare), floating, func(r *Route) bool { return r.takesFormat })...)
	}
	if slices.ContainsFunc(found, func(r *Route) bool { return !r.Path.IsSubtree() }) {
		found = slices.DeleteFunc(found, func(r *Route) bool { return r.Path.IsSubtree() && r.Method == "" })
	}
	distance := func(r *Route) int { return max(len(r.Path)-len(path), len(path)-len(r.Path)) }
	slices.SortStableFunc(found, func(a, b *Route) int { return cmp.Or(distance(a)-distance(b), b.Path.Literals()-a.Path.Literals()) })
	t.asked[question{path.String(), floating}] = found
	return found
}

func (t *Table) taking(path Pattern, floating bool, isAsked func(*Route) bool) []*Route {
	return lists.Filter(t.candidates(path, floating, false), func(r *Route) bool { return isAsked(r) && r.takes(path, floating, false) })
}

// takes reports whether a route serves a path. Where the start of either is
// not known, their ends must fit, and in more than their parameters.
func (r *Route) takes(path Pattern, floating, loosely bool) bool {
	if r.Path.takes(path, loosely) {
		return !floating && !r.floating || r.Path.Literals() > 0
	}
	// A base URL holds words, never an id.
	for skip := 1; floating && skip < len(r.Path) && isLiteral(r.Path[skip-1]); skip++ {
		if end := r.Path[skip:]; end.takes(path, loosely) && end.sharesWord(path) {
			return true
		}
	}
	for skip := 1; r.floating && skip < len(path); skip++ {
		if r.Path.takes(path[skip:], loosely) && len(r.Path) > 0 {
			return true
		}
	}
	return false
}

// Accepts reports whether a route may take a method.
func (r *Route) Accepts(method string) bool {
	isOpen := method == "" || r.Method == "" || r.Method == unknownMethod
	return isOpen || r.Method == method || method == http.MethodHead && r.Method == http.MethodGet || method == http.MethodOptions
}

// Nearest suggests the route that a path may have been meant for.
func (t *Table) Nearest(path Pattern) *Route {
	var best *Route
	const mostWeighed = 200
	most, alike := 0, t.byWord[path.LastLiteral()]
	for _, r := range alike[:min(len(alike), mostWeighed)] {
		if shared := lists.Count(r.Path, func(segment string) bool { return slices.Contains(path, segment) }); shared > most {
			best, most = r, shared
		}
	}
	return best
}

// trie holds the numbers of routes under the segments of their paths.
type trie struct {
	next   map[string]*trie
	routes []int
}

func (t *trie) add(path Pattern, number int) {
	for _, segment := range path {
		if t.next == nil {
			t.next = map[string]*trie{}
		}
		if t.next[segment] == nil {
			t.next[segment] = &trie{}
		}
		t = t.next[segment]
	}
	t.routes = append(t.routes, number)
}

// taking appends the routes whose pattern takes a path.
func (t *trie) taking(found []int, path Pattern, loosely bool) []int {
	if t == nil {
		return found
	}
	if subtree := t.next[anyRest]; subtree != nil {
		found = append(found, subtree.routes...)
	}
	switch {
	case len(path) == 0:
		return append(found, t.routes...)
	case path[0] != AnySegment:
		found = t.next[path[0]].taking(found, path[1:], loosely)
	case loosely:
		for _, child := range t.next {
			found = child.taking(found, path[1:], loosely)
		}
		return found
	}
	return t.next[AnySegment].taking(found, path[1:], loosely)
}

// hasWithin reports whether a pattern that ends in anyRest takes the path of some route.
func (t *trie) hasWithin(subtree Pattern) bool {
	switch {
	case t == nil:
		return false
	case len(subtree) == 0 || subtree[0] == anyRest:
		return len(t.routes)+len(t.next) > 0
	case subtree[0] != AnySegment:
		return t.next[subtree[0]].hasWithin(subtree[1:])
	}
	for _, child := range t.next {
		if child.hasWithin(subtree[1:]) {
			return true
		}
	}
	return false
}
