package server

import (
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/behavior"
)

type behaviorService struct {
	pb.UnimplementedBehaviorServiceServer
	policy Policy
}

func (s behaviorService) ValidateBehavior(request *pb.ValidateBehaviorRequest, stream grpc.ServerStreamingServer[pb.Event]) (err error) {
	if request.GetDir() != "" {
		if request.Dir, err = s.policy.resolve(request.GetDir()); err != nil {
			return err
		}
	}
	return streamRun(stream, request, behavior.Engine{Targets: s.policy.Targets, AllowExec: s.policy.AllowExec}.Run)
}
