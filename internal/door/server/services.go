package server

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

type contractService struct {
	pb.UnimplementedContractServiceServer
	*dispatcher
}

func (s contractService) GenerateContracts(ctx context.Context, request *pb.GenerateContractsRequest) (*pb.GenerateContractsResponse, error) {
	report, run, err := s.call(ctx, pb.Engine_ENGINE_GENERATE, request)
	return &pb.GenerateContractsResponse{Report: report, Run: run}, err
}

func (s contractService) GenerateContractsStream(request *pb.GenerateContractsRequest, stream eventStream) error {
	return s.stream(stream, pb.Engine_ENGINE_GENERATE, request)
}

func (s contractService) ValidateContract(ctx context.Context, request *pb.ValidateContractRequest) (*pb.ValidateContractResponse, error) {
	report, run, err := s.call(ctx, pb.Engine_ENGINE_VALIDATE, request)
	return &pb.ValidateContractResponse{Report: report, Run: run}, err
}

func (s contractService) ValidateContractStream(request *pb.ValidateContractRequest, stream eventStream) error {
	return s.stream(stream, pb.Engine_ENGINE_VALIDATE, request)
}

type gateService struct {
	pb.UnimplementedGateServiceServer
	*dispatcher
}

func (s gateService) RunGate(request *pb.RunGateRequest, stream eventStream) error {
	return s.stream(stream, pb.Engine_ENGINE_GATE, request)
}

type behaviorService struct {
	pb.UnimplementedBehaviorServiceServer
	*dispatcher
}

func (s behaviorService) ValidateBehavior(request *pb.ValidateBehaviorRequest, stream eventStream) error {
	return s.stream(stream, pb.Engine_ENGINE_BEHAVIOR, request)
}

type traceService struct {
	pb.UnimplementedTraceServiceServer
	*dispatcher
}

func (s traceService) BuildTrace(request *pb.BuildTraceRequest, stream eventStream) error {
	return s.stream(stream, pb.Engine_ENGINE_TRACE, request)
}

type runService struct {
	pb.UnimplementedRunServiceServer
	*dispatcher
}

func (s runService) GetRun(ctx context.Context, request *pb.GetRunRequest) (*pb.Run, error) {
	return s.runs.Get(ctx, request.GetId())
}

func (s runService) ListRuns(ctx context.Context, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
	return s.runs.List(ctx, request)
}

func (s runService) WatchRun(request *pb.WatchRunRequest, stream eventStream) error {
	return s.watchers.do(func() error {
		ctx, after := stream.Context(), request.GetAfterSequence()
		run, err := s.runs.Get(ctx, request.GetId())
		if err != nil {
			return err
		}
		// The header tells a watcher that it was accepted and that events will come, however long the next takes.
		if last := run.GetLastSequence(); after >= 0 && (after < last || after == last && run.GetEndTime() == nil) {
			nameRun(ctx, run.GetId())
		}
		return s.runs.Watch(ctx, run.GetId(), after, stream.Send)
	})
}

func (s runService) CancelRun(ctx context.Context, request *pb.CancelRunRequest) (*pb.Run, error) {
	return s.runs.Cancel(ctx, request.GetId(), "a caller cancelled it")
}
