package generate_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
)

// shape is a source that grows: each part between « and » is repeated, with § as its number and ¶ as the next.
type shape struct {
	count               int
	source, pins, model string
}

func grow(template string, count int) string {
	var out strings.Builder
	for piece := range strings.SplitSeq(template, "»") {
		fixed, repeated, _ := strings.Cut(piece, "«")
		out.WriteString(fixed)
		for i := range count {
			out.WriteString(strings.ReplaceAll(strings.ReplaceAll(repeated, "§", strconv.Itoa(i+1)), "¶", strconv.Itoa(i+2)))
		}
	}
	return out.String()
}

func (s shape) request(times int) *pb.GenerateContractsRequest {
	document := func(name, template string) *pb.Document {
		return workspace.TextDocument(name, grow(template, s.count*times))
	}
	req := request(document("spec.md", s.source))
	req.Pins, req.Files = document("referee.pins.yaml", s.pins), []*pb.Document{document("data-model.md", s.model)}
	return req
}

func shapes() map[string]shape {
	const (
		one         = "- FR-0: Users can create and list orders.\n"
		entities    = "\n## Key Entities\n"
		order       = entities + "- **Order**: Has a total.\n"
		useCase     = "id: UC-1\ntitle: Keep Loans\nwork_type: USE_CASE\nprimary_actor: Clerk\nbasic_flow:\n- acts\n"
		interaction = "- {source_flow: basic_flow, actor_role: consumer, system_role: receiver, response_description: confirms it, "
		single      = useCase + "interactions:\n" + interaction + "id: I, source_step: 1, request_description: creates a loan}\n"
	)
	return map[string]shape{
		"requirements": {count: 100, source: "«- FR-§: Users can create and delete a Ledger§.\n- FR-§a: It MUST return 409.\n»" +
			entities + "«- **Ledger§**: Has an id and a total.\n»"},
		"equal-requirements": {count: 300, source: "«- FR-§: Admins can create, list and approve orders with a note§.\n»" + order},
		"repeated-ids":       {count: 500, source: "«- FR-1: Users can create orders.\n»"},
		"rules":              {count: 300, source: one + "«- FR-§: The size§ of an order MUST be between 1 and §.\n»" + order},
		"routes":             {count: 200, source: "## API\n«- GET /things§/{id}\n»"},
		"routes-in-one":      {count: 200, source: "- FR-1: It MUST offer «POST /things§ and »nothing more.\n"},
		"details":            {count: 500, source: one + "«  - The size§ is required, and filtered by a§\n»" + order},
		"long-sentence":      {count: 100, source: "- FR-1: Users MUST be able to «create a note§ of an order, view it and »leave.\n" + order},
		"long-list": {
			count: 500, source: "- FR-1: Users can list orders, filtered by «a§, »sorted by «b§, »and create an order with «c§, »d.\n" + order,
		},
		"prose":          {count: 300, source: "«Users can view the ledger§. It is blue.\n»"},
		"entities":       {count: 200, source: one + entities + "«- **Ledger§**: Belongs to a Ledger1, and has many Ledger2s.\n»"},
		"chain":          {count: 100, source: "«- FR-§: Users can view a Ledger§.\n»" + entities + "«- **Ledger§**: Has a Ledger¶.\n»"},
		"equal-entities": {count: 300, source: one + entities + "«- **Order**: Has a total.\n»"},
		"fields":         {count: 500, source: one + order + "«  - size§ (integer, required): at most §\n»"},
		"fields-in-one":  {count: 500, source: one + entities + "- **Order**: Attributes: «size§ (required), »status («s§, »last).\n"},
		"scenarios": {count: 500, source: one +
			"## Acceptance Scenarios\n«1. **Given** an order, **When** a user edits the order, **Then** it is kept (FR-0)\n»" + order},
		"steps":      {count: 1000, source: one + "## Acceptance Scenarios\n1. Given a«, And b§», When c, Then d«, and e FR-0»\n"},
		"edge-cases": {count: 500, source: one + "## Edge Cases\n«- What if order § is not found?\n»" + order},
		"long-table": {count: 300, source: "| ID | Requirement |\n|-|-|\n«| FR-§ | Users can view a ledger§ |\n»"},
		"wide-table": {count: 19, source: "| ID |« Note § |»\n|-|\n" + strings.Repeat("| FR-1 |« Users can view orders |»\n", 50)},
		"glossary":   {count: 200, source: "«- FR-§: Users can view a ledger§.\n»«## Glossary\n- **Ledger§**: A book.\n»"},
		"pins": {count: 200, source: "«- FR-§: It MUST work.\n»" + entities +
			"«- **Ledger§**: A book.\n»", pins: "requirements:\n«  FR-§: GET /a§\n»entities:\n«  Ledger§: {total: number}\n»"},
		"data-model": {count: 500, source: one +
			order, model: "## Order\n| Field | Type |\n|-|-|\n«| size§ | Size§ |\n»«\n```ts\nenum Size§ { A, B }\n```\n»"},
		"interactions": {count: 200, source: useCase + "«- acts\n»interactions:\n«" +
			interaction + "id: I§, source_step: §, request_description: updates the Ledger§}\n»"},
		"equal-interactions": {count: 200, source: useCase + "interactions:\n«" + interaction +
			"id: I§, source_step: 1, request_description: updates the loan, postconditions: [The loan has a size§]}\n»"},
		"extensions": {count: 500, source: single +
			"extensions:\n«- {id: E§, anchor_step: 1, condition: Card § is invalid, outcome: failure}\n»"},
		"conditions": {count: 500, source: single +
			"preconditions:\n«- A valid size§ is given\n»postconditions:\n«- Loan status changed to STATE_§\n»"},
	}
}

func BenchmarkScale(b *testing.B) {
	all := shapes()
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", name, times), func(b *testing.B) {
				b.ReportAllocs()
				for req := all[name].request(times); b.Loop(); {
					run(b, req)
				}
			})
		}
	}
}
