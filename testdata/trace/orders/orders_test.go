package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func call(s *store, method, path, body string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	routes(s).ServeHTTP(response, httptest.NewRequest(method, path, strings.NewReader(body)))
	return response
}

func stocked() *store {
	return &store{orders: []order{{ID: "one", RoastName: "Kenya", Quantity: 2, Status: "paid"}}}
}

// FR-001
func TestAnOrderIsCreated(t *testing.T) {
	s := &store{}
	got := call(s, "POST", "/orders", `{"roastName": "Java", "quantity": 3}`)
	if got.Code != http.StatusCreated || len(s.orders) != 1 || s.orders[0].RoastName != "Java" {
		t.Fatalf("got %d and %v", got.Code, s.orders)
	}
}

// FR-002
func TestAnOrderIsShown(t *testing.T) {
	if got := call(stocked(), "GET", "/orders/one", ""); !strings.Contains(got.Body.String(), "Kenya") {
		t.Errorf("got %s", got.Body)
	}
	if got := call(stocked(), "GET", "/orders/two", ""); got.Code != http.StatusNotFound {
		t.Errorf("an unknown id got %d", got.Code)
	}
}

// FR-003
func TestOrdersAreListed(t *testing.T) {
	if got := call(stocked(), "GET", "/orders", ""); !strings.Contains(got.Body.String(), "Kenya") {
		t.Fatalf("got %s", got.Body)
	}
}

// FR-004
func TestAnOrderIsDeleted(t *testing.T) {
	s := stocked()
	if got := call(s, "DELETE", "/orders/one", ""); got.Code != http.StatusNoContent || len(s.orders) > 0 {
		t.Fatalf("got %d and %v", got.Code, s.orders)
	}
}

// FR-005
func TestTheQuantityIsBounded(t *testing.T) {
	for quantity, isAllowed := range map[int]bool{0: false, 1: true, 20: true, 21: false} {
		if _, err := new(store).add("Java", quantity); (err == nil) != isAllowed {
			t.Errorf("%d bags got %v", quantity, err)
		}
	}
}
