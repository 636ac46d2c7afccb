// Package server offers the service over gRPC, and over REST through a gateway
// that is itself a gRPC client, so every call takes one path.
package server

import (
	"context"
	"log/slog"
	"math"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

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
