package parity

import (
	"slices"
)

// table finds routes by path.
type table struct {
	routes []*route
	// whole holds each route's path, ends its parts that may follow a base URL, and floating the paths whose start is not known.
	whole, ends, floating trie
	// byWord lists each route under the last literal segment of its path.
	byWord map[string][]*route
	asked  map[question][]*route
}

type question struct {
	path     string
	floating bool
}

func newTable(routes []*route) *table {
	t := &table{routes: routes, byWord: map[string][]*route{}, asked: map[question][]*route{}}
	for number, r := range routes {
		t.byWord[r.path.lastLiteral()] = append(t.byWord[r.path.lastLiteral()], r)
		if t.whole.add(r.path, number); r.floating {
			t.floating.add(r.path, number)
		}
		for skip := 1; skip < len(r.path) && isLiteral(r.path[skip-1]) && r.path[skip:].literals() > 0; skip++ {
			t.ends.add(r.path[skip:], number)
		}
	}
	return t
}

// candidates gives, in order, the routes that may take a path.
func (t *table) candidates(path pattern, floating, loosely bool) (found []*route) {
	numbers := t.whole.taking(nil, path, loosely)
	if floating {
		numbers = t.ends.taking(numbers, path, loosely)
	}
	for skip := 1; skip < len(path); skip++ {
		numbers = t.floating.taking(numbers, path[skip:], loosely)
	}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		found = append(found, t.routes[number])
	}
	return found
}

// possible gives the routes that a path may mean, if a part that is known only at run time may be any word.
func (t *table) possible(path pattern, floating bool) []*route {
	return slices.DeleteFunc(t.candidates(path, floating, true), func(r *route) bool { return !r.takes(path, floating, true) })
}

// at gives the routes for a path under any method, the most particular first. Callers share the list.
func (t *table) at(path pattern, floating bool) []*route {
	found, known := t.asked[question{path.String(), floating}]
	if known {
		return found
	}
	for _, r := range t.candidates(path, floating, false) {
		if r.takes(path, floating, false) {
			found = append(found, r)
		}
	}
	if slices.ContainsFunc(found, func(r *route) bool { return !r.path.isSubtree() }) {
		found = slices.DeleteFunc(found, func(r *route) bool { return r.path.isSubtree() && r.method == "" })
	}
	distance := func(r *route) int { return max(len(r.path)-len(path), len(path)-len(r.path)) }
	slices.SortStableFunc(found, func(a, b *route) int {
		if closer := distance(a) - distance(b); closer != 0 {
			return closer
		}
		return b.path.literals() - a.path.literals()
	})
	t.asked[question{path.String(), floating}] = found
	return found
}

// takes reports whether a route serves a path. Where the start of either is
// not known, their ends must fit, and in more than their parameters.
func (r *route) takes(path pattern, floating, loosely bool) bool {
	if r.path.takes(path, loosely) {
		return !floating && !r.floating || r.path.literals() > 0
	}
	// A base URL holds words, never an id.
	for skip := 1; floating && skip < len(r.path) && isLiteral(r.path[skip-1]); skip++ {
		if end := r.path[skip:]; end.takes(path, loosely) && end.sharesWord(path) {
			return true
		}
	}
	for skip := 1; r.floating && skip < len(path); skip++ {
		if r.path.takes(path[skip:], loosely) && (r.path.literals() > 0 || len(r.path) > 0) {
			return true
		}
	}
	return false
}

func (r *route) accepts(method string) bool {
	return method == "" || r.method == "" || r.method == method || method == "HEAD" && r.method == "GET" || method == "OPTIONS"
}

func serving(routes []*route, method string) *route {
	if at := slices.IndexFunc(routes, func(r *route) bool { return r.accepts(method) }); at >= 0 {
		return routes[at]
	}
	return nil
}

// nearest suggests the route that a path may have been meant for.
func (t *table) nearest(path pattern) *route {
	var best *route
	const mostWeighed = 200
	most, alike := 0, t.byWord[path.lastLiteral()]
	for _, r := range alike[:min(len(alike), mostWeighed)] {
		shared := 0
		for _, segment := range r.path {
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

// implementing gives the route behind an operation. One that takes a word of the
// operation's path for an id answers the request, but is another operation.
func (t *table) implementing(operation *route) *route {
	return serving(slices.DeleteFunc(slices.Clone(t.at(operation.path, false)), func(r *route) bool {
		return !r.floating && !r.path.isSubtree() && r.path.literals() < operation.path.literals()
	}), operation.method)
}
