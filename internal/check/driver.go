package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/sourcegraph/conc/pool"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/version"
)

// Try runs one check by itself, with no events.
func Try(ctx context.Context, run func(*Pass) error) (*pb.CheckResult, error) {
	pass, err := runOne(ctx, nil, Check[any]{Run: func(_ context.Context, pass *Pass, _ any) error { return run(pass) }}, nil, nil)
	if err != nil {
		return nil, err
	}
	return pass.result, nil
}

// Run announces the checks, runs each in order whatever the earlier ones
// found, and gives the report for the engine to add its details to. A run that
// is cut short gives an error and no report, so nothing unfinished can pass.
func Run[In any](ctx context.Context, events *Stream, engine pb.Engine, checks []Check[In], in In) (*pb.Report, error) {
	return drive(ctx, events, engine, checks, in, 1)
}

// RunTogether is Run with all checks started at once. Each result is sent as
// it ends, and the report has them in the planned order.
func RunTogether[In any](ctx context.Context, events *Stream, engine pb.Engine, checks []Check[In], in In) (*pb.Report, error) {
	return drive(ctx, events, engine, checks, in, len(checks))
}

// RunUnlessKept is Run, but once the checks are announced it asks for the report of an earlier run. If there is one, it sends its results.
func RunUnlessKept[In any](ctx context.Context, events *Stream, engine pb.Engine, checks []Check[In], in In, recall func() *pb.Report,
) (report *pb.Report, isKept bool, err error) {
	if err := announce(events, engine, checks); err != nil {
		return nil, false, err
	}
	if report = recall(); report == nil {
		report, err = runAll(ctx, events, engine, checks, in, 1)
		return report, false, err
	}
	events.Progress(checks[0].ID, "nothing has changed since an earlier run, so this is its result")
	for _, result := range report.GetChecks() {
		if err := events.emit(&pb.Event{Kind: &pb.Event_Check{Check: result}}); err != nil {
			return nil, false, err
		}
	}
	return report, true, nil
}

func announce[In any](events *Stream, engine pb.Engine, checks []Check[In]) error {
	started := &pb.Started{Engine: engine}
	for _, c := range checks {
		started.Checks = append(started.Checks, &pb.PlannedCheck{Id: c.ID, Step: c.Step, Title: c.Title})
	}
	return events.emit(&pb.Event{Kind: &pb.Event_Started{Started: started}})
}

func drive[In any](ctx context.Context, events *Stream, engine pb.Engine, checks []Check[In], in In, atOnce int) (*pb.Report, error) {
	if err := announce(events, engine, checks); err != nil {
		return nil, err
	}
	return runAll(ctx, events, engine, checks, in, atOnce)
}

func runAll[In any](ctx context.Context, events *Stream, engine pb.Engine, checks []Check[In], in In, atOnce int) (*pb.Report, error) {
	passes := make([]*Pass, len(checks))
	// The pool carries a check's panic back to this goroutine, where the server recovers it.
	running := pool.New().WithMaxGoroutines(max(atOnce, 1)).WithContext(ctx).WithCancelOnError().WithFirstError()
	for i, c := range checks {
		if c.IsLast {
			break
		}
		running.Go(func(ctx context.Context) (err error) {
			if err = ctx.Err(); err == nil {
				passes[i], err = runOne(ctx, events, c, in, nil)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", c.ID, err)
			}
			return nil
		})
	}
	if err := running.Wait(); err != nil {
		return nil, err
	}
	if last := len(checks) - 1; last >= 0 && checks[last].IsLast {
		var err error
		if passes[last], err = runOne(ctx, events, checks[last], in, reportOf(engine, passes[:last])); err != nil {
			return nil, fmt.Errorf("%s: %w", checks[last].ID, err)
		}
	}
	return reportOf(engine, passes), nil
}

func reportOf(engine pb.Engine, passes []*Pass) *pb.Report {
	report := &pb.Report{Engine: engine, RefereeVersion: version.Number, Account: joinAccounts(passes)}
	for _, pass := range passes {
		report.Checks = append(report.Checks, pass.result)
	}
	report.Verdict = VerdictOf(report.GetChecks())
	return report
}

func runOne[In any](ctx context.Context, events *Stream, c Check[In], in In, earlier *pb.Report) (*Pass, error) {
	result := &pb.CheckResult{Id: c.ID, Step: c.Step, Title: c.Title}
	pass := &Pass{result: result, events: events, Earlier: earlier}
	if err := c.Run(ctx, pass, in); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pass.closeAccount()
	result.Findings = Settle(result.GetFindings())
	accept(result.GetFindings(), c.Accepted)
	result.Findings = append(result.Findings, pass.adopted...)
	result.Evidence = redact.Text(result.GetEvidence())
	if result.Status = status(result); result.GetStatus() != pb.Status_STATUS_SKIP {
		result.SkipReason = pb.SkipReason_SKIP_REASON_UNSPECIFIED
	}
	return pass, events.emit(&pb.Event{Kind: &pb.Event_Check{Check: result}})
}

func status(result *pb.CheckResult) pb.Status {
	warns := func(finding *pb.Finding) bool { return finding.GetSeverity() == Warning }
	switch {
	case slices.ContainsFunc(result.GetFindings(), Fails):
		return pb.Status_STATUS_FAIL
	case result.GetStatus() != pb.Status_STATUS_UNSPECIFIED:
		return result.GetStatus()
	case slices.ContainsFunc(result.GetFindings(), warns):
		return pb.Status_STATUS_WARN
	}
	return pb.Status_STATUS_PASS
}

// VerdictOf gives the verdict that some results add up to.
func VerdictOf(results []*pb.CheckResult) pb.Verdict {
	seen := map[pb.Status]bool{}
	for _, result := range results {
		seen[result.GetStatus()] = true
	}
	switch {
	case seen[pb.Status_STATUS_FAIL]:
		return pb.Verdict_VERDICT_FAIL
	case seen[pb.Status_STATUS_BLOCKED]:
		return pb.Verdict_VERDICT_BLOCKED
	case seen[pb.Status_STATUS_WARN]:
		return pb.Verdict_VERDICT_CONDITIONAL_PASS
	case seen[pb.Status_STATUS_PASS]:
		return pb.Verdict_VERDICT_PASS
	}
	return pb.Verdict_VERDICT_BLOCKED // Nothing was checked.
}
