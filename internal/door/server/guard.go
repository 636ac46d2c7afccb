package server

import (
	"context"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/service"
)

// guard holds every call to its token's scopes. It finds the token from the
// credential itself, which the gateway forwards, and believes no other header.
type guard struct {
	tokens  keyring
	service *service.Service
}

func isHealthMethod(method string) bool { return strings.HasPrefix(method, "/grpc.health.v1.Health/") }

func (g guard) permitMethod(ctx context.Context, method string) (*Token, error) {
	var token *Token
	if headers := metadata.ValueFromIncomingContext(ctx, "authorization"); len(headers) > 0 {
		token = g.tokens.find(headers[0])
	}
	if token == nil {
		return nil, errToken
	}
	noteOf(ctx).caller = token.Name
	if strings.HasPrefix(method, "/grpc.reflection.") {
		return token, nil
	}
	return token, service.PermitMethod(token.User, method)
}

func (g guard) permitRequest(ctx context.Context, token *Token, request any) error {
	cancel, isCancel := request.(*pb.CancelRunRequest)
	if !isCancel {
		return g.service.PermitRequest(ctx, token.User, request)
	}
	run, err := g.service.PermitCancel(ctx, token.User, cancel.GetId())
	noteOf(ctx).run = run.GetId()
	return err
}

func (g guard) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if isHealthMethod(info.FullMethod) {
		return handle(ctx, request)
	}
	token, err := g.permitMethod(ctx, info.FullMethod)
	if err == nil {
		err = g.permitRequest(ctx, token, request)
	}
	if err != nil {
		return nil, err
	}
	return handle(ctx, request)
}

func (g guard) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
	if isHealthMethod(info.FullMethod) {
		return handle(service, stream)
	}
	token, err := g.permitMethod(stream.Context(), info.FullMethod)
	if err != nil {
		return err
	}
	return handle(service, guardedStream{stream, g, token})
}

type guardedStream struct {
	grpc.ServerStream
	guard guard
	token *Token
}

func (s guardedStream) RecvMsg(request any) error {
	if err := s.ServerStream.RecvMsg(request); err != nil {
		return err
	}
	return s.guard.permitRequest(s.Context(), s.token, request)
}
