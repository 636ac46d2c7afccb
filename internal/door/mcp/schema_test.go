package mcp_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEachArgumentHasOneTypeAndMayBeNull(t *testing.T) {
	a := start(t, nil)
	listed, err := a.ListTools(t.Context(), nil)
	a.must(err)
	for _, tool := range listed.Tools {
		schema, err := json.Marshal(tool.InputSchema)
		if a.must(err); strings.Contains(string(schema), `"type":[`) {
			t.Errorf("%s has a list of types: %s", tool.Name, schema)
		}
	}
	a.call("generate", args{"source": "spec.md", "answers": nil, "out": nil})
	a.want(a.read("contracts/openapi.yaml"), "openapi: 3.1")
	a.wantRefusal("check", args{"feature": "absent", "accept_links": []any{"null"}, "base": nil}, "")
}
