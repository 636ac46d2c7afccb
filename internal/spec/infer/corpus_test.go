package infer_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
)

// The floors are the figures in docs/generate/operations.md.
func TestCorpusOperationsKeepTheirScore(t *testing.T) {
	const leastPrecision, leastF1 = 0.64, 0.52
	scorer, specs := testenv.Shared(t, "tools", "score-operations"), testenv.Shared(t, "corpus", "specs")
	python, binary := testenv.Tool(t, "python3"), filepath.Join(t.TempDir(), "referee")
	if exec.CommandContext(t.Context(), python, "-c", "import yaml").Run() != nil {
		testenv.Lacks(t, "python3 with PyYAML")
	}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o",
		binary, testenv.Root("cmd", "referee")).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	output, err := exec.CommandContext(t.Context(), python, scorer, binary, specs).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var count int
	var precision, recall, f1 float64
	if _, err := fmt.Sscanf(string(output), "%d specs: precision %f, recall %f, F1 %f", &count, &precision, &recall, &f1); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Log(string(output))
	if precision < leastPrecision || f1 < leastF1 {
		t.Errorf("want precision %.2f and F1 %.2f", leastPrecision, leastF1)
	}
}

func readCorpusSpec(t *testing.T, folder string) []infer.Reading {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, "spec.md"))
	if err != nil {
		t.Fatal(err)
	}
	src, err := spec.Read(t.Context(), &pb.Document{Path: "spec.md", Content: &pb.Document_Data{Data: data}})
	if err != nil {
		t.Fatal(err)
	}
	return infer.ReadRequirements(src)
}

func corpusMatches(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus", "specs"), pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("the corpus has no %s: %v", pattern, err)
	}
	return paths
}

func TestCorpusCommandsAndLibrariesHaveNoRoute(t *testing.T) {
	for _, pattern := range []string{
		"Fission-AI--*", "Insajin--*", "Priivacy-ai--*", "drillan--*", "hindermath--*", "rshade--*", "*-boarding-cli", "*-embedder-packages",
	} {
		for _, folder := range corpusMatches(t, pattern) {
			for _, reading := range readCorpusSpec(t, folder) {
				if len(reading.Routes) > 0 || reading.Reason == "" {
					t.Errorf("%s: %s gives %q", filepath.Base(folder), reading.GetId(), routesOf(reading))
				}
			}
		}
	}
}

func TestCorpusServicesAreNotTakenForCommands(t *testing.T) {
	for _, contract := range corpusMatches(t, filepath.Join("*", "reference*")) {
		for _, reading := range readCorpusSpec(t, filepath.Dir(contract)) {
			if strings.Contains(reading.Reason, "no HTTP interface") {
				t.Fatalf("%s has a contract, and %s", filepath.Dir(contract), reading.Reason)
			}
		}
	}
}
