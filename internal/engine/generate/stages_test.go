package generate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
)

func TestABrokenStageLeavesOnlyAPartialSummary(t *testing.T) {
	source := workspace.TextDocument("spec.md", "# Tags\n\n- **FR-001**: Users can create a tag\n")
	req := &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}}
	whole, err := Run(t.Context(), req, nil)
	if err != nil {
		t.Fatal(err)
	}
	for name, stage := range map[string]func(context.Context, *check.Pass, *featureJob) error{
		"error": func(context.Context, *check.Pass, *featureJob) error { return errors.New("out of luck") },
		"panic": func(context.Context, *check.Pass, *featureJob) error { panic("out of luck") },
	} {
		t.Run(name, func(t *testing.T) {
			job, stages := newFeatureJob(whole.GetGeneration().GetSource(), ""), featureStages()
			job.earlier, stages[2].Run = whole.GetFiles(), stage
			report, err := runStages(t.Context(), nil, stages, job, &job.output, summaryName)
			if err != nil || report.GetVerdict() != pb.Verdict_VERDICT_BLOCKED ||
				len(report.GetFiles()) != 1 || report.GetGeneration().GetStaleFiles() != nil {
				t.Fatalf("%v, %v", report, err)
			}
			partial := report.GetFiles()[0]
			finished, unfinished, _ := strings.Cut(partial.GetText(), "## Unfinished steps")
			if !strings.Contains(finished, "| 2 | Operations |") || !strings.Contains(unfinished, "| 3 | Schemas | internal error: out of luck |") {
				t.Error(partial.GetText())
			}

			req.Files = append([]*pb.Document{partial}, whole.GetFiles()...)
			next, err := Run(t.Context(), req, nil)
			if details := next.GetGeneration(); err != nil || details.GetChanges() != nil ||
				!slices.Equal(details.GetStaleFiles(), []string{"contracts-summary.partial.md"}) {
				t.Errorf("the next run: %v, %v", details, err)
			}
		})
	}
}
