package infer_test

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/spec/infer"
)

func TestInteractionRoutes(t *testing.T) {
	cases := []struct{ request, response, want string }{
		{"views it", "confirms", "getBook GET /books/{id} HIGH"},
		{"borrows a book", "checks the card and creates a loan record", "createLoan POST /loans MEDIUM"},
		{"requests a list of her loans", "returns the list", "listLoans GET /loans HIGH"},
		{"searches the catalog", "returns the matching loans", "searchLoans GET /loans/search HIGH"},
		{"changes the loan", "saves the change", "updateLoan PATCH /loans/{id} MEDIUM"},
		{"changes the due date of the loan", "updates the loan", "updateLoanDueDate PATCH /loans/{id}/due-date MEDIUM"},
		{"changes the loan's due date", "updates the loan", "updateLoanDueDate PATCH /loans/{id}/due-date-2 MEDIUM"},
		{"renews the loan", "sends a notice", "renewLoan POST /loans/{id}/renew MEDIUM"},
		{"cancels the hold", "creates a refund", "cancelHold DELETE /holds/{id} HIGH"},
		{"submits a delivery address", "returns a confirmation number", "createDeliveryAddress POST /delivery-addresses HIGH"},
		{"deals with it", "creates a fine", "submitFine POST /fines LOW"},
		{"signs in", "returns a token", "login POST /auth/login MEDIUM"},
	}
	src := &pb.Source{Title: "Borrow a Book", Interactions: []*pb.Interaction{{ActorRole: pb.ActorRole_ACTOR_ROLE_PROVIDER}}}
	for _, c := range cases {
		src.Interactions = append(src.Interactions,
			&pb.Interaction{ActorRole: pb.ActorRole_ACTOR_ROLE_CONSUMER, RequestDescription: c.request, ResponseDescription: c.response})
	}
	routes := infer.InteractionRoutes(src)
	if len(routes) != len(cases) {
		t.Errorf("%d routes for %d consumers", len(routes), len(cases))
	}
	for i, c := range cases {
		route := routes[src.GetInteractions()[i+1]]
		if got := fmt.Sprint(route.Name.Camel(), " ", route.Method, " ", route.Path, " ",
			strings.TrimPrefix(route.Confidence.String(), "CONFIDENCE_")); got != c.want {
			t.Errorf("%q gives %s, want %s", c.request, got, c.want)
		}
	}
}

func TestFailureStatus(t *testing.T) {
	for condition, want := range map[string]int{
		"The time slot is not valid": 400, "The member is not signed in": 401, "Access is denied": 403, "The loan does not exist": 404,
		"No room is found": 404, "The room is already reserved": 409, "The copy is unavailable": 409, "No copies are available": 409,
		"The payment service is unavailable": 503, "The database write fails": 500, "The moon is blue": 422,
	} {
		if got, confidence := infer.FailureStatus(condition); got != want || (confidence == infer.Low) != (want == 422) {
			t.Errorf("%q gives %d with %s, want %d", condition, got, confidence, want)
		}
	}
}

func TestSchemaName(t *testing.T) {
	for entity, want := range map[string]string{
		"line item": "LineItem", "../Order": "Order", "角色 (Role)": "Role",
		"Model（モデル）": "Model", "API Key (internal)": "APIKey", "Déclaration": "Declaration",
	} {
		if got := infer.SchemaName(entity); got != want {
			t.Errorf("%q gives %q, want %q", entity, got, want)
		}
	}
	if a, b := infer.SchemaName("角色"), infer.SchemaName("帳號"); a == b || !strings.HasPrefix(a, "Entity") {
		t.Errorf("names with no Latin letter give %q and %q", a, b)
	}
}
