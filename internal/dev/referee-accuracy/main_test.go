package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/spec/infer/rank"
)

func refit(t *testing.T, corpus string) (weights, printed string) {
	t.Helper()
	file, out := filepath.Join(t.TempDir(), "weights.txt"), &strings.Builder{}
	if err := run(t.Context(), []string{corpus, file}, out); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data), out.String()
}

func TestCorpusGivesTheEmbeddedWeights(t *testing.T) {
	weights, printed := refit(t, testenv.Shared(t, "corpus", "specs"))
	t.Log(printed)
	if weights != written(rank.Fitted()) {
		t.Error("the weights are out of date; run make weights")
	}
}

// corpusOf has one owner for each path, whose spec is about recipes and whose contract lists and creates that path.
func corpusOf(t *testing.T, paths ...string) string {
	t.Helper()
	text := "# Feature Specification: Recipes\n\n## Requirements\n\n- **FR-001**: A recipe MUST have a title in the API.\n"
	for i := 2; i < 10; i++ {
		text += fmt.Sprintf("- **FR-00%d**: Dates MUST be in UTC.\n", i)
	}
	text += "\n### Key Entities\n\n- **Recipe**: a dish with a title, a servings count and servings.\n"
	var files []string
	for i, path := range paths {
		folder := fmt.Sprintf("owner%d--kitchen--001/", i)
		files = append(files, folder+"spec.md", text, folder+"reference.openapi.yaml",
			"openapi: 3.1.0\ninfo: {title: t, version: '1'}\npaths:\n  "+path+": {get: {}, post: {responses: {'201': {}, '500': {}}}}\n"+
				"components: {schemas: {Recipe: {required: [title], properties: {title: {type: string}, servings: {type: integer}, cook: {}}}}}\n")
	}
	return testenv.NewTree(t, files...).Dir
}

func TestAFitLearnsFromOtherOwnersOnly(t *testing.T) {
	if _, printed := refit(t, corpusOf(t, "/recipes", "/recipes", "/recipes")); !strings.Contains(printed, "precision 1.00, recall 1.00") {
		t.Errorf("owners that agree give %s", printed)
	}
	if _, printed := refit(t, corpusOf(t, "/recipes", "/dishes", "/meals")); !strings.Contains(printed, "precision 0.00, recall 0.00") {
		t.Errorf("an owner that is alone gives %s", printed)
	}
}

func TestShapesAreComparedByName(t *testing.T) {
	_, printed := refit(t, corpusOf(t, "/recipes", "/recipes"))
	const want = "2 entities: fields 0.50 0.67, types 0.50, required 1.00 1.00"
	if !strings.Contains(printed, want) {
		t.Errorf("%s lacks %q", printed, want)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	for want, args := range map[string][]string{"usage": nil, "no English spec": {t.TempDir(), "weights.txt"}} {
		if err := run(t.Context(), args, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", args, err)
		}
	}
}
