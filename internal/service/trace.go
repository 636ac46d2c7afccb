package service

import (
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/engine/trace"
	"github.com/specreferee/referee/internal/service/run"
)

var traceEngine = Engine{
	ID:      pb.Engine_ENGINE_TRACE,
	Request: &pb.BuildTraceRequest{},
	Methods: []string{pb.TraceService_BuildTrace_FullMethodName},
	Scope:   ScopeRead,
	Queue:   run.Handling{MayRestart: true},
	Rules:   trace.Rules,
	judge:   judgeWith(worker.trace),
}

// maxTracedRuns bounds the reports that one small request makes the server load.
const maxTracedRuns = 100

func (w worker) trace(ctx context.Context, request *pb.BuildTraceRequest, events *check.Stream) (*pb.Report, error) {
	folder, err := w.policy.resolve(request.GetPath())
	if err != nil {
		return nil, err
	}
	ids := slices.Compact(slices.Sorted(slices.Values(request.GetRunIds())))
	if len(ids) > maxTracedRuns {
		return nil, refusal.At(refusal.LimitExceeded, nil, "a trace takes at most %d run ids, not %d", maxTracedRuns, len(ids))
	}
	reports := slices.Clone(request.GetReports())
	for _, id := range ids {
		report, err := w.evidenceOf(ctx, id)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	resolved := &pb.BuildTraceRequest{Workspace: &pb.BuildTraceRequest_Path{
		Path: folder,
	}, Reports: reports, Exclude: request.GetExclude(), Feature: request.GetFeature()}
	codebase.AllowRepository(ctx, folder)
	return trace.Run(ctx, resolved, events)
}

// evidenceOf gives the report of a completed gate or behavior run.
func (w worker) evidenceOf(ctx context.Context, id string) (*pb.Report, error) {
	if w.runs == nil {
		return nil, refusal.Invalid("only a server keeps runs; give the report itself in place of the run id %.80q", id)
	}
	found, err := w.runs.Get(ctx, id)
	switch engine := found.GetEngine(); {
	case err != nil:
		return nil, err
	case engine != pb.Engine_ENGINE_GATE && engine != pb.Engine_ENGINE_BEHAVIOR:
		return nil, refusal.Invalid("a trace takes gate and behavior runs, and %s is a %s run",
			id, run.EngineName(engine))
	case found.GetEndTime() == nil:
		return nil, refusal.Invalid("the run %s has not ended; wait for it with `referee runs watch %[1]s`", id)
	case found.GetReport() == nil:
		return nil, refusal.Invalid("the run %s ended without a report: %s", id, found.GetFailure().GetMessage())
	}
	return found.GetReport(), nil
}
