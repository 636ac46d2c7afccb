package server

import (
	"context"
	"errors"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/checkout"
)

func (p Policy) gitSource(given *pb.GitSource) (checkout.Source, error) {
	if !p.AllowExec {
		return checkout.Source{}, errExec
	}
	return checkout.Permit(p.Git, given)
}

// permitGit gives the refusals that need no fetch.
func (e engines) permitGit(given *pb.GitSource) error {
	_, err := e.policy.gitSource(given)
	return err
}

// gateCommit judges a commit in a checkout that lasts as long as the run.
func (e engines) gateCommit(ctx context.Context, request *pb.RunGateRequest, events *check.Stream) (*pb.Report, error) {
	source, err := e.policy.gitSource(request.GetGit())
	if err != nil {
		return nil, err
	}
	code, err := checkout.Fetch(ctx, source, request.GetBase())
	if err != nil {
		return nil, err
	}
	defer code.Close()
	local := proto.CloneOf(request)
	local.Workspace, local.DebtFile = &pb.RunGateRequest_Path{Path: code.Dir}, new("")
	events = events.Revised(func(event *pb.Event) *pb.Event { return code.Hide(event).(*pb.Event) })
	report, err := e.attemptGate(ctx, source.Name(), local, events)
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		return nil, refusal.At(refused.Reason, code.Hide(refused.Location).(*pb.Location), "%s", code.HideText(refused.Message))
	}
	if err != nil {
		return nil, err
	}
	return code.Hide(report).(*pb.Report), nil
}
