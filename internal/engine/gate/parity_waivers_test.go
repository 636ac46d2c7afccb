package gate_test

import (
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
)

func TestAWaiverLeavesOutWhatParityCouldNotJudge(t *testing.T) {
	const (
		server = "package main\n\nimport (\n\t\"net/http\"\n\t\"os\"\n)\n\n" +
			"func main() { http.HandleFunc(os.Args[1]+\" /books\", http.NotFound) }\n"
		contract = "openapi: 3.1.0\ninfo: {title: Books, version: '1'}\npaths:\n  /books:\n    get: {responses: {'200': {description: OK}}}\n"
		waiver   = "referee:ignore parity.unread the host names the method\n"
	)
	tree := testenv.NewTree(t, "main.go", server, "openapi.yaml", contract)
	expect(t, judge(t, tree, "contract-parity"), "BLOCKED contract-parity=BLOCKED")
	expect(t, judge(t, tree.Write("openapi.yaml", contract+"# "+waiver), "contract-parity"), "PASS")
	report := judge(t, tree.Write("openapi.yaml", contract, "main.go", server+"\n// "+waiver), "contract-parity")
	if expect(t, report, "PASS"); report.GetGate().GetWaived() != 1 || len(report.GetAccount().GetOmissions()) != 1 {
		t.Errorf("got %v", report)
	}
}
