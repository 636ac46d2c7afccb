package infer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/spec"
	"github.com/specreferee/referee/internal/spec/infer"
)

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
