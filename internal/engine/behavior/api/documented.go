package api

import (
	"mime"
	"net/http"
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
	checker *schema.Checker
	routes  *routes
}

func newDocumented(document *openapi.Document) *documented {
	return &documented{schema.NewReader(document), schema.NewChecker(document), newRoutes(document.Operations)}
}

func (d *documented) operation(e *exchange) *openapi.Operation {
	return d.routes.find(e.method, e.url.EscapedPath())
}

// routeOf names the operation that a step's path leads to, if the document has one.
func (d *documented) routeOf(method string, written step.Template) string {
	if d == nil {
		return ""
	}
	path, _, _ := strings.Cut(string(written), "?")
	if operation := d.routes.find(method, path); operation != nil {
		return operation.Route()
	}
	return ""
}

// queryNames lists the query parameters of a request's operation.
func (d *documented) queryNames(e *exchange) (names []string) {
	if d == nil || d.operation(e) == nil {
		return nil
	}
	for _, parameter := range d.operation(e).Parameters() {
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
	operation := d.operation(e)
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
	departure, err := d.checker.Check(body, e.value)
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
