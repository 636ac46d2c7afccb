package script_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

const (
	nested = `{"type": "object", "properties": {"name": {"type": "string"}, ` +
		`"address": {"type": "object", "properties": {"city": {"type": "string"}}}}}`
	counts = "{responses: {'200': {description: OK}}}"
)

type rule = func(*site, *http.Request, row) (int, any)

// refusing answers 400 with a message to each write that has a field which fails a test.
func refusing(field, message string, isRight func(s *site, value any) bool) rule {
	return func(s *site, _ *http.Request, sent row) (int, any) {
		if value, has := sent[field]; has && !isRight(s, value) {
			return http.StatusBadRequest, row{"error": message}
		}
		return 0, nil
	}
}

func isIn(folder string) func(*site, any) bool {
	return func(s *site, value any) bool { return s.rows[fmt.Sprint(folder, "/", value)] != nil }
}

func is(wanted string) func(*site, any) bool {
	return func(_ *site, value any) bool { return value == wanted }
}

func only(schema string) []kind { return []kind{{path: "/things", schema: schema}} }

func TestHonestAPIsOfManyFormsPassAndAreLeftEmpty(t *testing.T) {
	authors := kind{path: "/authors", schema: fields("name!")}
	for name, s := range map[string]*site{
		"a name is the key": {kinds: []kind{{path: "/orgs", key: "org", by: "name", schema: fields("name! note")}}},
		"a nested patch":    {kinds: only(nested)},
		"under a parent":    {kinds: []kind{authors, {path: "/authors/{author}/books", schema: fields("title!")}}},
		"a bare reference": {
			kinds: []kind{authors, {path: "/books", schema: fields("title! author:integer!")}}, rule: refusing("author", "no", isIn("/authors")),
		},
		"a reference by its key": {
			kinds: []kind{{path: "/items", key: "sku", by: "sku", schema: fields("sku! name")}, {path: "/orders", schema: fields("note! sku!")}},
			rule: func(s *site, r *http.Request, sent row) (int, any) {
				if strings.HasPrefix(r.URL.Path, "/orders") {
					return refusing("sku", "no", isIn("/items"))(s, r, sent)
				}
				return 0, nil
			},
		},
		"a reference that only the error shows": {
			kinds: []kind{authors, {path: "/books", schema: fields("title! writer:integer!")}},
			rule:  refusing("writer", "writer: no such author exists", isIn("/authors")),
		},
		"an optional field is refused without a word": {kinds: only(fields("name! readme")), rule: refusing("readme", "no", is("Default"))},
		"an optional field is named": {
			kinds: only(fields("name! readme")), rule: refusing("readme", "bad readme", is("Default")),
		},
		"the error lists choices": {
			kinds: only(fields("name! size!")), rule: refusing("size", "size must be one of: small, big", is("small")),
		},
		"the error names a format": {kinds: only(fields("name! contact!")), rule: refusing("contact", "contact is no valid email",
			func(_ *site, value any) bool { return strings.Contains(fmt.Sprint(value), "@") })},
		"a field is required unsaid": {kinds: only(fields("name! mode")), rule: func(_ *site, r *http.Request, sent row) (int, any) {
			if r.Method == http.MethodPost && sent["mode"] == nil {
				return http.StatusUnprocessableEntity, row{"mode": []string{"This field is required."}}
			}
			return 0, nil
		}},
		"what is gone is forbidden": {kinds: only(fields("name!")), rule: func(s *site, r *http.Request, _ row) (int, any) {
			if r.URL.Path != "/things" && s.rows[r.URL.Path] == nil {
				return http.StatusForbidden, row{}
			}
			return 0, nil
		}},
	} {
		t.Run(name, func(t *testing.T) {
			left := wantVerdict(t, s.start(t), "PASS").GetBehavior().GetLeftBehind()
			if len(s.rows)+len(left) > 0 {
				t.Errorf("%v stay, and %q are listed", s.rows, left)
			}
		})
	}
}

func TestADroppedPatchOfANestedObjectFailsWithACurlLine(t *testing.T) {
	s := &site{kinds: only(nested), rule: func(s *site, r *http.Request, sent row) (int, any) {
		if r.Method == http.MethodPatch && sent != nil && fits(nested, sent) {
			return http.StatusOK, s.rows[r.URL.Path]
		}
		return 0, nil
	}}
	request := s.start(t)
	request.AuthEnv, request.Env = "API_TOKEN", map[string]string{"API_TOKEN": credential}
	report := wantVerdict(t, request, "FAIL")
	for _, result := range report.GetChecks() {
		if isUpdate := strings.HasPrefix(result.GetId(), "probe-update"); isUpdate != (result.GetStatus() == pb.Status_STATUS_FAIL) {
			t.Error(behaviortest.Describe(report))
		} else if isUpdate {
			finding := result.GetFindings()[0]
			steps, lines := finding.GetReproductionSteps(), strings.Split(report.GetBehavior().GetContract().GetText(), "\n")
			if !strings.HasPrefix(steps[len(steps)-1], "curl -i -g -X 'GET' '"+request.GetUrl()+"/things/") ||
				!strings.Contains(lines[finding.GetLocation().GetLine()-1], "expect body holds") {
				t.Errorf("got %v", finding)
			}
		}
	}
}

func TestNothingPassesOnRefusalsAlone(t *testing.T) {
	for status, s := range map[int]*site{
		http.StatusBadRequest: {kinds: []kind{{path: "/things", schema: fields("name! note"), lacks: "GET"}}},
		http.StatusForbidden:  {kinds: only(fields("name!"))},
		http.StatusNotFound:   {more: "  '/repos/{owner}/{repo}/issues/{id}': {get: {" + gives("200", fields("name")) + "}}"},
	} {
		s.rule = func(*site, *http.Request, row) (int, any) { return status, row{} }
		if passed := behaviortest.With(wantVerdict(t, s.start(t), "BLOCKED"), pb.Status_STATUS_PASS); passed != nil {
			t.Errorf("%v passed on %d", passed, status)
		}
	}
}

func TestEachOperationIsSentAsItsDocumentSays(t *testing.T) {
	const (
		object = "{type: object, required: [size], properties: {size: {const: 2}}}"
		list   = "{type: array, minItems: 2, items: {const: a}}"
	)
	takes := func(in, more string) string {
		return "parameters: [{name: p, required: true, in: " + in + ", " + more + "}]"
	}
	for _, c := range []struct{ path, operation, want string }{
		{"/a", "servers: [{url: /v2}]", "/v2/a "},
		{"/a", "security: [{key: []}]", "X-Key:[" + credential},
		{"/a", "security: [{bearer: []}]", "Authorization:[Bearer " + credential},
		{"/a", takes("query", "style: deepObject, schema: "+object), "/v1/a?p%5Bsize%5D=2 "},
		{"/a", takes("query", "schema: "+object), "/v1/a?size=2 "},
		{"/a", takes("query", "schema: "+list), "/v1/a?p=a&p=a "},
		{"/a", takes("query", "style: pipeDelimited, schema: "+list), "/v1/a?p=a%7Ca "},
		{"/a", takes("query", "content: {application/json: {schema: "+object+"}}"), "/v1/a?p=%7B%22size%22%3A%202%7D "},
		{"/a", takes("cookie", "schema: {const: eu}"), "Cookie:[p=eu]"},
		{"/a", takes("header", "schema: "+list), "P:[a,a]"},
		{"/a/{p}", takes("path", "style: label, explode: true, schema: "+list), "/v1/a/.a.a "},
		{"/a/{p}", takes("path", "style: matrix, explode: true, schema: "+list), "/v1/a/;p=a;p=a "},
		{"/a/{p}", takes("path", "style: matrix, schema: "+object), "/v1/a/;p=size,2 "},
	} {
		s := &site{
			top: "servers: [{url: /v1}]\ncomponents: {securitySchemes: " +
				"{key: {type: apiKey, in: header, name: X-Key}, bearer: {type: http, scheme: bearer}}}",
			more: "  '" + c.path + "': {get: {" + c.operation + ", " + counts[1:] + "}\n  /b: {get: {security: [{bearer: []}], " + counts[1:] + "}",
			rule: func(_ *site, r *http.Request, _ row) (int, any) {
				isIn := r.URL.Path == "/v1/b" && r.Header.Get("Authorization") == "Bearer "+credential
				if isIn || strings.Contains(fmt.Sprint(r.RequestURI+" ", r.Header), c.want) {
					return http.StatusOK, row{}
				}
				return http.StatusUnauthorized, row{}
			},
		}
		t.Run(c.want, func(t *testing.T) { wantVerdict(t, withCredential(s.start(t)), "PASS") })
	}
}

func TestSwaggerIsProbedLikeOpenAPI(t *testing.T) {
	s := &site{kinds: only(fields("name!"))}
	request := s.start(t)
	request.Basis = &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("api.yaml", `swagger: 2.0
info: {title: T, version: 1}
definitions: {Thing: `+fields("name!")+`}
paths:
  /things:
    post:
      parameters: [{name: body, in: body, schema: {$ref: '#/definitions/Thing'}}]
      responses: {201: {description: Made, schema: {$ref: '#/definitions/Thing'}}}
  /things/{id}:
    get: {parameters: [{name: id, in: path, required: true, type: integer}], responses: {200: {$ref: '#/definitions/Thing'}}}
`)}
	if passed := behaviortest.With(wantVerdict(t, request, "PASS"),
		pb.Status_STATUS_PASS); !strings.Contains(fmt.Sprint(passed), "read-back") {
		t.Errorf("only %v passed", passed)
	}
}
