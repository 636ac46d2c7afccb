package parity

import (
	"slices"
	"strings"
)

// table finds routes by path.
type table struct {
	routes []*route
	// byWord lists each route under the last literal segment of its path.
	byWord map[string][]*route
}

func newTable(routes []*route) *table {
	t := &table{routes, map[string][]*route{}}
	for _, r := range routes {
		t.byWord[r.path.lastLiteral()] = append(t.byWord[r.path.lastLiteral()], r)
	}
	return t
}

// at gives the routes for a path under any method, the most particular first.
func (t *table) at(path pattern, floating bool) (found []*route) {
	words := append(slices.Clone(path), "")
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		for _, r := range t.byWord[word] {
			if r.takes(path, floating, false) {
				found = append(found, r)
			}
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

// reach gives the routes for a call's path, as it is or as a development proxy rewrites it.
func (t *table) reach(c *call, proxied []string) []*route {
	found := t.at(c.path, c.floating)
	for _, prefix := range proxied {
		if rest, isProxied := strings.CutPrefix(c.path.String(), prefix+"/"); isProxied && found == nil {
			found = t.at(strings.Split(rest, "/"), true)
		}
	}
	return found
}

// nearest suggests the route that a path may have been meant for.
func (t *table) nearest(path pattern) *route {
	var best *route
	most := 0
	for _, r := range t.byWord[path.lastLiteral()] {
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

// ownBases tells which base URLs lead to this server: those through which a
// fair share of the calls find a route, and the usual addresses of a server under development.
func ownBases(calls []*call, reached map[*call][]*route) map[string]bool {
	const share = 3
	total, found := map[string]int{}, map[string]int{}
	for _, c := range calls {
		if c.doubt == "" {
			total[c.base]++
			found[c.base] += min(len(reached[c]), 1)
		}
	}
	own := map[string]bool{}
	for base, count := range total {
		host, port, _ := strings.Cut(base, ":")
		isUsual := oneOf(host, "localhost", "127.0.0.1") && oneOf(port, "", "3000", "3001", "4000", "5000", "8000", "8080")
		own[base] = base == "" || isUsual || found[base]*share >= count
	}
	return own
}
