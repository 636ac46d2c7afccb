package routing

import (
	"net/http"
	"slices"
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
		if t.whole.add(r.Path, number); r.floating {
			t.floating.add(r.Path, number)
		}
		for skip := 1; skip < len(r.Path) && isLiteral(r.Path[skip-1]) && r.Path[skip:].Literals() > 0; skip++ {
			t.ends.add(r.Path[skip:], number)
		}
	}
	return t
}

// candidates gives, in order, the routes that may take a path.
func (t *Table) candidates(path Pattern, floating, loosely bool) (found []*Route) {
	numbers := t.whole.taking(nil, path, loosely)
	if floating {
		numbers = t.ends.taking(numbers, path, loosely)
	}
	for skip := 1; skip < len(path); skip++ {
		numbers = t.floating.taking(numbers, path[skip:], loosely)
	}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		found = append(found, t.Routes[number])
	}
	return found
}

// Possible gives the routes that a path may mean, if a part that is known only at run time may be any word.
func (t *Table) Possible(path Pattern, floating bool) []*Route {
	return slices.DeleteFunc(t.candidates(path, floating, true), func(r *Route) bool { return !r.takes(path, floating, true) })
}

// At gives the routes for a path under any method, the most particular first. Callers share the list.
func (t *Table) At(path Pattern, floating bool) []*Route {
	found, known := t.asked[question{path.String(), floating}]
	if known {
		return found
	}
	for _, r := range t.candidates(path, floating, false) {
		if r.takes(path, floating, false) {
			found = append(found, r)
		}
	}
	if slices.ContainsFunc(found, func(r *Route) bool { return !r.Path.IsSubtree() }) {
		found = slices.DeleteFunc(found, func(r *Route) bool { return r.Path.IsSubtree() && r.Method == "" })
	}
	distance := func(r *Route) int { return max(len(r.Path)-len(path), len(path)-len(r.Path)) }
	slices.SortStableFunc(found, func(a, b *Route) int {
		if closer := distance(a) - distance(b); closer != 0 {
			return closer
		}
		return b.Path.Literals() - a.Path.Literals()
	})
	t.asked[question{path.String(), floating}] = found
	return found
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
		if r.Path.takes(path[skip:], loosely) && (r.Path.Literals() > 0 || len(r.Path) > 0) {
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
		shared := 0
		for _, segment := range r.Path {
			if slices.Contains(path, segment) {
				shared++
			}
		}
		if shared > most {
			best, most = r, shared
		}
	}
	return best
}
