package server

import (
	"context"
	"errors"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service"
)

type eventStream = grpc.ServerStreamingServer[pb.Event]

// handlers hands each RPC to the service.
type handlers struct {
	pb.UnimplementedContractServiceServer
	pb.UnimplementedGateServiceServer
	pb.UnimplementedBehaviorServiceServer
	pb.UnimplementedTraceServiceServer
	pb.UnimplementedRunServiceServer
	service *service.Service
}

func (h handlers) register(server *grpc.Server) {
	pb.RegisterContractServiceServer(server, h)
	pb.RegisterGateServiceServer(server, h)
	pb.RegisterBehaviorServiceServer(server, h)
	pb.RegisterTraceServiceServer(server, h)
	if h.service.Runs() != nil {
		pb.RegisterRunServiceServer(server, h)
	}
}

func registerREST(ctx context.Context, gateway *runtime.ServeMux, conn *grpc.ClientConn) error {
	return errors.Join(
		pb.RegisterContractServiceHandler(ctx, gateway, conn),
		pb.RegisterGateServiceHandler(ctx, gateway, conn),
		pb.RegisterBehaviorServiceHandler(ctx, gateway, conn),
		pb.RegisterTraceServiceHandler(ctx, gateway, conn),
		pb.RegisterRunServiceHandler(ctx, gateway, conn),
	)
}

func (h handlers) GenerateContracts(ctx context.Context, request *pb.GenerateContractsRequest) (*pb.GenerateContractsResponse, error) {
	report, accepted, err := h.service.Call(ctx, request, nameRun(ctx))
	return &pb.GenerateContractsResponse{Report: report, Run: accepted}, err
}

func (h handlers) ValidateContract(ctx context.Context, request *pb.ValidateContractRequest) (*pb.ValidateContractResponse, error) {
	report, accepted, err := h.service.Call(ctx, request, nameRun(ctx))
	return &pb.ValidateContractResponse{Report: report, Run: accepted}, err
}

func (h handlers) GenerateContractsStream(request *pb.GenerateContractsRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) ValidateContractStream(request *pb.ValidateContractRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) RunGate(request *pb.RunGateRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) ValidateBehavior(request *pb.ValidateBehaviorRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) BuildTrace(request *pb.BuildTraceRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) GetRun(ctx context.Context, request *pb.GetRunRequest) (*pb.Run, error) {
	return h.service.Runs().Get(ctx, request.GetId())
}

func (h handlers) ListRuns(ctx context.Context, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
	return h.service.Runs().List(ctx, request)
}

func (h handlers) WatchRun(request *pb.WatchRunRequest, stream eventStream) error {
	return h.service.Watch(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) CancelRun(ctx context.Context, request *pb.CancelRunRequest) (*pb.Run, error) {
	return h.service.Runs().Cancel(ctx, request.GetId(), "a caller cancelled it")
}

// RunIDHeader gives a caller the id of a run that it waits for, before the run has any event.
const RunIDHeader = "referee-run-id"

// nameRun tells the caller and the log which run a call is about.
func nameRun(ctx context.Context) service.NameRun {
	return func(id string) {
		noteOf(ctx).run = id
		_ = grpc.SendHeader(ctx, metadata.Pairs(RunIDHeader, id)) // If the caller has left, the next step finds that out.
	}
}
