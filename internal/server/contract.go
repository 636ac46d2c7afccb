package server

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/assist"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/generate"
	"github.com/specreferee/referee/internal/validate"
)

type contractService struct {
	pb.UnimplementedContractServiceServer
	model assist.Settings
}

func (s contractService) generate(ctx context.Context, request *pb.GenerateContractsRequest, events *check.Stream) (*pb.Report, error) {
	if !request.GetAssist() {
		return generate.Run(ctx, request, events)
	}
	model, err := s.model.Open()
	if err != nil {
		return nil, err
	}
	return model.Generate(ctx, request, events, generate.Run)
}

func (s contractService) GenerateContracts(ctx context.Context, request *pb.GenerateContractsRequest) (*pb.GenerateContractsResponse, error) {
	report, err := s.generate(ctx, request, nil)
	return &pb.GenerateContractsResponse{Report: report}, err
}

func (s contractService) GenerateContractsStream(request *pb.GenerateContractsRequest, stream grpc.ServerStreamingServer[pb.Event]) error {
	return streamRun(stream, request, s.generate)
}

func (contractService) ValidateContract(ctx context.Context, request *pb.ValidateContractRequest) (*pb.ValidateContractResponse, error) {
	report, err := validate.Run(ctx, request, nil)
	return &pb.ValidateContractResponse{Report: report}, err
}

func (contractService) ValidateContractStream(request *pb.ValidateContractRequest, stream grpc.ServerStreamingServer[pb.Event]) error {
	return streamRun(stream, request, validate.Run)
}

type engine[Request any] func(context.Context, Request, *check.Stream) (*pb.Report, error)

func streamRun[Request any](stream grpc.ServerStreamingServer[pb.Event], request Request, run engine[Request]) error {
	events := check.NewStream(stream.Send)
	report, err := run(stream.Context(), request, events)
	if err != nil {
		return err
	}
	return events.Finish(report)
}
