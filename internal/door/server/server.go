// Package server offers the engines over gRPC, and over REST through a gateway
// that is itself a gRPC client, so every call takes one path.
package server

import (
	"context"
	"log/slog"
	"math"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service/attempts"
)

// MaxRequestBytes is the size past which a whole request is refused.
const MaxRequestBytes = 128 << 20

// pipeBytes sizes the in-process pipe.
const pipeBytes = 256 << 10

// streamWindowBytes is how far a stream in the pipe may run ahead of its reader. Left to
// itself gRPC widens that to 16 MiB, which each REST caller who stops reading would then hold.
// The connection's window opens as data arrives, read or not, so such a stream stalls no other.
const streamWindowBytes = 64 << 10

// Service is the engines behind a gRPC server, with a connection to it that
// stays inside the process. Only the one that Serve makes asks for a token.
type Service struct {
	Conn *grpc.ClientConn
	grpc *grpc.Server
	// giving is the codec of Conn.
	giving encoding.CodecV2
}

// Start runs the service in this process, without opening a port.
func Start(log *slog.Logger, policy Policy) (*Service, error) {
	d := &dispatcher{engines: engines{policy: policy, attempts: attempts.Files{}}}
	return newService(d, chain(errorMapper{log})...).connect()
}

// interceptor wraps calls of both kinds.
type interceptor interface {
	unary(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error)
	stream(any, grpc.ServerStream, *grpc.StreamServerInfo, grpc.StreamHandler) error
}

// chain takes the outermost interceptor first.
func chain(interceptors ...interceptor) (options []grpc.ServerOption) {
	for _, each := range interceptors {
		options = append(options, grpc.ChainUnaryInterceptor(each.unary), grpc.ChainStreamInterceptor(each.stream))
	}
	return options
}

func newService(d *dispatcher, options ...grpc.ServerOption) *Service {
	giving, taking := newHandover()
	options = append(options, grpc.ForceServerCodecV2(taking), grpc.MaxRecvMsgSize(MaxRequestBytes), grpc.WaitForHandlers(true))
	s := &Service{grpc: grpc.NewServer(options...), giving: giving}
	pb.RegisterContractServiceServer(s.grpc, contractService{dispatcher: d})
	pb.RegisterGateServiceServer(s.grpc, gateService{dispatcher: d})
	pb.RegisterBehaviorServiceServer(s.grpc, behaviorService{dispatcher: d})
	pb.RegisterTraceServiceServer(s.grpc, traceService{dispatcher: d})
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
		grpc.WithStaticStreamWindowSize(streamWindowBytes), grpc.WithStaticConnWindowSize(pipeBytes),
		AnyResponseSize(), grpc.WithDefaultCallOptions(grpc.ForceCodecV2(s.giving)),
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
