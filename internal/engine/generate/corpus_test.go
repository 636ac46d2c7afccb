package generate_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/generate"
)

func corpus(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(tb, "corpus", "specs"), "*", pattern))
	if err != nil || len(paths) == 0 {
		tb.Fatalf("the corpus has no %s: %v", pattern, err)
	}
	return paths
}

func caseName(path string) string { return filepath.Base(filepath.Dir(path)) }

func TestCorpusGeneratesContractsThatPass(t *testing.T) {
	for _, path := range corpus(t, "spec.md") {
		t.Run(caseName(path), func(t *testing.T) {
			t.Parallel()
			source := load(t, path)
			report := run(t, request(source))
			summary := file(report, "contracts-summary.md").GetText()
			for _, requirement := range report.GetGeneration().GetSource().GetRequirements() {
				if !strings.Contains(summary, "| "+markdown.Escape(requirement.GetId())+" |") {
					t.Errorf("the summary lacks %s", requirement.GetId())
				}
			}
			if file(report, "openapi.yaml") != nil {
				mustPass(t, source, report)
			} else if !strings.Contains(summary, "openapi.yaml was not written") {
				t.Error("the summary does not say why there is no contract")
			}
			compileSchemas(t, report)
			compileSchemas(t, run(t, &pb.GenerateContractsRequest{Input: request(source).GetInput(), SchemaDraft: pb.SchemaDraft_SCHEMA_DRAFT_07}))

			moved := &pb.Document{Path: filepath.Join("elsewhere", "spec.md"), Content: source.GetContent()}
			same := func(a, b *pb.Document) bool { return proto.Equal(a, b) && generate.Wrote([]byte(a.GetText())) }
			if !slices.EqualFunc(report.GetFiles(), run(t, request(moved)).GetFiles(), same) {
				t.Error("a second run gives other bytes, or a file has no marker")
			}
		})
	}
}

func TestCorpusContractsSatisfyRedocly(t *testing.T) {
	redocly, folder := testenv.Tool(t, "redocly"), t.TempDir()
	args := []string{"lint", "--config", testenv.Shared(t, "tools", "peers", "redocly.yaml")}
	for _, path := range append(corpus(t, "spec.md"), ordersExample(), borrowExample()) {
		if contract := file(run(t, request(load(t, path))), "openapi.yaml"); contract != nil {
			args = append(args, filepath.Join(folder, caseName(path)+".yaml"))
			if err := os.WriteFile(args[len(args)-1], []byte(contract.GetText()), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	lint := exec.CommandContext(t.Context(), redocly, args...)
	lint.Env = append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true")
	if output, err := lint.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestCorpusPublishedContractsGetAVerdict(t *testing.T) {
	for _, path := range corpus(t, "reference*") {
		t.Run(caseName(path)+"/"+filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			report := judge(t, load(t, filepath.Join(filepath.Dir(path), "spec.md")), load(t, path), nil)
			if report.GetVerdict() != pb.Verdict_VERDICT_FAIL || len(report.GetChecks()) != 9 {
				t.Errorf("a contract with no annotations got %s from %d steps", report.GetVerdict(), len(report.GetChecks()))
			}
		})
	}
}

func BenchmarkLargestSpec(b *testing.B) {
	var largest *pb.Document
	for _, path := range corpus(b, "spec.md") {
		if source := load(b, path); len(source.GetData()) > len(largest.GetData()) {
			largest = source
		}
	}
	b.SetBytes(int64(len(largest.GetData())))
	for b.Loop() {
		run(b, request(largest))
	}
}
