package generate_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/generate"
)

const pinnedSpec = `# Feature Specification: Orders

## Requirements

- **FR-001**: Customers MUST be able to place and read an order, and get 422 if it is empty.
- **FR-002**: Orders MUST be kept.

### Key Entities

- **Order**: Attributes: title (at most 80 characters), colour, total.
`

func generatePinned(t *testing.T, pinned string) *pb.Report {
	t.Helper()
	report, err := generate.Run(t.Context(), &pb.GenerateContractsRequest{
		Input: &pb.GenerateContractsRequest_Source{Source: workspace.TextDocument("spec.md", pinnedSpec)},
		Pins:  workspace.TextDocument("pins", pinned),
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestPinnedStatusesReplaceInferredOnes(t *testing.T) {
	for pinned, want := range map[string]string{
		"requirements: {FR-001: POST /orders 200 409}":                                        "200 409 422",
		"requirements: {FR-001: POST /orders 409}":                                            "201 409 422",
		"requirements: {FR-001: [POST /orders 204, PUT /orders 200 422]}":                     "204",
		"requirements: {FR-001: [{method: POST, path: /orders, statuses: [303, 401]}]}":       "201 303 401 422 bearerAuth",
		"requirements: {FR-001: POST /orders 201}\nproposals: {FR-002: POST /orders 202 418}": "201 422",
	} {
		var document struct {
			Paths map[string]map[string]struct {
				Responses map[string]any
				Security  []map[string]any
			}
		}
		if err := yaml.Unmarshal([]byte(generatePinned(t, pinned).GetFiles()[0].GetText()), &document); err != nil {
			t.Fatal(err)
		}
		operation := document.Paths["/orders"]["post"]
		got := slices.Sorted(maps.Keys(operation.Responses))
		for _, scheme := range operation.Security {
			got = slices.AppendSeq(got, maps.Keys(scheme))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: %v, want %s", pinned, got, want)
		}
	}
}

func TestASchemaGivesAllFieldsAndKeepsTheirLimits(t *testing.T) {
	report := generatePinned(t, `
requirements: {FR-001: POST /orders}
entities: {Order: {total: integer}}
schemas:
  Order: {fields: {title: string, total: number, parent: Order}}
  Basket: {for: Cart, fields: {size: integer}}`)
	contract := report.GetFiles()[0].GetText()
	for word, wanted := range map[string]bool{
		"maxLength: 80": true, "type: integer": true, "parentId:": true, "colour:": false, "type: number": false, "Basket": false,
	} {
		if strings.Contains(contract, word) != wanted {
			t.Errorf("%s, wanted %t:\n%s", word, wanted, contract)
		}
	}
	if !strings.Contains(report.String(), "The source has no entity Cart") {
		t.Error(report.GetChecks())
	}
}

func TestARouteThatOnlyAModelAsksForIsAGuess(t *testing.T) {
	source := kilnSpec("The API MUST expose POST /glazes.")
	req := with(source, "plan.md", "We add GET /kilns.")
	req.Pins = workspace.TextDocument("pins", "requirements: {FR-001: POST /kilns}\nproposals:\n"+
		"  FR-002: {operations: [GET /kilns, GET /ovens], model: m}\n  FR-004: {operations: [POST /glazes], model: m}\n")
	report := run(t, req)
	for route, want := range map[string]string{"post /kilns": "", "get /kilns": "", "post /glazes": "", "get /ovens": "low"} {
		method, path, _ := strings.Cut(route, " ")
		if op := tree(t, report, "openapi.yaml").Get("paths", path, method); op == nil || op.Get("x-confidence").Text() != want {
			t.Errorf("%s should have the confidence %q:\n%s", route, want, file(report, "openapi.yaml").GetText())
		}
	}
}
