package main

import (
	"encoding/json"
	"net/http"
)

func (s *store) createOrder(w http.ResponseWriter, r *http.Request) {
	var wanted order
	if err := json.NewDecoder(r.Body).Decode(&wanted); err != nil {
		refuse(w, http.StatusBadRequest, "malformed", "the body is not an order")
		return
	}
	added, err := s.add(wanted.RoastName, wanted.Quantity)
	if err != nil {
		refuse(w, http.StatusBadRequest, "invalid", err.Error())
		return
	}
	answer(w, http.StatusCreated, added)
}

func (s *store) listOrders(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, s.all())
}

func (s *store) getOrder(w http.ResponseWriter, r *http.Request) {
	found, exists := s.find(r.PathValue("id"))
	if !exists {
		refuse(w, http.StatusNotFound, "not_found", "there is no such order")
		return
	}
	answer(w, http.StatusOK, found)
}

func (s *store) deleteOrder(w http.ResponseWriter, r *http.Request) {
	if !s.remove(r.PathValue("id")) {
		refuse(w, http.StatusNotFound, "not_found", "there is no such order")
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	answer(w, status, map[string]string{"code": code, "error": message})
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A caller who has left cannot be told.
}
