package generate_test

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

func TestAnUnlikelyOperationIsAQuestionWithAPin(t *testing.T) {
	source := featureSpec("- **Recipe**: has a title.", slices.Concat([]string{
		"Users can create recipes", "System MUST support deleting shortcuts",
	}, slices.Repeat([]string{"The clock MUST be in UTC"}, 8))...)
	report := run(t, request(source))
	summary := file(report, "contracts-summary.md").GetText()
	if got := routes(report); strings.Contains(got, "shortcuts") || !strings.Contains(summary, "| FR-002 | DELETE /shortcuts/{id} | 0.0") {
		t.Errorf("the contract has %s, and the summary is\n%s", got, summary)
	}
	rule := tree(t, report, "openapi.yaml").Get("x-domain-rules")
	for _, entry := range rule.Items() {
		if isUnread, _ := entry.Get("unread").Bool(); isUnread != (entry.Get("fr_id").Text() == "FR-002") {
			t.Errorf("%s is unread: %v", entry.Get("fr_id").Text(), isUnread)
		}
	}
	if report.GetVerdict() != pb.Verdict_VERDICT_CONDITIONAL_PASS {
		t.Errorf("the verdict is %v", report.GetVerdict())
	}
	if got := routes(run(t, withPins(source, pinsToPaste(t, report)))); !strings.Contains(got, "DELETE /shortcuts/{id}") {
		t.Errorf("the pins give %s", got)
	}
}

func TestAStatusGoesWhereItCanArise(t *testing.T) {
	const entity, manages = "- **Order**: has a number and a status.", "Users can create, edit and delete orders"
	for rule, want := range map[string][3]string{
		"System MUST return 409 when an order is already paid":             {"201 400", "200 400 404 409", "204 404 409"},
		"System MUST return 409 for a duplicate order number":              {"201 400 409", "200 400 404 409", "204 404"},
		"System MUST return 412 on PUT/PATCH requests with a stale ETag":   {"201 400", "200 400 404 412", "204 404"},
		"All requests MUST carry a bearer token and the right permissions": {"201 400 401 403", "200 400 401 403 404", "204 401 403 404"},
	} {
		expect(t, request(featureSpec(entity, manages, rule)), map[string]string{
			"paths /orders post responses": want[0], "paths /orders/{id} patch responses": want[1], "paths /orders/{id} delete responses": want[2],
		})
	}
	expect(t, request(featureSpec(entity, "Users can create orders", "System MUST return 409 when an order is already paid",
		"The API MUST expose POST /chat")),
		map[string]string{"paths /orders post responses": "201 400 409", "paths /chat post responses": "200 400"})
}

func TestASavedReportOrDraftDoesNotTurnGuessesIntoAdoptedRoutes(t *testing.T) {
	const table = "| POST /kilns | FR-001 |\n| GET /kilns | FR-002 |\n| GET /ovens | FR-002 |\n"
	want := file(run(t, with(kilnSpec())), "openapi.yaml").GetText()
	for _, saved := range []string{
		"# Validation Report: openapi\n\n**Verdict:** PASS\n" + table, check.Seal("report", table), check.Seal("draft", table),
	} {
		if got := file(run(t, with(kilnSpec(), "contracts/saved.md", saved)), "openapi.yaml").GetText(); got != want {
			t.Errorf("%q changes the contract to:\n%s", saved, got)
		}
	}
}
