package generate_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/generate"
)

const orderEntity = "- **Order**: A purchase with an id, a quantity, a total and a status (pending, paid)."

func ordersExample() string { return testenv.Root("testdata", "examples", "orders", "spec.md") }

func TestOrdersExample(t *testing.T) {
	source := load(t, ordersExample())
	report := run(t, request(source))
	mustPass(t, source, report)
	if got := routes(report); got != "POST /orders, GET /orders/{id}, GET /orders" {
		t.Errorf("operations: %s", got)
	}
	create := tree(t, report, "openapi.yaml").Get("paths", "/orders", "post")
	if create.Get("operationId").Text() != "createOrder" || create.Get("x-fr-id").Text() != "FR-001" || create.Get("responses", "409") == nil {
		t.Errorf("createOrder is wrong:\n%s", file(report, "openapi.yaml").GetText())
	}
	if !strings.Contains(file(report, "contracts-summary.md").GetText(), "\n5 FRs: 3 mapped, 2 unresolved\n") {
		t.Errorf("summary: %s", report.GetGeneration().GetSummary())
	}
	if got := strings.Count(file(report, ".feature").GetText(), "Scenario:"); got != 3 {
		t.Errorf("%d scenarios", got)
	}
	order := compileSchemas(t, report)["schema/Order.json"]
	for rest, valid := range map[string]bool{
		`"quantity": 2, "status": "paid", "total": 0`: true, `"quantity": 21`: false, `"quantity": 1.5`: false,
		`"quantity": 2, "status": "lost"`: false, `"quantity": 2, "total": -1`: false, `"total": 3`: false,
	} {
		err := order.Validate(parseJSON(t, `{"id": "1", "customerEmail": "a", "roastName": "b", `+rest+`}`))
		if valid != (err == nil) {
			t.Errorf("an order with %s: %v", rest, err)
		}
	}
}

func TestThreeEndpointsAndTwoRulesInOtherWords(t *testing.T) {
	for _, requirements := range [][]string{
		{
			"System MUST create an order from a cart", "System MUST return an order by its ID", "System MUST list all orders",
			"Order total MUST equal the sum of its lines", "System MUST NOT allow users to delete a paid order",
		},
		{
			"The API MUST expose `POST /orders`", "The API MUST expose `GET /orders/:id`", "The API SHALL accept GET /orders?status=paid",
			"An order MUST contain at least one item", "System MUST calculate tax for each order",
		},
		{
			"Users can place a new order", "System MUST let a customer retrieve the details of an order", "System MUST support listing orders",
			"System MUST reject orders with a negative total", "System MUST automatically delete unpaid orders after 30 days",
		},
		{
			"System MUST provide an API endpoint for creating orders", "The system shall enable customers to look up a single order",
			"System MUST expose an endpoint that returns a list of orders",
			"Orders MUST be kept for seven years", "System MUST respond within 500 ms",
		},
	} {
		source := featureSpec(orderEntity, requirements...)
		report := run(t, request(source))
		mustPass(t, source, report)
		got := routes(report) + "; " + report.GetGeneration().GetSummary()
		if got != "POST /orders, GET /orders/{id}, GET /orders; 5 FRs: 3 mapped, 2 unresolved" {
			t.Errorf("%q gives %s", requirements, got)
		}
	}
}

func TestRulesShapeOperations(t *testing.T) {
	source := featureSpec(orderEntity,
		"Users MUST be able to list, update and cancel orders", "Users MUST be able to sign in",
		"All requests MUST carry a bearer token", "System MUST return 409 when an order is already paid",
		"Order lists MUST support cursor pagination, sorting and filtering by status",
		"`POST /imports` MUST answer 202 Accepted, or 413 if the file is too large", "Users can edit an order",
		"System MUST reject an order whose quantity is negative", "Anonymous visitors can view reviews",
	)
	report := run(t, request(source))
	mustPass(t, source, report)
	paths := tree(t, report, "openapi.yaml").Get("paths")
	for place, present := range map[string]bool{
		"/orders get security": true, "/auth/login post security": false, "/reviews get security": false,
		"/orders/{id} patch responses 409": true, "/orders get responses 409": false, "/imports post responses 409": false,
		"/imports post responses 202": true, "/imports post responses 413": true, "/imports post requestBody": true,
		"/orders/{id} patch responses 400 x-source-requirement": true, "/reviews get x-confidence": true, "/orders get x-confidence": false,
	} {
		if (paths.Get(strings.Fields(place)...) != nil) != present {
			t.Errorf("%s: want present = %v", place, present)
		}
	}
	var parameters []string
	for _, parameter := range paths.Get("/orders", "get", "parameters").Items() {
		parameters = append(parameters, fmt.Sprint(parameter.Get("name").Text(), parameter.Get("schema", "enum").Len()))
	}
	if got := strings.Join(parameters, " "); got != "status2 sort0 cursor0 limit0" {
		t.Errorf("parameters with their enum sizes: %s", got)
	}
	if got := paths.Get("/orders/{id}", "patch", "x-fr-id").Len(); got != 2 {
		t.Errorf("the update names %d requirements", got)
	}
}

func TestEnumMembersStayStringsInYAML11(t *testing.T) {
	report := run(t, request(featureSpec("- **Vote**: Has an answer (YES, NO, on, 1.0, 2026-01-01).", "Users can create a vote")))
	if contract := file(report, "openapi.yaml").GetText(); !strings.Contains(contract, `enum: ["YES", "NO", "on", "1.0", "2026-01-01"]`) {
		t.Error(contract)
	}
}

func TestEntityNamesGiveDistinctFilesInsideTheFolder(t *testing.T) {
	source := featureSpec("- **../Order**: a\n- **ORDER**: b\n- **角色 (Role)**: c\n- **帳號**: d\n"+
		"- **Error Response**: e\n- **Cart**: Has a list of orders.", "Users can create an order")
	report := run(t, request(source))
	mustPass(t, source, report)
	schemas := compileSchemas(t, report)
	for _, name := range []string{"Order", "ORDER2", "Role", "ErrorResponse2"} {
		if schemas["schema/"+name+".json"] == nil || len(schemas) != 6 {
			t.Errorf("%d schemas, and %s is wanted", len(schemas), name)
		}
	}
}

func TestNoEndpointsGiveNoContract(t *testing.T) {
	report := run(t, request(featureSpec(orderEntity, "The CLI MUST print orders to stdout", "Users can list orders with `--all`",
		"An error MUST give exit code 2")))
	summary := file(report, "contracts-summary.md").GetText()
	if file(report, "openapi.yaml") != nil || file(report, "Order.json") == nil || !strings.Contains(summary, "no HTTP interface") {
		t.Error(summary)
	}
}

func TestARepeatedIDIsFlaggedAndUnresolved(t *testing.T) {
	source := workspace.TextDocument("spec.md", "# Tags\n\n- **FR-001**: Users can create a tag\n- **FR-001**: Users can delete a tag\n")
	report := run(t, request(source))
	mustPass(t, source, report)
	if got := findings(report); routes(report) != "POST /tags" || !slices.Contains(got, "generate.requirement-id-repeated") {
		t.Errorf("operations %s, findings %v", routes(report), got)
	}
}

func TestSecretsInProseReachNoContract(t *testing.T) {
	report := run(t, request(featureSpec(orderEntity, "Users can create an order with password=hunter2hunter2")))
	for _, document := range report.GetFiles() {
		if strings.Contains(document.GetText(), "hunter2") {
			t.Errorf("%s has the secret", document.GetPath())
		}
	}
}

func TestEvents(t *testing.T) {
	var events []*pb.Event
	stream := check.NewStream(func(event *pb.Event) error { events = append(events, event); return nil })
	unknownDraft := &pb.GenerateContractsRequest{Input: request(load(t, ordersExample())).GetInput(), SchemaDraft: 9}
	for _, refused := range []*pb.GenerateContractsRequest{{}, unknownDraft} {
		_, err := generate.Run(t.Context(), refused, stream)
		if _, ok := errors.AsType[*refusal.Error](err); !ok || len(events) > 0 {
			t.Fatalf("got %v after %d events", err, len(events))
		}
	}
	if _, err := generate.Run(t.Context(), request(featureSpec(orderEntity, "Users can create an order")), stream); err != nil {
		t.Fatal(err)
	}
	if got := events[1].GetProgress().GetMessage(); got != "spec.md: 1 requirement, 1 entity (Order)" {
		t.Errorf("first progress: %q", got)
	}
}

func TestCancellingStopsTheRun(t *testing.T) {
	for _, path := range []string{ordersExample(), borrowExample()} {
		ctx, cancel := context.WithCancel(t.Context())
		report, err := generate.Run(ctx, request(load(t, path)), check.NewStream(func(*pb.Event) error { cancel(); return nil }))
		if report != nil || !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestWroteKnowsGeneratedFiles(t *testing.T) {
	for _, path := range []string{ordersExample(), borrowExample()} {
		source := load(t, path)
		for _, document := range run(t, request(source)).GetFiles() {
			if !generate.Wrote([]byte(document.GetText())) {
				t.Errorf("%s has no marker", document.GetPath())
			}
		}
		if generate.Wrote(source.GetData()) {
			t.Errorf("%s was not generated", path)
		}
	}
}
