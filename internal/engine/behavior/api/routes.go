package api

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/spec/openapi"
)

// routes is a tree of a document's paths from their ends, since a request's may start with any base path.
type routes struct {
	// fixed holds the segments without a parameter, and open the others by what follows their last.
	fixed, open map[string]*routes
	// first gives, by method, the first operation whose path starts here.
	first map[string]route
}

type route struct {
	operation *openapi.Operation
	order     int
}

func newRoutes(operations []*openapi.Operation) *routes {
	branch := func() *routes { return &routes{map[string]*routes{}, map[string]*routes{}, map[string]route{}} }
	root := branch()
	for i, operation := range slices.Backward(operations) {
		at := root
		for _, segment := range slices.Backward(segmentsOf(operation.Model.GetPath())) {
			children := at.fixed
			if strings.Contains(segment, "{") {
				children, segment = at.open, segment[strings.LastIndexByte(segment, '}')+1:]
			}
			if segment = unescaped(segment); children[segment] == nil {
				children[segment] = branch()
			}
			at = children[segment]
		}
		at.first[operation.Model.GetMethod()] = route{operation, i}
	}
	return root
}

func segmentsOf(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
}

// unescaped gives one form to cafés and caf%C3%A9s.
func unescaped(segment string) string {
	plain, _ := url.PathUnescape(segment) // A lone percent sign stands for itself.
	return cmp.Or(plain, segment)
}

// find gives the operation whose path fits most of the end of a request's, or nil. Fixed words count before parameters.
func (r *routes) find(method, path string) *openapi.Operation {
	segments, best, most := segmentsOf(path), route{}, -1
	var visit func(at *routes, left, score int)
	visit = func(at *routes, left, score int) {
		if own, exists := at.first[method]; exists && (score > most || score == most && own.order < best.order) {
			best, most = own, score
		}
		if left == 0 {
			return
		}
		sent := unescaped(segments[left-1])
		if next := at.fixed[sent]; next != nil {
			visit(next, left-1, score+1+len(segments))
		}
		for start := range len(sent) + 1 {
			if next := at.open[sent[start:]]; next != nil {
				visit(next, left-1, score+1)
			}
		}
	}
	visit(r, len(segments), 0)
	return best.operation
}
