package service

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior"
	"github.com/specreferee/referee/internal/service/run"
)

var behaviorEngine = Engine{
	ID:          pb.Engine_ENGINE_BEHAVIOR,
	Request:     &pb.ValidateBehaviorRequest{},
	Methods:     []string{pb.BehaviorService_ValidateBehavior_FullMethodName},
	Scope:       ScopeProbe,
	IsAlwaysRun: true,
	Queue:       run.Handling{HoldsSecrets: true},
	Rules:       behavior.Rules,
	judge:       judgeWith(worker.behavior),
}

func (w worker) behavior(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream) (_ *pb.Report, err error) {
	if request.GetAssist() {
		model, err := w.policy.Model.Open()
		if err != nil {
			return nil, err
		}
		return behavior.Assist(ctx, request, events, model.DraftSteps)
	}
	if request.GetDir() != "" {
		if request.Dir, err = w.policy.resolve(request.GetDir()); err != nil {
			return nil, err
		}
	}
	cannotExec := w.policy.permitExec()
	judge := func(_, dir string, events *check.Stream) (*pb.Report, error) {
		if request.Dir = dir; dir != "" && !w.isAdmitting {
			contain.LendCaches(ctx, dir)
		}
		return behavior.Engine{Targets: w.policy.Targets, AllowExec: cannotExec == nil}.Run(ctx, request, events)
	}
	var report *pb.Report
	if request.GetDir() != "" && cannotExec == nil {
		report, err = w.inFolder(ctx, request.GetDir(), events, judge)
	} else {
		report, err = judge("", request.GetDir(), events)
	}
	if w.policy.AllowExec && refusal.Has(err, refusal.ExecForbidden) {
		return nil, cannotExec
	}
	if report != nil {
		report.Tree = request.GetTree()
	}
	return report, err
}
