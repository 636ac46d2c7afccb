// Package server offers the engines over gRPC, and over REST through a gateway
// that is itself a gRPC client, so every call takes one path.
package server

import (
	"context"
	"log/slog"
	"math"
	"net"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/gate/attempts"
)

// MaxRequestBytes is the size past which a whole request is refused.
const MaxRequestBytes = 128 << 20

// pipeBytes sizes the in-process pipe and its flow control.
const pipeBytes = 256 << 10

// Service is the engines behind a gRPC server, with a connection to it that
// stays inside the process. It asks for no token: Serve guards the port.
type Service struct {
	Conn *grpc.ClientConn
	grpc *grpc.Server
}

// Start runs the service in this process, without opening a port.
func Start(log *slog.Logger, policy Policy) (*Service, error) {
	return newService(log, &dispatcher{engines: engines{policy, attempts.Files{}}}).connect()
}

func newService(log *slog.Logger, d *dispatcher) *Service {
	errs := errorMapper{log}
	recovered := recovery.WithRecoveryHandler(errs.fromPanic)
	s := &Service{grpc: grpc.NewServer(
		grpc.MaxRecvMsgSize(MaxRequestBytes),
		grpc.ChainUnaryInterceptor(recovery.UnaryServerInterceptor(recovered), errs.unary),
		grpc.ChainStreamInterceptor(recovery.StreamServerInterceptor(recovered), errs.stream),
		grpc.WaitForHandlers(true),
	)}
	pb.RegisterContractServiceServer(s.grpc, contractService{dispatcher: d})
	pb.RegisterGateServiceServer(s.grpc, gateService{dispatcher: d})
	pb.RegisterBehaviorServiceServer(s.grpc, behaviorService{dispatcher: d})
	if d.runs != nil {
		pb.RegisterRunServiceServer(s.grpc, runService{dispatcher: d})
	}
	return s
}

func (s *Service) connect() (_ *Service, err error) {
	pipe := bufconn.Listen(pipeBytes)
	s.Conn, err = grpc.NewClient("passthrough:///referee",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return pipe.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		AnyResponseSize(),
	)
	if err != nil {
		return nil, err
	}
	go func() { _ = s.grpc.Serve(pipe) }() // It ends only when Stop closes the pipe.
	return s, nil
}

// AnyResponseSize lifts a client's limit of 4 MiB, which a large report passes.
func AnyResponseSize() grpc.DialOption {
	return grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32))
}

// Stop cancels the calls under way, and returns when their work has ended.
func (s *Service) Stop() {
	_ = s.Conn.Close() // It fails only if it is closed already.
	s.grpc.Stop()
}
