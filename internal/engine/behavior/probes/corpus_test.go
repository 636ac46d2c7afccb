package probes_test

import (
	"path/filepath"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/behavior/behaviortest"
)

// Nothing listens at the target, so each step is read and none is run.
func TestCorpusContractsGiveStepsThatCanBeRead(t *testing.T) {
	names, _ := filepath.Glob(testenv.Shared(t, "corpus", "specs") + "/*/reference*")
	drafted := 0
	for _, name := range names {
		document, err := workspace.Read(name)
		if err != nil {
			t.Fatal(err)
		}
		request := &pb.ValidateBehaviorRequest{
			Basis: &pb.ValidateBehaviorRequest_Openapi{Openapi: document}, Url: "http://" + behaviortest.FreeAddress(t),
		}
		report, err := behaviortest.Engine().Run(t.Context(), request, nil)
		if err != nil {
			t.Log(err)
			continue
		}
		if drafted++; report.GetVerdict() != pb.Verdict_VERDICT_BLOCKED || len(report.GetChecks()) == 0 {
			t.Errorf("%s: %s", name, behaviortest.Describe(report))
		}
	}
	// A few refer to files that the corpus lacks.
	if drafted < len(names)*9/10 {
		t.Errorf("only %d of %d were drafted", drafted, len(names))
	}
}
