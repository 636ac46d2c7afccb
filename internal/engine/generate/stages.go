package generate

import (
	"context"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// runStages runs a job's stages and then records the changes. When one breaks, the
// rest are blocked, and the report's only file is a partial summary.
func runStages[Job any](
	ctx context.Context, events *check.Stream, stages []check.Check[Job], job Job, out *output, summary string,
) (*pb.Report, error) {
	stages = append(stages, check.Check[Job]{
		ID: "changes", Step: fmt.Sprint(len(stages) + 1), Title: "Changes",
		Run: func(ctx context.Context, pass *check.Pass, _ Job) error { return out.recordChanges(ctx, pass) },
	})
	broken := ""
	for i, stage := range stages {
		stages[i].Run = func(ctx context.Context, pass *check.Pass, job Job) error {
			if broken != "" {
				pass.Block("not run")
			} else if err := attempt(ctx, stage, pass, job); err != nil && ctx.Err() == nil {
				broken = fmt.Sprintf("Generation broke at step %s (%s)", stage.Step, stage.Title)
				pass.Block("internal error: %s", quote(err.Error()))
			}
			return ctx.Err()
		}
	}
	report, err := check.Run(ctx, events, pb.Engine_ENGINE_GENERATE, check.Citing(out.src, stages), job)
	if err != nil {
		return nil, err
	}
	if broken != "" {
		out = &output{src: out.src, summary: broken + ". The contracts are as they were."}
		// It has a name of its own, so that the last whole summary stays with its contracts.
		if err := out.writePartial(strings.TrimSuffix(summary, ".md")+partialSuffix, report.GetChecks()); err != nil {
			return nil, err
		}
	}
	rows := int32(len(out.rows))
	report.Files = out.files
	report.Matrix = &pb.TraceabilityMatrix{Rows: out.rows, Coverage: &pb.Ratio{Count: rows, Total: rows}}
	report.Details = &pb.Report_Generation{Generation: &pb.GenerationDetails{
		Source: out.src, Contract: out.contract, Unresolved: out.unresolved, Summary: out.summary,
		StaleFiles: out.stale, Changes: out.changes,
	}}
	return report, nil
}

func attempt[Job any](ctx context.Context, stage check.Check[Job], pass *check.Pass, job Job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return stage.Run(ctx, pass, job)
}

func (o *output) writePartial(name string, results []*pb.CheckResult) error {
	var finished, unfinished [][]string
	for _, result := range results {
		if row := []string{result.GetStep(), result.GetTitle(), result.GetEvidence()}; result.GetStatus() == pb.Status_STATUS_BLOCKED {
			unfinished = append(unfinished, row)
		} else {
			finished = append(finished, row)
		}
	}
	page := o.newPage("Partial Summary")
	writeTable(page, "Finished steps", finished, "Step", "Title", "Result")
	writeTable(page, "Unfinished steps", unfinished, "Step", "Title", "Reason")
	text, err := newRecord(o.src, name).sealTo(page.String())
	o.addFile(name, text)
	return err
}
