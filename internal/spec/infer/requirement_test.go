package infer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
)

func readAll(texts ...string) []infer.Reading {
	src := &pb.Source{Entities: []*pb.Entity{{Name: "Order"}, {Name: "Line Item"}, {Name: "Tag"}, {Name: "Customer"}}}
	for _, text := range texts {
		src.Requirements = append(src.Requirements, &pb.Requirement{Text: text})
	}
	return infer.ReadRequirements(src)
}

func routesOf(reading infer.Reading) string {
	var routes []string
	for _, route := range reading.Routes {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return strings.Join(routes, ", ")
}

func TestEndpointRequirements(t *testing.T) {
	for text, want := range map[string]string{
		"System MUST allow admins to create, edit and delete tags":     "POST /tags, PATCH /tags/{id}, DELETE /tags/{id}",
		"Customers MUST be able to place an order and later cancel it": "POST /orders, DELETE /orders/{id}",
		"Users can add items to an order":                              "POST /orders/{orderId}/line-items",
		"Users can delete orders and tags":                             "DELETE /orders/{id}, DELETE /tags/{id}",
		"System MUST support creation and removal of tags":             "POST /tags, DELETE /tags/{id}",
		"System MUST support order cancellation":                       "DELETE /orders/{id}",
		"Admins MUST be able to manage tags": "GET /tags, " +
			"POST /tags, GET /tags/{id}, PATCH /tags/{id}, DELETE /tags/{id}",
		"Managers can approve an order":                                       "POST /orders/{id}/approve",
		"System MUST allow users to update the status of an order":            "PATCH /orders/{id}",
		"System MUST allow retrieving an order's status":                      "GET /orders/{id}",
		"Users can view their order history":                                  "GET /orders",
		"Users can mark an order as completed":                                "POST /orders/{id}/complete",
		"Users can create orders and mark them as done":                       "POST /orders, POST /orders/{id}/complete",
		"Users can create orders, mark them done and delete them":             "POST /orders, POST /orders/{id}/complete, DELETE /orders/{id}",
		"Users can upload files and download them":                            "POST /files, GET /files/{id}/download",
		"The API MUST accept orders":                                          "POST /orders",
		"Users can restore a tag from an order":                               "POST /tags/{id}/restore",
		"Users can view and update their preferences":                         "GET /preferences, PATCH /preferences",
		"System MUST expose an endpoint that accepts orders":                  "POST /orders",
		"The client POSTs to the `/orders` endpoint":                          "POST /orders",
		"Users can create, delete and triage tags":                            "POST /tags, DELETE /tags/{id}",
		"Admins can register a visitor as a customer":                         "POST /customers",
		"Visitors can create an account with a password":                      "POST /auth/register",
		"Users can view and update their profile":                             "GET /profile, PATCH /profile",
		"Users MUST be able to register, log in and log out":                  "POST /auth/register, POST /auth/login, POST /auth/logout",
		"The system allows customers to export orders":                        "GET /orders/export",
		"Allow users to search orders":                                        "GET /orders",
		"System MUST provide an endpoint that allows users to delete a tag":   "DELETE /tags/{id}",
		"When a customer submits a cart, the system SHALL create an order":    "POST /orders",
		"System MUST provide a health check endpoint":                         "GET /health",
		"System MUST support `GET/POST /v1/keys/:id/uses`.":                   "GET /v1/keys/{id}/uses, POST /v1/keys/{id}/uses",
		"A POST request to /orders/<int:id>/pay. MUST charge the card":        "POST /orders/{id}/pay",
		"El sistema debe ofrecer DELETE /pedidos/{id}/lineas/{id}":            "DELETE /pedidos/{id}/lineas/{id2}",
		"System MUST expose a `/metrics` endpoint":                            "GET /metrics",
		"System MUST expose endpoints to create and delete tags at `/v2/tag`": "POST /v2/tag, DELETE /v2/tag/{id}",
	} {
		if got := routesOf(readAll(text)[0]); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestRequirementsWithNoRoute(t *testing.T) {
	for text, reason := range map[string]string{
		"System MUST NOT allow users to delete orders":              "forbids",
		"Customers cannot delete orders":                            "forbids",
		"System MUST automatically delete old orders":               "background",
		"The UI MUST list orders":                                   "user interface",
		"System MUST call the tax provider with POST /v1/quotes":    "not one that this system offers",
		"System MUST NOT expose GET /debug":                         "not one that this system offers",
		"系统必须允许用户创建订单":                                              "not in English",
		"El sistema debe permitir crear los pedidos":                "not in English",
		"Only admins can delete orders":                             "domain rule",
		"System MUST return 404 when an order does not exist":       "domain rule",
		"System MUST update the order when a payment arrives":       "domain rule",
		"System MUST return clear error messages":                   "domain rule",
		"System MUST read the key from `/etc/shop/key` on each use": "domain rule",
		"": "domain rule",
	} {
		if got := readAll(text)[0]; len(got.Routes) > 0 || !strings.Contains(got.Reason, reason) {
			t.Errorf("%q gives %q for the reason %q", text, routesOf(got), got.Reason)
		}
	}
}

func TestSpelledRoutesWin(t *testing.T) {
	readings := readAll("Users can update an order", "Expose PUT /api/orders/{orderId}?force=true", "Expose GET /api/orders/{id}")
	if got := fmt.Sprintf("%s; %s; %v", routesOf(readings[0]), routesOf(readings[2]),
		readings[1].Routes[0].Query); got != "PUT /api/orders/{orderId}; GET /api/orders/{orderId}; [force]" {
		t.Error(got)
	}
}

func TestStatedStatuses(t *testing.T) {
	for text, want := range map[string]string{
		"It MUST return 404 if the order does not exist and 409 if it is paid":    "[404 409]",
		"It MUST answer with a 400 Bad Request, 401 or 403":                       "[400 401 403]",
		"If the tag is unknown, it MUST respond with HTTP 422":                    "[422]",
		"It MUST reject a duplicate (409)":                                        "[409]",
		"It MUST answer within 500 ms and return 400 items, up to 429 at a time":  "[]",
		"It MUST NOT return 500, 502 or 503":                                      "[]",
		"It MUST return 404 rather than 403":                                      "[404]",
		"It MUST return 502 when the tax service returns 500 or 503":              "[502]",
		"It MUST retry on a 429 response, and pass on a 404 error from the store": "[]",
		"It MUST cap the page size (500), with a limit of 400":                    "[]",
	} {
		if got := fmt.Sprint(readAll(text)[0].ErrorStatuses); got != want {
			t.Errorf("%q states %s, want %s", text, got, want)
		}
	}
	if got := readAll("It MUST return 202 Accepted", "It MUST return 202 rows"); !slices.Equal(got[0].SuccessStatuses, []int{202}) ||
		got[1].SuccessStatuses != nil {
		t.Error("202 is misread")
	}
}

func TestContradictions(t *testing.T) {
	for _, c := range []struct{ text, method, path, expected string }{
		{"Users can delete an order", "GET", "/orders/{id}", "DELETE"},
		{"Users can view an order", "DELETE", "/orders/{id}", "GET"},
		{"Users can create and edit tags", "GET", "/tags", "POST or PATCH"},
		{"Expose GET /orders", "POST", "/orders", "GET"},
		{"Users can delete an order", "POST", "/orders/{id}/delete", ""},
		{"Users can search orders", "POST", "/order-searches", ""},
		{"Users can add a tag to an order", "PATCH", "/orders/{id}", ""},
		{"Users can delete an order after viewing it", "GET", "/orders/{id}", ""},
		{"Orders MUST be deleted after a year", "GET", "/orders", ""},
	} {
		if got, contradicts := readAll(c.text)[0].Contradicts(c.method, c.path); got != c.expected || contradicts != (got != "") {
			t.Errorf("%s %s for %q: expected %q, want %q", c.method, c.path, c.text, got, c.expected)
		}
	}
}

func TestNeedsBody(t *testing.T) {
	reading := readAll("Users can create an order")[0]
	for route, want := range map[string]bool{
		"POST /orders": true, "POST /order": true, "PUT /orders/{id}": true, "PATCH /users/{id}/profile": true, "POST /access-keys": true,
		"POST /orders/{id}/cancel": false, "POST /logout": false, "PUT /users/{id}/activate": false, "GET /orders": false,
	} {
		if method, path, _ := strings.Cut(route, " "); reading.NeedsBody(method, path) != want {
			t.Errorf("%s: want %v", route, want)
		}
	}
}
