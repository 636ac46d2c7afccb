package main

import (
	"encoding/json"
	"net/http"
	"sync"
)

type server struct {
	fault, variant string

	lock     sync.Mutex
	accounts []*account
	sessions map[string]*account
	items    []*item
	orders   []*order
}

// A call is a request with the account that made it.
type call struct {
	*http.Request
	account *account
}

type reply struct {
	status int
	body   any
}

type problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

type handler func(*call) reply

func newServer(fault, variant, managerToken string) *server {
	s := &server{fault: fault, variant: variant, sessions: map[string]*account{}, items: seededItems()}
	s.accounts = []*account{{ID: 1, Username: "warehouse", Role: manager}, {ID: 2, Username: "northside-joinery", Role: customer}}
	if managerToken != "" {
		s.sessions[managerToken] = s.accounts[0]
	}
	bolts := s.items[0]
	s.orders = []*order{{
		ID: firstOrderID, CustomerID: 2, Status: pending, Total: 40 * bolts.UnitPrice,
		Lines:    []line{{SKU: bolts.SKU, Quantity: 40, UnitPrice: bolts.UnitPrice, item: bolts}},
		delivery: delivery{ShipTo: address{"4 Sawmill Lane", "Leeds", "LS1 4AB"}},
	}}
	bolts.move(0, 40)
	return s
}

func (s *server) handler() http.Handler {
	routes := map[string]handler{
		"POST /accounts":                s.register,
		"GET /accounts/me":              s.loggedIn(readAccount),
		"POST /sessions":                s.login,
		"DELETE /sessions/current":      s.loggedIn(s.logout),
		"GET /items":                    s.loggedIn(s.listItems),
		"POST /items":                   s.managerOnly(s.createItem),
		"GET /items/{sku}":              s.loggedIn(s.onItem(readItem)),
		"PATCH /items/{sku}":            s.managerOnly(s.onItem(s.updateItem)),
		"DELETE /items/{sku}":           s.managerOnly(s.onItem(s.deleteItem)),
		"GET /items/{sku}/adjustments":  s.managerOnly(s.onItem(listAdjustments)),
		"POST /items/{sku}/adjustments": s.managerOnly(s.onItem(s.adjust)),
		"GET /orders":                   s.loggedIn(s.listOrders),
		"POST /orders":                  s.loggedIn(s.placeOrder),
		"GET /orders/{id}":              s.loggedIn(s.onOrder(readOrder)),
		"PATCH /orders/{id}":            s.loggedIn(s.onOrder(s.updateOrder)),
		"POST /orders/{id}/pick":        s.managerOnly(s.onOrder(s.pick)),
		"POST /orders/{id}/ship":        s.managerOnly(s.onOrder(s.ship)),
		"POST /orders/{id}/cancel":      s.loggedIn(s.onOrder(s.cancel)),
	}
	switch s.fault {
	case "guard-missing":
		routes["GET /items/{sku}/adjustments"] = s.onItem(listAdjustments)
	case "customer-adjusts-stock":
		routes["POST /items/{sku}/adjustments"] = s.loggedIn(s.onItem(s.adjust))
	case "customer-picks":
		routes["POST /orders/{id}/pick"] = s.loggedIn(s.onOrder(s.pick))
	}
	mux := http.NewServeMux()
	for pattern, handle := range routes {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.lock.Lock()
			defer s.lock.Unlock()
			s.send(w, handle(&call{Request: r}))
		})
	}
	return http.StripPrefix("/api/v1", mux)
}

func (s *server) send(w http.ResponseWriter, r reply) {
	if r.body == nil {
		w.WriteHeader(r.status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if _, refused := r.body.(problem); refused {
		w.Header().Set("Content-Type", "application/problem+json")
	} else if s.variant == "envelope" {
		r.body = map[string]any{"data": r.body}
	}
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r.body)
}

func refuse(status int, detail string) reply {
	return reply{status, problem{http.StatusText(status), status, detail}}
}

func invalid(err error) reply { return refuse(http.StatusBadRequest, err.Error()) }

// reject refuses a well-formed request that breaks a business rule.
func (s *server) reject(detail string) reply {
	if s.variant == "unprocessable" {
		return refuse(http.StatusUnprocessableEntity, detail)
	}
	return refuse(http.StatusConflict, detail)
}
