package delta_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/engine/generate/delta"
)

const contract = `openapi: 3.1.0
info: {title: Shop, version: 0.1.0}
paths:
  /orders:
    post:
      operationId: createOrder
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses: {"201": {description: Made}}
  /health:
    get: {operationId: getHealth, responses: {"200": {description: Up}}}
components:
  schemas:
    Order: {type: object, properties: {item: {$ref: "#/components/schemas/Item"}}}
    Item: {type: object, properties: {order: {$ref: "#/components/schemas/Order"}, size: {type: string, enum: [S, M]}}}
`

func between(t *testing.T, before, after delta.Run) string {
	t.Helper()
	changes, err := delta.Between(t.Context(), before, after)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, change := range changes {
		lines = append(lines, fmt.Sprint(strings.TrimPrefix(change.GetKind().String(), "CHANGE_KIND_"),
			" ", change.GetName(), " ", change.GetBreaking(), " ", change.GetDetail()))
	}
	return strings.Join(lines, "\n")
}

func runOf(t *testing.T, text string) delta.Run {
	t.Helper()
	operations, err := delta.Operations(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	return delta.Run{Parts: delta.Parts{Operations: operations}, Contract: text}
}

func TestOperations(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"[S, M]", "[S]", "CHANGED createOrder true removed the enum value"},
		{"[S, M]", "[S, M, L]", "CHANGED createOrder false added the new"},
		{"/health:", "/status:", "CHANGED getHealth true API path removed"},
		{"getHealth", "ping", "REMOVED getHealth true \nADDED ping false"},
		{"Up", "Running", "CHANGED getHealth false"},
	} {
		before, after := runOf(t, contract), runOf(t, strings.Replace(contract, test.old, test.new, 1))
		if got := between(t, before, after); !strings.HasPrefix(got, test.want) || before.Equal(after.Parts) {
			t.Errorf("%s: %s", test.new, got)
		}
	}
}

func TestAnUnreadableContractIsNotCalledSafe(t *testing.T) {
	for _, text := range []string{"", "[}", strings.ReplaceAll(contract, "#/", "other.yaml#/")} {
		before := runOf(t, contract)
		before.Contract = text
		if got := between(t, before, runOf(t, strings.Replace(contract, "[S, M]", "[S]", 1))); !strings.Contains(got, "may be breaking") {
			t.Errorf("%q: %s", text, got)
		}
	}
}

func TestSchemas(t *testing.T) {
	of := func(text string) delta.Run {
		return delta.Run{Parts: delta.Parts{Schemas: delta.Digests{"Tag": delta.Digest(text)}}, SchemaTexts: map[string]string{"Tag": text}}
	}
	for after, want := range map[string]string{
		`{"properties": {"a": {"description": "New"}, "b": {}}}`: "false added b",
		`{"properties": {"a": {}, "b": {}}, "required": ["b"]}`:  "true added the required b",
		`{"properties": {"a": {}}, "required": ["a"]}`:           "true changed whether a is required",
		`{"properties": {"a": {"type": "number"}}}`:              "true changed the values of a",
		`{"properties": {"b":{},"c":{},"d":{},"e":{},"f":{}}}`:   "true removed a; added b; added c; added d; added e; and 1 more",
	} {
		if got := between(t, of(`{"properties": {"a": {}}}`), of(after)); got != "CHANGED Tag "+want {
			t.Errorf("%s: %s", after, got)
		}
	}
}

func TestScenarios(t *testing.T) {
	of := func(text string) delta.Run {
		return delta.Run{
			Parts: delta.Parts{Scenarios: delta.Scenarios("Feature: F\n\n  Scenario: A\n    When a\n\n  @P1\n  Scenario: B\n    When b\n" + text)},
		}
	}
	if got := between(t, of(""), of("    Then c\n\n  Scenario: C\n    When c\n")); got != "CHANGED B false \nADDED C false " {
		t.Error(got)
	}
}

func TestAScenarioOutlineIsAScenario(t *testing.T) {
	digests := delta.Scenarios("Feature: F\n\n  Scenario: One\n    Given a\n\n  Scenario Outline: Two\n    Given <b>\n")
	if len(digests) != 2 || digests["Two"] == "" {
		t.Errorf("got %v", digests)
	}
}
