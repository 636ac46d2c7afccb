package trace_test

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// With -v, this lists the findings that fail a published spec beside its published contracts.
func TestCorpusSpecsWithTheirContracts(t *testing.T) {
	specs, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus", "specs"), "*", "spec.md"))
	rows, counts := 0, map[string]int{}
	for _, name := range specs {
		published := testenv.Tree{Dir: filepath.Dir(name)}
		tree := testenv.NewTree(t, "spec.md", published.Read("spec.md"), "data-model.md", published.Read("data-model.md"))
		contracts, _ := filepath.Glob(filepath.Join(published.Dir, "reference*.openapi.yaml"))
		for _, contract := range contracts {
			tree.Write("contracts/"+swap(filepath.Base(contract), "reference.", ""), published.Read(filepath.Base(contract)))
		}
		report, err := try(t, tree)
		if _, isRefusal := errors.AsType[*refusal.Error](err); err != nil && (!isRefusal || contracts != nil) {
			t.Errorf("%s: %v", name, err)
		}
		texts := map[string]string{}
		for _, row := range report.GetTrace().GetRows() {
			if rows, texts[row.GetId()] = rows+1, row.GetText(); row.GetState().String() == "LINK_STATE_HOLDS" {
				t.Errorf("%s: %s is done without any code", name, row.GetId())
			}
		}
		for _, finding := range findings(report) {
			if counts[finding.GetRule()]++; finding.GetRule() != "trace.link-suggested" && finding.GetRule() != "trace.route-missing" {
				t.Logf("%s: %s | %s", filepath.Base(published.Dir), finding.GetMessage(), texts[finding.GetSubjects()[0]])
			}
		}
	}
	if t.Log(len(specs), "specs,", rows, "rows:", counts); rows == 0 {
		t.Error("no requirement was read")
	}
}
