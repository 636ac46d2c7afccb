package probes_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/spec/openapi"
)

const head = "openapi: 3.1.0\ninfo: {title: T, version: '1'}\n"

var withKey = &pb.ValidateBehaviorRequest{Url: "http://127.0.0.1:1", AuthEnv: "KEY"}

const everyForm = `{"type": "object", "properties": {
"a": {"type": "string", "format": "email"}, "b": {"type": "string", "format": "uri"}, "c": {"type": "string", "format": "uuid"},
"d": {"type": "string", "format": "date"}, "e": {"type": "string", "format": "date-time"}, "f": {"type": "string", "format": "ipv4"},
"g": {"type": "string", "format": "ipv6"}, "h": {"type": "string", "format": "hostname"}, "i": {"type": "string", "format": "duration"},
"short": {"type": "string", "maxLength": 3}, "long": {"type": "string", "minLength": 40}, "password": {"type": "string", "minLength": 20},
"sku": {"type": "string", "pattern": "^(AB|CD)-\\d{4}(-[a-z]+)?$"},
"slug": {"type": "string", "pattern": "^[a-z0-9]+(?:-[a-z0-9]+)*$", "maxLength": 6},
"isbn": {"type": "string", "pattern": "^\\d{13}$"}, "currency": {"type": "string", "minLength": 3, "maxLength": 3},
"code": {"type": "string", "examples": ["X-12"]},
"phone": {"type": "string"}, "color": {"type": "string", "pattern": "^#[0-9a-f]{6}$"}, "birthDate": {"type": "string"},
"odd {{name}}": {"enum": ["{{env.HOME}}"]},
"ratio": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}, "big": {"type": "integer", "minimum": 1000, "multipleOf": 250},
"cold": {"type": "integer", "maximum": -5}, "price": {"type": "number", "multipleOf": 0.01, "minimum": 0.01}, "year": {"type": "integer"},
"tags": {"type": "array", "minItems": 2, "uniqueItems": true, "items": {"type": "string"}},
"either": {"anyOf": [{"type": "null"}, {"type": "boolean"}]},
"inner": {"type": "object", "required": ["x"], "properties": {"x": {"const": 7}}}},
"required": ["sku", "slug", "ratio", "big", "tags", "inner", "odd {{name}}"]}`

// The target is a JSON Schema library: what is meant as valid must pass it, and what is meant as invalid must not.
func TestDataFitsItsSchemaAndFaultsDoNot(t *testing.T) {
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	written, _ := jsonschema.UnmarshalJSON(strings.NewReader(everyForm))
	if err := compiler.AddResource("form.json", written); err != nil {
		t.Fatal(err)
	}
	form := compiler.MustCompile("form.json")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent, err := jsonschema.UnmarshalJSON(r.Body)
		if err == nil {
			err = form.Validate(sent)
		}
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			_, _ = io.WriteString(w, err.Error())
		}
	}))
	defer server.Close()
	document := head + "paths: {/check: {post: {responses: {'200': {description: OK}}, requestBody: {content: {application/json: {schema: " +
		everyForm + "}}}}}}"
	for seed := range int64(20) {
		basis := &pb.ValidateBehaviorRequest_Openapi{Openapi: workspace.TextDocument("api.yaml", document)}
		if report := behaviortest.Run(t,
			&pb.ValidateBehaviorRequest{Basis: basis, Url: server.URL, Seed: &seed}); report.GetVerdict() != pb.Verdict_VERDICT_PASS {
			t.Fatal(behaviortest.Describe(report))
		}
	}
}

func TestDrafts(t *testing.T) {
	const (
		ok   = "responses: {'200': {description: OK}}"
		made = "responses: {'201': {description: Made}}"
		body = "requestBody: {content: {application/json: {schema: {required: [name], properties: {name: {type: string}}}}}}"
		list = "paths: {/a: {get: {" + ok + "}}}\nsecurity: [{s: []}]\ncomponents: {securitySchemes: {s: "
	)
	for document, want := range map[string]string{
		list + "{type: apiKey, in: query, name: k}}}":  `query k = \{\{env.KEY}}`,
		list + "{type: apiKey, in: cookie, name: k}}}": `header Cookie: k=\{\{env.KEY}}`,
		list + "{type: http, " +
			"scheme: basic}}}": `header Authorization: Basic \{\{env.KEY}}`,
		"paths: {/reset: {post: {" + ok + "}}, /settings: {put: {" + ok + ", " + body +
			"}}}": `(?s)POST /reset does.*withheld "it would change.*PUT /settings does.*withheld`,
		"paths: {/feedback: {post: {" + made + ", " + body + "}}}": `blocked "no operation reads back`,
		"paths: {'/k/{key}': {get: {" + ok + "}, put: {" + made + ", " + body +
			"}}}": `(?s)save k_1 = .*PUT /k/\{\{k_1}}.*GET /k/\{\{k_1}}.*expect body holds`,
		"paths: {/logs: {get: {responses: {'200': {description: OK, content: {text/event-stream: {}}}}}}}": "its answer has no end",
		"paths: {/cars: {get: {" + ok + "}}, '/cars/{id}': {get: {" + ok +
			"}}}": `(?s)save car_1 = first "id".*GET /cars/\{\{car_1}}`,
		"paths: {/jobs: {post: {responses: {'202': {description: Taken}}, " +
			body + "}}, '/jobs/{id}': {get: {" + ok + "}, put: {" + ok + ", " + body +
			", parameters: [{name: If-Match, in: header, required: true}]}}}": `(?s)header If-Match: \{\{version}}.*within 5s`,
		"paths: {/scan: {post: {" + ok + ", requestBody: {content: {multipart/form-data: {schema: {required: [f], " +
			"properties: {f: {format: binary}}}}}}}}}": `(?s)write .*multipart \{"f": "@`,
		"paths: {/scan: {post: {" + ok + ", requestBody: {content: {image/png: {schema: {type: " +
			"object}}}}}}}": `blocked "POST /scan takes image/png`,
		"servers: [{url: 'https://{h}/{v}', variables: {h: {default: x}, v: {default: v2}}}]\npaths: {/a: {get: {" + ok +
			", parameters: [{name: q, in: query, required: true, example: a b}]}}}": `GET /v2/a\?q=a%20b`,
		"paths: {'/a b/{x}...{y}': {get: {" + ok +
			"}}}": `GET /a%20b/\{\{random.x_1.x}}...\{\{random.y_1.y}}\n`,
		"paths: {/a: {get: {" + ok +
			", parameters: [{name: a b, in: header, required: true}]}}}": `steps\s+blocked ".*a b.* cannot be sent as a name[^\n]*\s+\x60`,
		"openapi: 2.0": "no OpenAPI 3 document",
	} {
		if !strings.HasPrefix(document, "openapi") {
			document = head + document
		}
		loaded, err := openapi.Load(t.Context(), workspace.TextDocument("api.yaml", document), nil)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if draft, err := probes.Draft(loaded, withKey, 0, time.Now()); err != nil {
			got = err.Error()
		} else {
			got = draft.Markdown()
		}
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%s\ngave no %s in\n%s", document, want, got)
		}
	}
}
