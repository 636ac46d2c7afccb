package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/engine/assist/assisttest"
	"github.com/specreferee/referee/internal/service"
)

func TestOnlyTheOperatorsModelAssists(t *testing.T) {
	endpoint := assisttest.Start(t, assisttest.Says(`{"proposals": [{"requirement": "FR-005", "kind": "endpoint",
		"operations": [{"method": "GET", "path": "/totals", "operation_id": "listTotals"}]}]}`))
	with, without := serveWith(t, service.Policy{Model: endpoint.Settings}), serve(t)
	for _, route := range []string{"/v1/contracts:generate", "/v1/contracts:generateStream"} {
		request, before := exampleRequest(t), len(endpoint.Calls())
		if status, _ := with.post(t, route, request); status != http.StatusOK || len(endpoint.Calls()) > before {
			t.Errorf("%s, unasked: status %d, %d calls", route, status, len(endpoint.Calls())-before)
		}
		request.Assist = true
		if status, body := with.post(t, route, request); status != http.StatusOK || !strings.Contains(string(body), "- GET /totals listTotals") {
			t.Errorf("%s: %d %s", route, status, body)
		}
		if status, body := without.post(t, route, request); status != http.StatusBadRequest || !strings.Contains(string(body), "needs a model") {
			t.Errorf("%s, with no model: %d %s", route, status, body)
		}
	}
}
