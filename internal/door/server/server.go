// Package server offers the service over gRPC, and over REST through a gateway
// that is itself a gRPC client, so every call takes one path.
package server

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"net"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service"
)

// MaxRequestBytes is the size past which a whole request is refused.
const MaxRequestBytes = 128 << 20

// pipeBytes sizes the in-process pipe.
const pipeBytes = 256 << 10

// streamWindowBytes is how far a stream in the pipe may run ahead of its reader. Left to
// itself gRPC widens that to 16 MiB, which each REST caller who stops reading would then hold.
// The connection's window opens as data arrives, read or not, so such a stream stalls no other.
const streamWindowBytes = 64 << 10

// Local is a gRPC server, with a connection to it that stays inside the process.
// Only the one that Serve makes asks for a token.
type Local struct {
	Conn *grpc.ClientConn
	grpc *grpc.Server
}

// Start runs the service in this process, without opening a port.
func Start(log *slog.Logger, policy service.Policy) (*Local, error) {
	return connect(newGRPCServer(service.New(policy), errorMapper{log}))
}

// interceptor wraps calls of both kinds.
type interceptor interface {
	unary(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error)
	stream(any, grpc.ServerStream, *grpc.StreamServerInfo, grpc.StreamHandler) error
}

// newGRPCServer takes the outermost interceptor first.
func newGRPCServer(svc *service.Service, interceptors ...interceptor) *grpc.Server {
	options := []grpc.ServerOption{grpc.MaxRecvMsgSize(MaxRequestBytes), grpc.WaitForHandlers(true)}
	for _, each := range interceptors {
		options = append(options, grpc.ChainUnaryInterceptor(each.unary), grpc.ChainStreamInterceptor(each.stream))
	}
	server := grpc.NewServer(options...)
	handlers{service: svc}.register(server)
	return server
}

func connect(server *grpc.Server) (*Local, error) {
	pipe := bufconn.Listen(pipeBytes)
	conn, err := grpc.NewClient("passthrough:///referee",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithStaticStreamWindowSize(streamWindowBytes), grpc.WithStaticConnWindowSize(pipeBytes),
		AnyResponseSize(),
	)
	if err != nil {
		return nil, err
	}
	go func() { _ = server.Serve(pipe) }() // It ends only when Stop closes the pipe.
	return &Local{conn, server}, nil
}

// AnyResponseSize lifts a client's limit of 4 MiB, which a large report passes.
func AnyResponseSize() grpc.DialOption {
	return grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32))
}

// Stop cancels the calls under way, and returns when their work has ended.
func (l *Local) Stop() {
	_ = l.Conn.Close() // It fails only if it is closed already.
	l.grpc.Stop()
}

type eventStream = grpc.ServerStreamingServer[pb.Event]

// handlers hands each RPC to the service.
type handlers struct {
	pb.UnimplementedContractServiceServer
	pb.UnimplementedGateServiceServer
	pb.UnimplementedBehaviorServiceServer
	pb.UnimplementedTraceServiceServer
	pb.UnimplementedCheckServiceServer
	pb.UnimplementedRunServiceServer
	service *service.Service
}

func (h handlers) register(server *grpc.Server) {
	pb.RegisterContractServiceServer(server, h)
	pb.RegisterGateServiceServer(server, h)
	pb.RegisterBehaviorServiceServer(server, h)
	pb.RegisterTraceServiceServer(server, h)
	pb.RegisterCheckServiceServer(server, h)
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
		pb.RegisterCheckServiceHandler(ctx, gateway, conn),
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

func (h handlers) ListReviews(ctx context.Context, request *pb.ListReviewsRequest) (*pb.Reviews, error) {
	return h.service.ListReviews(ctx, request)
}

func (h handlers) AcceptFinding(ctx context.Context, request *pb.AcceptFindingRequest) (*pb.Acceptance, error) {
	return h.service.AcceptFinding(ctx, request)
}

func (h handlers) RevokeAcceptance(ctx context.Context, request *pb.RevokeAcceptanceRequest) (*pb.Acceptance, error) {
	return h.service.RevokeAcceptance(ctx, request)
}

func (h handlers) ValidateBehavior(request *pb.ValidateBehaviorRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) BuildTrace(request *pb.BuildTraceRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) CheckFeature(request *pb.CheckFeatureRequest, stream eventStream) error {
	return h.service.Stream(stream.Context(), request, nameRun(stream.Context()), stream.Send)
}

func (h handlers) GetRun(ctx context.Context, request *pb.GetRunRequest) (*pb.Run, error) {
	return h.service.Runs().Get(ctx, request.GetId())
}

func (h handlers) ListRuns(ctx context.Context, request *pb.ListRunsRequest) (*pb.ListRunsResponse, error) {
	return h.service.ListRuns(ctx, request)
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
