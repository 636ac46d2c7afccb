package server_test

import (
	"net/http"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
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

func TestACallerAnswersTheOpenQuestionsWithNoModel(t *testing.T) {
	server, request := serve(t), &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{
		Source: workspace.TextDocument("spec.md", "# 订单\n\n## Requirements\n\n- **FR-001**: 顾客必须能够创建订单。\n"),
	}}
	if status, body := server.post(t, "/v1/contracts:generate", request); !strings.Contains(string(body), `"questions"`) {
		t.Errorf("%d %s", status, body)
	}
	request.Answers = &pb.Answers{Proposals: []*pb.RequirementAnswer{
		{Requirement: "FR-001", Operations: []*pb.PinnedOperation{{Method: "POST", Path: "/orders", Statuses: []int32{409, 201}}}},
	}}
	status, body := server.post(t, "/v1/contracts:generate", request)
	if !strings.Contains(string(body), "- POST /orders 201 409") || !strings.Contains(string(body), "an API client proposed 1 pin") {
		t.Errorf("%d %s", status, body)
	}
}
