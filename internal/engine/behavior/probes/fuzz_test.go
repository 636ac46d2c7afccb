package probes_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/behaviordoc"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
	"github.com/specreferee/referee/internal/engine/behavior/probes"
	"github.com/specreferee/referee/internal/engine/behavior/step"
	"github.com/specreferee/referee/internal/spec/openapi"
)

// In this document, each ~ stands for a text in a place that reaches a step, and ^ for a schema.
const fuzzed = head + `security: [{s: []}]
components: {securitySchemes: {s: {type: apiKey, in: header, name: "K~"}}, schemas: {N: ^}}
paths:
  "/no~tes":
    get: {parameters: [{name: "q~", in: query, required: true, example: "~"}, {name: "H~", in: header, required: true, example: "~"}],
      responses: {'200': {}}}
    post: {x-fr-id: "FR-1~", requestBody: {content: {"application/~json": {schema: {$ref: '#/components/schemas/N'}}}},
      responses: {'201': {}}}
  "/no~tes/{id}":
    parameters: [{name: id, in: path, schema: {type: string, pattern: "~"}}]
    get: {responses: {'200': {content: {application/json: {schema: {$ref: '#/components/schemas/N'}}}}}}
    put: {requestBody: {content: {application/json: {schema: {required: ["a~"],
      properties: {"a~": {enum: ["~"]}, b: {type: string, example: "~"}}}}}}}
    delete: {responses: {'204': {}}}
  "/{a}~": {get: {responses: {'200': {}}}}
`

func draftFrom(tb testing.TB, text string) (*behaviordoc.Contract, error) {
	tb.Helper()
	document, err := openapi.Load(tb.Context(), workspace.TextDocument("api.yaml", text), nil)
	if err != nil {
		return nil, err
	}
	plan, err := probes.Draft(document, withKey, 0, time.Unix(0, 0))
	if err != nil {
		return nil, err
	}
	return plan.Contract, nil
}

// FuzzDraft checks that whatever is written from a document can be read as a contract. No step is run.
func FuzzDraft(f *testing.F) {
	for _, text := range []string{"", "a b", "\t\n", "{{env.HOME}}", "{{a}}", `"\`, "[{", "é…", "{b}", ` \`, "```", "\x00", ":=#?%"} {
		f.Add(fuzzed, text, `{required: [a], properties: {a: {type: string}}}`)
	}
	for _, schema := range []string{
		everyForm, `{type: string, minLength: 5000}`, `{type: string, maxLength: -1, format: password}`,
		`{type: number, multipleOf: -1e-300, maximum: .inf}`,
		`{type: number, minimum: NaN, maximum: 1e308}`, `{type: string, pattern: '(((){9}){9}){9}'}`,
		`{required: [a], properties: {a: ` + itself + `}}`,
	} {
		f.Add(fuzzed, "", schema)
	}
	f.Fuzz(checkDraft)
}

const itself = `{$ref: '#/components/schemas/N'}`

func TestDataThatWouldMultiplyBlocksOnlyItsClauses(t *testing.T) {
	for _, schema := range []string{`{type: array, minItems: 1000000000}`, `{type: array, minItems: 90, items: ` + itself + `}`} {
		draft, err := draftFrom(t, strings.NewReplacer("~", "", "^", schema).Replace(fuzzed))
		if err != nil || !strings.Contains(behaviortest.ReadBack(t, draft).Markdown(), `blocked "its data would pass the limit of 10000 values`) {
			t.Errorf("%s: %v", schema, err)
		}
	}
}

func checkDraft(t *testing.T, document, text, schema string) {
	quoted := step.Encode(text)
	document = strings.NewReplacer("~", quoted[1:len(quoted)-1], "^", schema).Replace(document)
	draft, err := draftFrom(t, document)
	if _, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
		return
	} else if err != nil {
		t.Fatal(err)
	}
	for _, clause := range behaviortest.ReadBack(t, draft).Clauses {
		for _, line := range clause.Steps {
			if slices.ContainsFunc(step.EnvNames(line.Text), func(name string) bool { return name != "KEY" }) {
				t.Errorf("the document named a variable in %q", line.Text)
			}
		}
	}
	if again, _ := draftFrom(t, document); again.Markdown() != draft.Markdown() {
		t.Error("a second draft differs")
	}
}
