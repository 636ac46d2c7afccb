package gate_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// Each application makes GET /made/{id} in a way that its source does not tell.
func TestTheFrameworkIsAskedForItsRoutes(t *testing.T) {
	const contract = "openapi: 3.1.0\ninfo: {title: Made, version: '1'}\nservers: [{url: /}]\npaths:\n  /made/{id}:\n" +
		"    get: {responses: {'200': {description: OK}}}\n    put: {responses: {'200': {description: OK}}}\n"
	for framework, probe := range map[string][]string{
		"Django": {"python3", "-c", "import django"}, "Flask": {"python3", "-c", "import flask"}, "FastAPI": {"python3", "-c", "import fastapi"},
		"Rails":   {"ruby", "-e", `gem "railties"`},
		"Laravel": {"php", "-r", `require "Illuminate/autoload.php";`},
	} {
		t.Run(framework, func(t *testing.T) {
			if exec.CommandContext(t.Context(), testenv.Tool(t, probe[0]), probe[1:]...).Run() != nil {
				testenv.Lacks(t, framework)
			}
			archive, err := txtar.ParseFile("testdata/listings/" + strings.ToLower(framework) + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			tree := testenv.NewTree(t, "openapi.yaml", contract)
			for _, file := range archive.Files {
				tree.Write(file.Name, string(file.Data))
			}
			expect(t, judge(t, tree, "contract-parity"), "BLOCKED contract-parity=BLOCKED")
			report := judge(t, tree, "smoke", "contract-parity")
			findings := lists.Filter(lists.FlatMap(report.GetChecks(), (*pb.CheckResult).GetFindings),
				func(finding *pb.Finding) bool { return finding.GetRule() == "parity.operation-unserved" })
			unserved := lists.FlatMap(findings, (*pb.Finding).GetSubjects)
			if said := evidence(report, "contract-parity"); strings.Join(unserved, ",") != "PUT /made/{}" ||
				!strings.Contains(said, framework+" listed") {
				t.Errorf("unserved: %v; %s", unserved, said)
			}
		})
	}
}
