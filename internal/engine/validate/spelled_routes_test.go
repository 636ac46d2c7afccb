package validate_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAContractIsHeldToSpelledRoutes(t *testing.T) {
	const contract = "openapi: 3.1.0\ninfo: {title: T, version: '1'}\npaths:\n  %s: {%s: {x-fr-id: FR-001}}\n"
	for _, c := range []struct {
		spelled, method, path string
		isMissing             bool
	}{
		{"DELETE /notes/{id}", "delete", "/notes/{noteId}", false},
		{"DELETE /api/v1/notes/:id", "delete", "/shop/v2/notes/{id}/", false},
		{"GET /notes/42", "get", "/notes/{id}", false},
		{"DELETE /notes/{id}", "delete", "/bananas/{id}", true},
		{"POST /notes/{id}/publish", "delete", "/notes/{id}", true},
		{"PUT /notes/{id}", "patch", "/notes/{id}", true},
		{"GET /notes/search", "get", "/notes/{id}", true},
		{"GET /users/{id}/notes", "get", "/notes", true},
	} {
		report := fixture{
			"contract.yaml": fmt.Sprintf(contract, c.path, c.method),
			"source.md":     "# Notes\n## Requirements\n- **FR-001**: The API MUST expose `" + c.spelled + "`.\n",
		}.validate(t)
		if strings.Contains(report.String(), "The spec spells out") != c.isMissing {
			t.Errorf("%+v: got %v", c, report.GetChecks()[1])
		}
	}
}
