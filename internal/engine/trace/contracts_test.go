package trace_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/spec/openapi"
	"github.com/specreferee/referee/internal/spec/pins"
)

func TestContractsWithoutAnnotations(t *testing.T) {
	cited, plain := swap(posts, "x-fr-id: FR-001", "description: Makes one (FR-001)."), swap(gets, "x-fr-id: FR-010", "summary: List")
	tree := project(t, contractPath, contractHead+cited+plain)
	expect(t, run(t, tree, evidence()...), "+++++ +++++")
	tree.Write(specPath, specHead+creates+"- **FR-010**: Users MUST be able to list sold goods with each order\n")
	report := run(t, tree, evidence()...)
	expect(t, report, "+++++ ???++", "link-suggested FR-010")
	_, pin, _ := strings.Cut(findings(report)[0].GetRemedy(), "\n")
	expect(t, run(t, tree.Write("specs/001-orders/"+pins.FileName, "requirements:\n"+pin), evidence()...), "+++++ +++++", "claim-only FR-010")
	expect(t, run(t, tree.Write(contractPath, contractHead+cited), evidence()...),
		"+++++ x??++", "operation-missing FR-010", "route-unasked GET /orders")
}

func TestOnlyASureInferenceFails(t *testing.T) {
	contract := contractHead + swap(posts, "x-fr-id: FR-001", "summary: Make") + swap(gets, "x-fr-id: FR-010", "summary: List")
	for text, matrix := range map[string]string{
		"Users MUST be able to delete an order":                              "x????",
		"System MUST provide `GET /invoices`":                                "x????",
		"System MUST provide `GET /api/orders`":                              "+++??",
		"System MUST provide a bulk export API (e.g., `GET /orders/export`)": "?????",
		"System MUST allow users to add multiple skill entries":              "?????",
	} {
		var found []string
		report := run(t, project(t, specPath, specHead+"- **FR-005**: "+text+"\n", contractPath, contract))
		report.Checks = report.GetChecks()[:1]
		if matrix[0] == 'x' {
			found = []string{"operation-missing FR-005"}
		} else if strings.Contains(text, "e.g.") {
			report.Checks = nil // It may be offered a pin.
		}
		t.Run(text, func(t *testing.T) { expect(t, report, matrix, found...) })
	}
}

func TestAGuessIsNeitherDemandedNorExcused(t *testing.T) {
	guess := "    delete: {x-fr-id: FR-010, x-method-inference: medium, x-confidence: low, responses: {'204': {description: Gone}}}\n"
	expect(t, run(t, project(t, contractPath, contractHead+posts+gets+guess), evidence()...), "+++++ +??++")

	wordy := specHead + creates + lists + "- **FR-011**: System MUST support deleting shortcuts\n"
	for _, id := range []string{"2", "3", "4", "5", "6", "7", "8", "9"} {
		wordy += swap(isRule, "2", id)
	}
	report := run(t, project(t, specPath, wordy), evidence()...)
	if row := report.GetTrace().GetRows()[2]; row.GetOperation().GetState() != pb.LinkState_LINK_STATE_NOT_CHECKED || findings(report) != nil {
		t.Errorf("%v has the findings %v", row, findings(report))
	}
}

func TestARequirementThatGenerationLeftOpenIsNoRule(t *testing.T) {
	contract := contractHead + posts + "x-domain-rules:\n  - {fr_id: FR-010, description: Lists, unread: true}\n"
	operation := func(files ...string) pb.LinkState {
		return run(t, project(t, files...)).GetTrace().GetRows()[1].GetOperation().GetState()
	}
	if got := operation(contractPath, contract); got != pb.LinkState_LINK_STATE_NOT_CHECKED {
		t.Errorf("an open requirement is %v", got)
	}
	got := operation(contractPath, contract, "specs/001-orders/referee.pins.yaml", "requirements:\n  FR-010: rule\n")
	if got != pb.LinkState_LINK_STATE_NOT_NEEDED {
		t.Errorf("once it is pinned as a rule, it is %v", got)
	}
}

func TestASpecEditedAfterItsContractWasGenerated(t *testing.T) {
	record := openapi.RecordStart + `{"requirements": {"FR-001": "000000000000"}} -->`
	report := run(t, project(t, "specs/001-orders/contracts/contracts-summary.md", record), evidence()...)
	expect(t, report, "x++++ x++++", "contract-stale FR-001", "contract-stale FR-010")
}

func TestEnums(t *testing.T) {
	traced := func(values string) testenv.Tree {
		return project(t, specPath, specHead+creates+lists, contractPath,
			contractHead+posts+gets+
				"components:\n  schemas:\n    Order:\n      allOf:\n        - properties:\n            status: {enum: ["+values+"]}\n")
	}
	expect(t, run(t, traced("PENDING, PAID, SHIPPED"), evidence()...), "+++++ +++++")
	expect(t, run(t, traced("0, 1, 2"), evidence()...), "?++++ +++++")
	table := "# Data model\n\n| Value | Meaning |\n|---|---|\n| `pending` | a |\n| `paid` | b |\n| `shipped` | c |\n| `lost` | d |\n"
	expect(t, run(t, traced("pending, paid, shipped, lost").Write("specs/001-orders/data-model.md", table), evidence()...), "+++++ +++++")
	for values, member := range map[string]string{"pending, paid": "shipped", "pending, paid, shipped, lost": "lost"} {
		report := run(t, traced(values), evidence()...)
		expect(t, report, "x++++ +++++", "enum-differs FR-001")
		for _, finding := range findings(report) {
			if finding.GetSubjects()[1] != member || finding.GetLocation().GetPath() != contractPath ||
				finding.GetRelatedLocations()[0].GetPath() != specPath {
				t.Errorf("want %s with both places, got %v", member, finding)
			}
		}
	}
}

func TestAUseCaseAsTheSource(t *testing.T) {
	const useCase = `---
id: UC-ORD-001
title: Place an Order
work_type: USE_CASE
version: 1.0.0
primary_actor: Buyer
basic_flow:
- {step: 1, actor: Buyer, action: submits an order, type: actor_action}
- {step: 2, actor: System, action: checks the stock, type: validation}
interactions:
- {id: INT-01, source_step: 1, source_flow: basic_flow, actor_role: consumer, system_role: receiver,
   request_description: submits an order, response_description: confirms it}
- {id: INT-02, source_step: 2, source_flow: basic_flow, actor_role: provider, system_role: sender,
   request_description: checks the stock, response_description: gives the count}
---
# Place an Order
`
	head := swap(contractHead, "title:", "x-source-use-case: UC-ORD-001, title:")
	tree := testenv.NewTree(t, "UC-ORD-001.md", useCase, "UC-ORD-001.openapi.yaml",
		head+swap(posts, "x-fr-id: FR-001", "x-source-interaction: INT-01"),
		"main.go", swap(server, "GET /orders", "GET /health"), "main_test.go", swap(goTests, "FR-010", "INT-01"))
	expect(t, run(t, tree, evidence()[0], behaviorReport(passed, "INT-01")), "+++++ ---?-")
	tree.Write("UC-ORD-001.openapi.yaml", head+swap(posts, "x-fr-id: FR-001", "x-source-interaction: INT-09"))
	expect(t, run(t, tree), "x???? ---?-", "operation-missing INT-01", "contract-stale INT-09", "route-unasked POST /orders")
}

func TestAContractSharedBySpecsWithTheSameIDs(t *testing.T) {
	tree := testenv.NewTree(t, "specs/a-orders/spec.md", specHead+creates,
		"specs/b-returns/spec.md", specHead+creates, "openapi.yaml", contractHead+posts)
	expect(t, run(t, tree), "????? ?????")
	tree.Write("openapi.yaml", contractHead+swap(posts, "x-fr-id", "summary: Of a-orders, x-fr-id"))
	expect(t, run(t, tree), "+xx?? x????", "operation-missing FR-001", "route-missing FR-001")
}
