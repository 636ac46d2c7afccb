package mcp_test

import (
	"strings"
	"testing"
)

func TestOpenQuestionsAreAnswered(t *testing.T) {
	a := start(t, map[string]string{
		"spec.md": "# 订单\n\n## Requirements\n\n- **FR-001**: 顾客必须能够创建订单。\n\n### Key Entities\n\n- **订单**: 顾客买的东西。\n",
	})
	a.want(a.call("generate", args{"source": "spec.md"}), `"requirement":"FR-001"`, "创建订单", `"entity":"订单"`, "how_to_answer", "spec_name")
	result := a.call("generate", args{"source": "spec.md", "answers": args{
		"proposals": []args{
			{"requirement": "FR-001", "operations": []args{{"method": "POST", "path": "/orders", "statuses": []int{201, 409}}}},
			{"requirement": "FR-009", "kind": "rule"},
		},
		"entities": []args{{"name": "Order", "spec_name": "订单", "fields": []args{{"name": "total", "type": "number"}}}},
	}})
	if a.want(result, "assist.dropped", `"written":["referee.pins.yaml"`); strings.Contains(result, "how_to_answer") {
		t.Error(result)
	}
	a.want(a.read("referee.pins.yaml"), "POST /orders 201 409", `for: "订单"`, `model: "an MCP client"`)
	a.want(a.call("validate", args{"contract": "contracts/openapi.yaml", "source": "spec.md"}), `"verdict":"PASS"`)
	a.wantRefusal("generate", args{"source": "spec.md", "answers": args{"operations": "GET /x"}}, "answers take proposals")
}
