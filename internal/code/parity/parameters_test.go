package parity

import (
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
)

func TestQueryParametersAgree(t *testing.T) {
	result := checkTree(t, map[string]string{
		"main.py": "from fastapi import FastAPI, Query\n\napp = FastAPI()\n\n\n# Takes no glaze yet.\n@app.get(\"/pots\")\n" +
			"def list_pots(clay_kind: str = \"\", count: int = Query(10), depth: int = 2):\n    return []\n",
		"openapi.yaml": "openapi: 3.1.0\ninfo: {title: Pots, version: '1'}\npaths:\n" +
			"  /pots:\n    get:\n      responses: {'200': {description: Pots}}\n" +
			"      parameters:\n        - {name: glaze, in: query, required: true}\n        - {name: kiln, in: query}\n" +
			"        - {name: clayKind, in: query}\n        - {name: page, in: query}\n" +
			"        - {name: count, in: query, schema: {default: 20}}\n        - {name: depth, in: query, schema: {default: 2}}\n",
	})
	got := lists.Map(result.GetFindings(), func(f *pb.Finding) string {
		return f.GetSeverity().String() + " " + f.GetRule() + " " + f.GetSubjects()[1]
	})
	want := []string{
		"SEVERITY_ERROR parity.parameter-default count", "SEVERITY_ERROR parity.parameter-unread glaze",
		"SEVERITY_WARNING parity.parameter-unread kiln",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAGeneratedContractsFieldsAndGuessesFailNothing(t *testing.T) {
	files, _ := readFixture(t, "testdata/types-contract.txtar")
	files["openapi.yaml"] = strings.Replace(files["openapi.yaml"], "    post:\n",
		"    get: {x-method-inference: medium, x-confidence: low, responses: {}}\n    post:\n      x-method-inference: high\n", 1)
	result := checkTree(t, files)
	if result.GetStatus() != pb.Status_STATUS_WARN || len(result.GetFindings()) != 1 {
		t.Errorf("%v with %v", result.GetStatus(), result.GetFindings())
	}
}
