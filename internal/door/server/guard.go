package server

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
)

// guard holds every call to its token's scopes. It finds the token from the
// credential itself, which the gateway forwards, and believes no other header.
type guard struct {
	tokens keyring
	*dispatcher
}

func isHealthMethod(method string) bool { return strings.HasPrefix(method, "/grpc.health.v1.Health/") }

// scopesOf gives what a method needs whatever its request. One that is not listed is closed to all.
func scopesOf(method string) (scopes []Scope, isListed bool) {
	switch method {
	case pb.ContractService_GenerateContracts_FullMethodName, pb.ContractService_GenerateContractsStream_FullMethodName,
		pb.ContractService_ValidateContract_FullMethodName, pb.ContractService_ValidateContractStream_FullMethodName,
		pb.TraceService_BuildTrace_FullMethodName,
		pb.RunService_GetRun_FullMethodName, pb.RunService_ListRuns_FullMethodName, pb.RunService_WatchRun_FullMethodName:
		return []Scope{ScopeRead}, true
	case pb.GateService_RunGate_FullMethodName:
		return []Scope{ScopeExec}, true
	case pb.BehaviorService_ValidateBehavior_FullMethodName:
		return []Scope{ScopeProbe}, true
	case pb.RunService_CancelRun_FullMethodName,
		"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo":
		return nil, true
	}
	return nil, false
}

func scopesToStart(engine pb.Engine) []Scope {
	switch engine {
	case pb.Engine_ENGINE_GENERATE, pb.Engine_ENGINE_VALIDATE, pb.Engine_ENGINE_TRACE:
		return []Scope{ScopeRead}
	case pb.Engine_ENGINE_GATE:
		return []Scope{ScopeExec}
	case pb.Engine_ENGINE_BEHAVIOR:
		return []Scope{ScopeProbe}
	}
	return allScopes
}

func (g guard) permitMethod(ctx context.Context, method string) (*Token, error) {
	var token *Token
	if headers := metadata.ValueFromIncomingContext(ctx, "authorization"); len(headers) > 0 {
		token = g.tokens.find(headers[0])
	}
	if token == nil {
		return nil, errToken
	}
	noteOf(ctx).caller = token.Name
	scopes, isListed := scopesOf(method)
	if !isListed {
		return nil, refusal.At(refusal.ScopeMissing, nil, "no scope allows this method")
	}
	return token, token.require(scopes...)
}

// permitRequest checks the scopes that depend on what is asked.
func (g guard) permitRequest(ctx context.Context, token *Token, request any) error {
	if assisted, _ := request.(interface{ GetAssist() bool }); assisted != nil && assisted.GetAssist() {
		return token.require(ScopeExec)
	}
	switch request := request.(type) {
	case *pb.ValidateBehaviorRequest:
		if lacksExec := token.require(ScopeExec); lacksExec != nil {
			return g.admitWithoutExec(ctx, request, lacksExec)
		}
	case *pb.CancelRunRequest:
		run, err := g.runs.Get(ctx, request.GetId())
		if err != nil {
			return err
		}
		noteOf(ctx).run = run.GetId()
		return token.require(scopesToStart(run.GetEngine())...)
	}
	return nil
}

// admitWithoutExec tries a request as a server without --allow-exec would. The request
// alone decides whether it runs commands, so what passes here runs none on any worker.
func (g guard) admitWithoutExec(ctx context.Context, request *pb.ValidateBehaviorRequest, lacksExec error) error {
	limited := g.engines
	limited.policy.AllowExec = false
	err := g.calls.do(func() error { return limited.admit(ctx, request) })
	if refused, ok := errors.AsType[*refusal.Error](err); ok && refused.Reason == refusal.ExecForbidden {
		return lacksExec
	}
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
