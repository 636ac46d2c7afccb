package server

import (
	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/gate"
	"github.com/specreferee/referee/internal/refusal"
)

var errExec = refusal.At(refusal.ExecForbidden, nil, "this call runs commands, and the server was not started with --allow-exec")

type gateService struct {
	pb.UnimplementedGateServiceServer
	policy Policy
	engine gate.Engine
}

func (s gateService) RunGate(request *pb.RunGateRequest, stream grpc.ServerStreamingServer[pb.Event]) error {
	if !s.policy.AllowExec {
		return errExec
	}
	folder, err := s.policy.resolve(request.GetPath())
	if err != nil {
		return err
	}
	request.Workspace = &pb.RunGateRequest_Path{Path: folder}
	return streamRun(stream, request, s.engine.Run)
}
