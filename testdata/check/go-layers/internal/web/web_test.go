package web

import (
	"net/http/httptest"
	"strings"
	"testing"

	"example.com/tickets/internal/desk"
)

func TestRoutes(t *testing.T) {
	tests := []struct {
		name, method, path, body, key string
		status                        int
		holds                         string
	}{
		{"opens", "POST", "/tickets", `{"subject":"Mouse"}`, "", 201, "Mouse"},
		{"bad input", "POST", "/tickets", `{}`, "", 422, ""},
		{"lists", "GET", "/tickets", "", "", 200, "Printer"},
		{"assigns", "POST", "/tickets/1/assign?to=ada", "", "sesame", 200, `"assignee":"ada"`},
		{"too late", "POST", "/tickets/2/assign?to=ada", "", "sesame", 409, ""},
		{"closes", "POST", "/tickets/1/close", "", "sesame", 200, `"closed":true`},
		{"nothing there", "POST", "/tickets/9/close", "", "sesame", 404, ""},
		{"stranger", "POST", "/tickets/1/close", "", "guess", 401, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			repo := desk.Memory{1: {ID: 1, Subject: "Printer"}, 2: {ID: 2, Closed: true}}
			request, got := httptest.NewRequest(tt.method, tt.path, strings.NewReader(tt.body)), httptest.NewRecorder()
			request.Header.Set("X-Key", tt.key)
			Routes(desk.New(repo), "sesame").ServeHTTP(got, request)
			if got.Code != tt.status || !strings.Contains(got.Body.String(), tt.holds) {
				t.Errorf("got %d %s", got.Code, got.Body)
			}
		})
	}
}
