package service

import (
	"context"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/checkout"
	"github.com/specreferee/referee/internal/service/reviews"
	"github.com/specreferee/referee/internal/service/run"
)

var gateEngine = Engine{
	ID:          pb.Engine_ENGINE_GATE,
	Request:     &pb.RunGateRequest{},
	Methods:     []string{pb.GateService_RunGate_FullMethodName},
	Scope:       ScopeExec,
	IsAlwaysRun: true,
	Queue:       run.Handling{MayRestart: true},
	Rules:       func() []check.Rule { return append(gate.Rules(), reviews.Rules()...) },
	judge:       judgeWith(worker.gate),
}

func (w worker) gate(ctx context.Context, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	if err := w.policy.permitExec(); err != nil {
		return nil, err
	}
	code, err := w.codeBase(request)
	if err != nil {
		return nil, err
	}
	return code.Judge(ctx, request, func(accepted []string, _ *pb.CheckRecord) (*pb.Report, error) {
		request := proto.CloneOf(request)
		if request.Accept = accepted; code.IsFetched {
			return w.gateCommit(ctx, request, events)
		}
		return w.inFolder(ctx, code.Name, events, func(name, dir string, events *check.Stream) (*pb.Report, error) {
			request.Workspace = &pb.RunGateRequest_Path{Path: dir}
			return w.attemptGate(ctx, name, request, events)
		})
	})
}

// attemptGate counts the run under a folder or, since each checkout has another folder, a repository's name.
func (w worker) attemptGate(ctx context.Context, under string, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	task := attempts.Task{Store: w.attempts, Folder: under, Name: request.GetTask()}
	return task.Attempt(ctx, run.ID(ctx), func() (*pb.Report, error) { return gate.Run(ctx, request, events) })
}

func (p Policy) gitSource(given *pb.GitSource) (checkout.Source, error) {
	if err := p.permitExec(); err != nil {
		return checkout.Source{}, err
	}
	return checkout.Permit(p.Git, given)
}

// gateCommit judges a commit in a checkout that lasts as long as the run.
func (w worker) gateCommit(ctx context.Context, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	return w.inCheckout(ctx, request, events, func(name, dir string, events *check.Stream) (*pb.Report, error) {
		local := proto.CloneOf(request)
		local.Workspace, local.DebtFile = &pb.RunGateRequest_Path{Path: dir}, new("")
		return w.attemptGate(ctx, name, local, events)
	})
}
