package service

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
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

var errExec = refusal.At(refusal.ExecForbidden, nil, "this call runs commands, and the server was not started with --allow-exec")

func (w worker) gate(ctx context.Context, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	if !w.policy.AllowExec {
		return nil, errExec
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
		request.Workspace = &pb.RunGateRequest_Path{Path: code.Name}
		return w.attemptGate(ctx, code.Name, request, events)
	})
}

// attemptGate counts the run under a folder or, since each checkout has another folder, a repository's name.
func (w worker) attemptGate(ctx context.Context, under string, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	task := attempts.Task{Store: w.attempts, Folder: under, Name: request.GetTask()}
	return task.Attempt(ctx, run.ID(ctx), func() (*pb.Report, error) { return gate.Run(ctx, request, events) })
}

func (p Policy) gitSource(given *pb.GitSource) (checkout.Source, error) {
	if !p.AllowExec {
		return checkout.Source{}, errExec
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

// inCheckout fetches a commit for some work, and keeps the checkout's path out of all that the work says.
func (w worker) inCheckout(ctx context.Context, request interface {
	GetGit() *pb.GitSource
	GetBase() string
}, events *check.Stream, work func(name, dir string, events *check.Stream) (*pb.Report, error),
) (*pb.Report, error) {
	source, err := w.policy.gitSource(request.GetGit())
	if err != nil {
		return nil, err
	}
	code, err := checkout.Fetch(ctx, source, request.GetBase())
	if err != nil {
		return nil, err
	}
	defer code.Close()
	report, err := work(source.Name(), code.Dir, events.Revised(func(event *pb.Event) *pb.Event { return code.Hide(event).(*pb.Event) }))
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return nil, refusal.At(refused.Reason, code.Hide(refused.Location).(*pb.Location), "%s", code.HideText(refused.Message))
	}
	if err != nil {
		return nil, err
	}
	return code.Hide(report).(*pb.Report), nil
}
