package routing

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
