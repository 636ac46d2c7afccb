package server

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/behavior"
	"github.com/specreferee/referee/internal/check"
)

type behaviorService struct {
	pb.UnimplementedBehaviorServiceServer
	policy Policy
}

func (s behaviorService) ValidateBehavior(request *pb.ValidateBehaviorRequest, stream grpc.ServerStreamingServer[pb.Event]) (err error) {
	if request.GetAssist() {
		return streamRun(stream, request, s.assist)
	}
	if request.GetDir() != "" {
		if request.Dir, err = s.policy.resolve(request.GetDir()); err != nil {
			return err
		}
	}
	return streamRun(stream, request, behavior.Engine{Targets: s.policy.Targets, AllowExec: s.policy.AllowExec}.Run)
}

func (s behaviorService) assist(ctx context.Context, request *pb.ValidateBehaviorRequest, events *check.Stream) (*pb.Report, error) {
	model, err := s.policy.Model.Open()
	if err != nil {
		return nil, err
	}
	return behavior.Assist(ctx, request, events, model.DraftSteps)
}
