package api

import (
	"cmp"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/engine/behavior/schema"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// documented is what an OpenAPI document says of the target.
type documented struct {
	*schema.Reader
	routes *routes
}

// operation gives nil if there is no document, or it has no such operation.
func (d *documented) operation(method, path string) *openapi.Operation {
	if d == nil {
		return nil
	}
	return d.routes.find(method, path)
}

// routeOf names the operation that a step's path leads to, if the document has one.
func (d *documented) routeOf(method string, written step.Template) string {
	path, _, _ := strings.Cut(string(written), "?")
	if operation := d.operation(method, path); operation != nil {
		return operation.Route()
	}
	return ""
}

// queryNames lists the query parameters of a request's operation.
func (d *documented) queryNames(e *exchange) (names []string) {
	operation := d.operation(e.method, e.url.EscapedPath())
	if operation == nil {
		return nil
	}
	for _, parameter := range operation.Parameters() {
		if d.Lookup(parameter, "in").Text() == "query" {
			names = append(names, d.Lookup(parameter, "name").Text())
		}
	}
	return names
}

// check compares a response with its documentation. Few documents list every
// refusal, so a caller may let an undocumented status be.
func (d *documented) check(setting *step.Setting, e *exchange, statusToo bool) error {
	if d == nil {
		return step.Block("there is no OpenAPI document to compare with; name one under the contract's Target, as \"- OpenAPI: `openapi.yaml`\"")
	}
	operation := d.operation(e.method, e.url.EscapedPath())
	if operation == nil {
		return step.Fail("the OpenAPI document has no %s", e)
	}
	response, statuses := responseFor(operation, e.status)
	if e.redirect != nil {
		if redirect, _ := responseFor(operation, e.redirect.StatusCode); redirect.Exists() && !response.Exists() {
			return nil
		}
	}
	if !response.Exists() && statusToo {
		return step.Fail("%s answered %d, and its documented statuses are %s", operation.Route(), e.status, strings.Join(statuses, ", "))
	}
	content := d.Resolve(response).Get("content")
	if content.Len() == 0 || e.method == http.MethodHead || e.status == http.StatusNoContent {
		return nil
	}
	wanted, body := d.Media(response)
	got, _, _ := mime.ParseMediaType(e.header.Get("Content-Type")) // One that cannot be read is none.
	switch {
	case content.Get(got).Exists() && !schema.IsJSON(got), !schema.IsJSON(wanted) && (!e.isJSON || !body.Exists() || wanted != "*/*"):
		return nil
	case !e.isJSON:
		return step.Fail("%s answered %d with %s, and JSON is documented", operation.Route(), e.status, step.Encode(setting.Excerpt(e.text, 200)))
	case !body.Exists():
		return nil
	}
	departure, err := d.Check(body, e.value)
	if err != nil {
		return step.Block("the %d response of %s cannot be checked: %v", e.status, operation.Route(), err)
	}
	if departure != "" {
		return step.Fail("the %d response of %s is not as documented: %s", e.status, operation.Route(), setting.Excerpt(departure, 300))
	}
	return nil
}

// responseFor finds a status among an operation's responses. The default stands for errors, unless it is all there is.
func responseFor(operation *openapi.Operation, status int) (found openapi.Value, statuses []string) {
	responses, code := operation.Get("responses"), strconv.Itoa(status)
	for key := range responses.Pairs() {
		statuses = append(statuses, key.Text())
	}
	keys := []string{code, code[:1] + "XX", code[:1] + "xx"}
	if status >= http.StatusBadRequest || !slices.ContainsFunc(statuses, func(key string) bool { return strings.HasPrefix(key, "2") }) {
		keys = append(keys, "default")
	}
	for _, key := range keys {
		if found = responses.Get(key); found.Exists() {
			break
		}
	}
	return found, statuses
}

// routes is a tree of a document's paths from their ends, since a request's may start with any base path.
type routes struct {
	// fixed holds the segments without a parameter, and open the others by what follows their last.
	fixed, open map[string]*routes
	// first gives, by method, the first operation whose path starts here.
	first map[string]route
}

// dotted is the key in open of a segment such as {sha}.{format}. No other key has a brace.
const dotted = "}.{"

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
			if strings.Contains(segment, dotted) {
				children, segment = at.open, dotted
			} else if strings.Contains(segment, "{") {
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
		if next := at.open[dotted]; next != nil && strings.Contains(step.Template(sent).Replace(func(string) any { return "" }), ".") {
			visit(next, left-1, score+2)
		}
	}
	visit(r, len(segments), 0)
	return best.operation
}
