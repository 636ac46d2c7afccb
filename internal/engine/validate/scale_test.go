package validate_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/validate"
)

// each repeats a text, with "@" as the numbers from 1 to count.
func each(count int, text string) string {
	var out strings.Builder
	for i := range count {
		out.WriteString(strings.ReplaceAll(text, "@", fmt.Sprint(i+1)))
	}
	return out.String()
}

const (
	contractHead = "openapi: 3.1.0\ninfo: {title: T, version: '1', x-prototype: true, x-source-use-case: UC-A-001}\n"
	useCaseHead  = "id: UC-A-001\ntitle: T\nwork_type: USE_CASE\nprimary_actor: Clerk\n" +
		"basic_flow: [{step: 1, actor: Clerk, action: lists, type: actor_action}]\n"
	interaction = "- {id: INT-@, source_step: @, source_flow: basic_flow, actor_role: consumer, " +
		"system_role: receiver, request_description: lists the things@, response_description: ok}\n"
	operation = "  /things@:\n    get: {operationId: get@, summary: S, responses: {'204': {description: D}}, %s}\n"
)

// shapes give a contract and its source that grow with n, each in a way that could cost n squared.
var shapes = map[string]func(n int) (contract, source string){
	"operations": func(n int) (string, string) {
		return "paths:\n" + each(n, fmt.Sprintf(operation, "x-source-interaction: INT-@, x-source-step: @, x-source-flow: basic_flow")),
			useCaseHead + "interactions:\n" + each(n, interaction)
	},
	"findings": func(n int) (string, string) {
		return "paths:\n" + each(n, "  /things@/{id}:\n    get: {odd: 1, requestBody: {$ref: '#/none@'}}\n"),
			useCaseHead + "interactions:\n" + each(n, interaction)
	},
	"one-interaction": func(n int) (string, string) {
		return "paths:\n" + each(n,
				"  /things@:\n    get: {x-source-interaction: INT-1, responses: {'404': {description: D, x-source-extension: EXT-1A@}}}\n"),
			useCaseHead + "interactions:\n" + each(1, interaction) + "extensions:\n" +
				each(n, "- {id: EXT-1A@, anchor_step: 1, condition: It is gone, outcome: failure}\n")
	},
	"actors": func(n int) (string, string) {
		return "components:\n  schemas:\n" + each(n, "    S@: {description: The record that the Office @ keeps of its work}\n"),
			useCaseHead + "interactions:\n" + each(1, interaction) + "supporting_actors:\n" + each(n, "- Office @\n")
	},
	"security": func(n int) (string, string) {
		return "paths:\n" + each(n, fmt.Sprintf(operation, "security: [{key@: []}]")) +
				"components:\n  securitySchemes:\n" + each(n, "    key@: {type: http, scheme: basic}\n"),
			useCaseHead + "interactions:\n" + each(1, interaction)
	},
	"extensions": func(n int) (string, string) {
		return each(n, "x-note@: 1\n") + "paths:\n" + each(n, fmt.Sprintf(operation, "")), useCaseHead + "interactions:\n" + each(n, interaction)
	},
	"parameters": func(n int) (string, string) {
		return "paths:\n  ? /a" + each(n, "/{p@}") + "\n  : get:\n      parameters:\n" +
				each(n, "      - {name: p@, in: path, required: true, schema: {}}\n"),
			useCaseHead + "interactions:\n" + each(1, interaction)
	},
	"requirements": func(n int) (string, string) {
		return "paths:\n" + each(n/2, fmt.Sprintf(operation, "x-fr-id: FR-@")) + "components:\n  schemas:\n" + each(n/2, "    Thing@: {}\n"),
			"# T\n## Requirements\n" + each(n, "- **FR-@**: Users MUST be able to list the things@, or get a 404.\n") +
				"## Key Entities\n" + each(n, "- **Thing@**: A thing.\n")
	},
	"one-requirement": func(n int) (string, string) {
		return "paths:\n" + each(n, fmt.Sprintf(operation, "x-fr-id: FR-1")),
			"# T\n## Requirements\n- **FR-1**: Users MUST be able to create things.\n"
	},
}

func BenchmarkScale(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, factor := range []int{1, 10} {
			contract, source := shapes[name](1000 * factor)
			request := &pb.ValidateContractRequest{
				ContractInput: &pb.ValidateContractRequest_Contract{Contract: workspace.TextDocument("a.yaml", contractHead+contract)},
				SourceInput:   &pb.ValidateContractRequest_Source{Source: workspace.TextDocument("a.md", source)},
			}
			b.Run(fmt.Sprintf("%s/%dx", name, factor), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := validate.Run(b.Context(), request, nil); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
