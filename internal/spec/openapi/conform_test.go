package openapi_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/spec/openapi"
)

func load(t *testing.T, text string, files ...*pb.Document) *openapi.Document {
	t.Helper()
	document, err := openapi.Load(t.Context(), workspace.TextDocument("api/main.yaml", text), files)
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func defectsOf(t *testing.T, text string) []openapi.Defect {
	t.Helper()
	document := load(t, text)
	defects, err := document.Defects(t.Context())
	if err != nil || len(document.Dangling) > 0 {
		t.Fatal(err, document.Dangling)
	}
	return defects
}

func schema(text string) string    { return "components: {schemas: {A: " + text + "}}" }
func operation(text string) string { return "paths: {/a: {get: " + text + "}}" }
func parameter(text string) string { return operation("{parameters: [" + text + "]}") }

func TestValidDocumentsHaveNoDefects(t *testing.T) {
	for _, text := range []string{
		schema("true"),
		schema("{type: array}"),
		schema("{type: [string, 'null'], nullable: true, unheardOf: 1, example: 5, default: 5}"),
		schema(`{pattern: '^(?!a)(?<=b)\1\u00e9[^]\p{Script=Greek}$'}`),
		schema("{enum: [YES, on, 2026-01-01], description: 2026-01-01, maxLength: 1e3}"),
		schema("{properties: {$ref: {type: string}}, examples: [{$ref: nowhere}]}"),
		schema("{oneOf: [{}], discriminator: {propertyName: kind, mapping: {a: A}}}"),
		schema("{maxLength: 1.0, maximum: 18446744073709551616, additionalProperties: false}"),
		parameter("{name: q, in: query, content: {application/json: {schema: {}}}}"),
		parameter("{name: q, in: query, style: deepObject, explode: true, schema: {type: object}}"),
		operation("{responses: {200: {description: ''}, 4XX: {description: a}, default: {description: b}, x-note: 1}}"),
		operation("{requestBody: {content: {multipart/form-data: {encoding: {a: {contentType: 'image/png, image/gif'}}}}}}"),
		"paths: {/a: {$ref: '#/components/pathItems/A'}, x-note: 1}\ncomponents: {pathItems: {A: {get: {}}}}",
		"servers: [{url: 'https://{region}.example.org', variables: {region: {default: eu}}}]\nwebhooks: {made: {post: {}}}",
		"security: [{o: [read]}]\ncomponents: {securitySchemes: {m: {type: mutualTLS}, " +
			"o: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {read: Read}}}}}}",
		"components: {examples: {A: {summary: a}}, headers: {B: {schema: {}}}, links: {C: {operationId: c}}}",
	} {
		if defects := defectsOf(t, text); len(defects) > 0 {
			t.Errorf("%s\n%+v", text, defects)
		}
	}
}

func TestEachDefectIsReportedOnce(t *testing.T) {
	for text, want := range map[string]string{
		"info: {version: 1.0}":                                       "must be a string, but is the number 1.0",
		"info: {license: {url: x}}":                                  "name",
		"info: []":                                                   "must be a mapping",
		"definitions: {}":                                            `"definitions"`,
		"servers: {url: x}":                                          "must be a list",
		"servers: [{url: '{a}'}]":                                    "variables",
		"tags: [{name: a}, {name: a}]":                               "twice",
		"security: [{key: []}]":                                      "not declared",
		"paths: {a: {}}":                                             "slash",
		"paths: {'/{a}': {}, '/{b}': {}}":                            "differ only",
		"paths: {'/{a}': {get: {}}}":                                 "does not declare the path parameter {a}",
		"paths: {/a: {GET: {}}}":                                     `"GET"`,
		"paths: {/a: {get: }}":                                       "must be a mapping",
		"components: {schemas: {'A b': {}}}":                         "not allowed",
		"components: {schemas: []}":                                  "must be a mapping",
		"components: {responses: {A: {$ref: 1}}}":                    "$ref",
		"components: {securitySchemes: {A: {}}}":                     "type",
		schema("{type: text}"):                                       "text",
		schema("{type: [string, null]}"):                             "type's name",
		schema("{required: true}"):                                   "must be a list",
		schema("{required: [a, a]}"):                                 "a",
		schema("{exclusiveMinimum: true}"):                           "must be a number",
		schema("{minLength: -1}"):                                    "whole number",
		schema("{readOnly: yes}"):                                    "true or false",
		schema("{pattern: '[a-z'}"):                                  "missing closing ]",
		schema("{allOf: []}"):                                        "empty allOf",
		schema("{items: [{}]}"):                                      "must be a mapping",
		operation("{responses: {abc: {description: a}}}"):            "no status",
		operation("{responses: {200: {}}}"):                          "description",
		operation("{requestBody: {}}"):                               "content",
		parameter("{name: a, in: body, schema: {}}"):                 "body",
		parameter("{name: a, in: query}"):                            "schema",
		parameter("{name: a, in: path, required: true, schema: {}}"): "which its path lacks",
		parameter("{name: a, in: query, schema: {}, example: 1, examples: {}}"):         "both",
		parameter("{name: a, in: query, schema: {}}, {name: a, in: query, schema: {}}"): "twice",
		"paths: {'/{a}': {get: {parameters: [{name: a, in: path, schema: {}}]}}}":       "required",
	} {
		defects := defectsOf(t, text)
		if len(defects) != 1 || !strings.Contains(defects[0].Message, want) || defects[0].Location.GetLine() != 1 {
			t.Errorf("%s\nwant one defect with %q, got %+v", text, want, defects)
		}
	}
}

func TestEveryBadPropertyIsListedAtItsLine(t *testing.T) {
	defects := defectsOf(t, "components:\n  schemas:\n    A:\n      properties:\n        b: {type: int}\n        c: {type: str}\n")
	if len(defects) != 2 || defects[1].Object != "components.schemas.A.properties.c" ||
		defects[1].Location.GetLine() != 6 || defects[1].Location.GetColumn() != 9 {
		t.Errorf("got %+v", defects)
	}
}
