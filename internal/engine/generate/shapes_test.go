package generate_test

import (
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/base/yamltree"
)

// keysAt gives the keys of a mapping, the items of a list or the text of a scalar.
func keysAt(root *yamltree.Node, place string) string {
	node := root.Get(strings.Fields(place)...)
	if !node.IsMap() && !node.IsList() {
		return node.Text()
	}
	var texts []string
	for _, item := range node.Items() {
		texts = append(texts, item.Text()+item.Get("name").Text())
	}
	for key := range node.Pairs() {
		texts = append(texts, key.Text())
	}
	return strings.Join(texts, " ")
}

func expect(t *testing.T, req *pb.GenerateContractsRequest, wanted map[string]string) {
	t.Helper()
	report := run(t, req)
	mustPass(t, req.GetSource(), report)
	root := tree(t, report, "openapi.yaml")
	for place, want := range wanted {
		if got := keysAt(root, strings.Replace(place, "#", "components schemas ", 1)); got != want {
			t.Errorf("%s is %q, want %q", place, got, want)
		}
	}
}

func TestCreateUpdateAndReadShapes(t *testing.T) {
	expect(t, request(featureSpec(
		"- **Customer**: Has a name (required), a password hash, an api key, orders and timestamps.\n"+
			"- **Order**: Has an id (UUID), a customer, an assignee, a status (open, paid) and one or more line items.\n"+
			"- **Line Item**: Has an order and a quantity (required).",
		"Expose `POST /customers`, `PATCH /customers/{id}`, `POST /orders`, `GET /orders/{id}` and `PUT /orders/{id}/status`",
		"`POST /orders/{id}/reject` lets a clerk reject an order with a reason", "Expose `POST /orders/{id}/assign` and `POST /search`",
	)), map[string]string{
		"#Customer properties": "id name orders createdAt updatedAt", "#CustomerCreate properties": "name password apiKey",
		"#CustomerCreate required": "name", "#CustomerUpdate required": "", "#CustomerCreate properties password writeOnly": "true",
		"#Order properties": "id customerId assignee status lineItems", "#OrderCreate properties": "customerId assignee lineItems",
		"#LineItem properties": "orderId quantity", "#LineItemCreate properties": "quantity", "#LineItem properties orderId format": "uuid",
		"#RejectOrderRequest properties": "reason", "#AssignOrderRequest properties": "assigneeId",
		"#UpdateOrderStatusRequest properties status enum": "open paid",
	})
}

func TestCustomaryBodiesAndOpenOperations(t *testing.T) {
	expect(t, request(featureSpec("- **User**: Has a username, a display name, a role (admin, member) and a password.",
		"Expose `POST /auth/login`, `POST /auth/register`, `POST /auth/refresh`, `POST /auth/forgot-password` and `GET /health`",
		"Expose `POST /auth/reset-password` and `PUT /me/password`", "Admins can call `GET /users`",
	)), map[string]string{
		"#LoginRequest required": "username password", "#RegisterRequest properties": "username password displayName",
		"#AuthTokens properties": "accessToken expiresIn refreshToken", "#HealthStatus properties": "status",
		"#ResetPasswordRequest required": "token newPassword", "#ChangePasswordRequest required": "currentPassword newPassword",
		"paths /auth/login post responses": "200 400 401", "paths /auth/register post responses": "201 400 409",
		"paths /health get responses": "200", "paths /auth/forgot-password post responses": "204 400",
		"paths /users get responses": "200 401 403", "paths /me/password put responses": "204 400 401",
	})
}

func TestStatedSchemes(t *testing.T) {
	for rule, want := range map[string]string{
		"All requests MUST use HTTP Basic authentication": "basicAuth", "Requests MUST be authenticated by a session cookie": "cookieAuth",
		"Requests MUST carry a valid API key": "apiKeyAuth", "Totals MUST be exact": "",
	} {
		expect(t, request(featureSpec(orderEntity, "Expose `GET /orders`", rule)), map[string]string{"components securitySchemes": want})
	}
}

func TestFailuresReachTheOperationsTheyConcern(t *testing.T) {
	expect(t, request(featureSpec(orderEntity+"\n- **Tag**: Has a name.\n\n### Edge Cases\n\n"+
		"- What happens when a user cancels an order that is already paid? The request is rejected.\n"+
		"- What happens when a user deletes a tag that is in use? It is removed from its orders.\n"+
		"- Creating too many orders returns 429.",
		"Expose `POST /orders`, `POST /orders/{id}/cancel`, `POST /tags` and `DELETE /tags/{id}`", "Tag names MUST be unique",
	)), map[string]string{
		"paths /orders post responses": "201 400 429", "paths /orders/{id}/cancel post responses": "200 404 409",
		"paths /tags post responses": "201 400 409", "paths /tags/{id} delete responses": "204 404",
	})
}

func TestListParameters(t *testing.T) {
	expect(t, request(featureSpec(orderEntity+"\n- **Shop**: Has a name.",
		"`GET /orders` MUST filter by shop and date range, sort by total or quantity, "+
			"and use offset pagination", "`GET /shops` MUST support search and paging",
	)), map[string]string{
		"paths /orders get parameters": "shopId dateFrom dateTo sort offset limit", "paths /shops get parameters": "q page pageSize",
	})
}

func TestPinsSettleIDsAndFields(t *testing.T) {
	req := request(featureSpec(orderEntity, "Expose `POST /orders`", "Totals MUST be exact", "Totals MUST be rounded"))
	req.Pins = workspace.TextDocument("referee.pins.yaml", `requirements:
  FR-002:
    operations: ["POST /imports createOrder", "HEAD /orders/{id} peek", "OPTIONS /orders peek", "GET /files/{name}.{ext}", "GET /"]
  FR-003:
    operations: ["POST /v1/orders/{id}:cancel", "PUT /{a}/{b}", "DELETE /orders", "PATCH /orders/{id}/approve"]
entities:
  Order: {quantity: number, status: [new, old], due_on: {type: date, required: true}}
`)
	expect(t, req, map[string]string{
		"paths /imports post operationId": "createOrder", "paths /orders post operationId": "createOrder2",
		"paths /orders options operationId": "peek2", "paths /files/{name}.{ext} get parameters": "name ext",
		"#Order properties quantity type": "number", "#Order properties status enum": "new old", "#OrderCreate required": "due_on",
	})
}
