package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func send(h http.Handler, method, body string) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	h.ServeHTTP(answer, httptest.NewRequest(method, "/notes", strings.NewReader(body)))
	return answer
}

// Covers FR-001, FR-002 and FR-004.
func TestANewNoteIsListed(t *testing.T) {
	h := newHandler()
	if status := send(h, "POST", `{"title": "Milk", "text": "Two pints"}`).Code; status != http.StatusCreated {
		t.Fatalf("got %d", status)
	}
	if listed := send(h, "GET", "").Body.String(); !strings.Contains(listed, `{"title":"Milk","text":"Two pints"}`) {
		t.Fatalf("got %s", listed)
	}
}

func TestANoteNeedsATitle(t *testing.T) {
	if status := send(newHandler(), "POST", `{"text": "Two pints"}`).Code; status != http.StatusBadRequest {
		t.Fatalf("got %d", status)
	}
}
