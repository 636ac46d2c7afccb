package server

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/gate"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/run"
)

var errExec = refusal.At(refusal.ExecForbidden, nil, "this call runs commands, and the server was not started with --allow-exec")

func (e engines) gate(ctx context.Context, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	if request.GetGit() != nil {
		return e.gateCommit(ctx, request, events)
	}
	if !e.policy.AllowExec {
		return nil, errExec
	}
	folder, err := e.policy.resolve(request.GetPath())
	if err != nil {
		return nil, err
	}
	request.Workspace = &pb.RunGateRequest_Path{Path: folder}
	return e.attemptGate(ctx, folder, request, events)
}

// attemptGate counts the run under a folder or, since each checkout has another folder, a repository's name.
func (e engines) attemptGate(ctx context.Context, under string, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	task := attempts.Task{Store: e.attempts, Folder: under, Name: request.GetTask()}
	return task.Attempt(ctx, run.ID(ctx), func() (*pb.Report, error) { return gate.Run(ctx, request, events) })
}
