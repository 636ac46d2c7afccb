package service

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/egress"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior"
	"github.com/specreferee/referee/internal/engine/feature"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/engine/validate"
	"github.com/specreferee/referee/internal/service/run"
)

var checkEngine = Engine{
	ID:          pb.Engine_ENGINE_CHECK,
	Request:     &pb.CheckFeatureRequest{},
	Methods:     []string{pb.CheckService_CheckFeature_FullMethodName},
	Scope:       ScopeExec,
	IsAlwaysRun: true,
	Queue:       run.Handling{MayRestart: true},
	Rules:       feature.Rules,
	judge:       judgeWith(worker.check),
}

func (w worker) check(ctx context.Context, request *pb.CheckFeatureRequest, events *check.Stream) (*pb.Report, error) {
	if err := w.policy.permitExec(); err != nil {
		return nil, err
	}
	code, err := w.codeBase(request)
	if err != nil {
		return nil, err
	}
	return code.Judge(ctx, request, func(accepted []string, record *pb.CheckRecord) (*pb.Report, error) {
		judge := func(_, dir string, events *check.Stream) (*pb.Report, error) {
			local := proto.CloneOf(request)
			local.Workspace, local.Accept = &pb.CheckFeatureRequest_Path{Path: dir}, accepted
			return feature.Run(ctx, local, record, otherEngines, events)
		}
		if code.IsFetched {
			return w.inCheckout(ctx, request, events, judge)
		}
		return w.inFolder(ctx, code.Name, events, judge)
	})
}

// otherEngines joins the engines for a check, since none may import another.
var otherEngines = feature.Engines{
	Validate: validate.Run,
	OpenGate: func(ctx context.Context, request *pb.RunGateRequest) (feature.Gate, error) {
		return gate.Open(ctx, request)
	},
	// A check dials only the app that it has started itself, which the leave to run commands covers.
	Probe: func(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream) (*pb.Report, error) {
		return behavior.Engine{Targets: egress.Rules{request.GetUrl()}, AllowExec: true}.Run(ctx, request, events)
	},
}
