package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/service"
)

// Token is a bearer token, with the user that it stands for.
type Token struct {
	service.User
	Secret string
}

const (
	mainTokenName = "main"
	shortestToken = 16
	longestName   = 64
)

func mainToken(secret string) Token {
	return Token{service.User{Name: mainTokenName, Scopes: service.AllScopes}, secret}
}

// ParseTokens reads lines of "NAME SCOPE,SCOPE TOKEN" for the tokens beside the main one.
// A refusal quotes nothing, since a token may stand in any column of a bad line.
func ParseTokens(path, text, mainSecret string) ([]Token, error) {
	var tokens []Token
	names, secrets := map[string]bool{mainTokenName: true}, map[string]bool{mainSecret: true}
	for i, line := range strings.Split(text, "\n") {
		fields := strings.Fields(line)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		token, fault := parseToken(fields)
		switch {
		case fault != "":
		case names[token.Name]:
			fault = "the name is taken, by an earlier line or by the " + mainTokenName + " token"
		case secrets[token.Secret]:
			fault = "the token is the same as an earlier line's or as the " + mainTokenName + " token"
		}
		if fault != "" {
			return nil, refusal.At(refusal.DocumentMalformed, &pb.Location{Path: path, Line: int32(i + 1)}, "%s", fault)
		}
		names[token.Name], secrets[token.Secret], tokens = true, true, append(tokens, token)
	}
	return tokens, nil
}

func parseToken(fields []string) (token Token, fault string) {
	if len(fields) != 3 {
		return token, "a line has three words: a name, scopes joined by commas, and the token"
	}
	token = Token{service.User{Name: fields[0]}, fields[2]}
	for scope := range strings.SplitSeq(strings.ToLower(fields[1]), ",") {
		if token.Scopes = append(token.Scopes, service.Scope(scope)); !slices.Contains(service.AllScopes, service.Scope(scope)) {
			return token, "the second word may hold only the scopes read, exec, probe and accept, joined by commas"
		}
	}
	switch {
	case strings.ContainsFunc(token.Name+token.Secret, func(r rune) bool { return r < ' ' || r > '~' }):
		fault = "a name and a token may hold only printable ASCII characters"
	case len(token.Name) > longestName:
		fault = fmt.Sprintf("a name has at most %d characters", longestName)
	case len(token.Secret) < shortestToken:
		fault = fmt.Sprintf("a token has at least %d characters", shortestToken)
	}
	return token, fault
}

// keyring finds a token by its digest, so the time that takes tells nothing of a secret.
type keyring map[[sha256.Size]byte]*Token

func newKeyring(mainSecret string, others []Token) keyring {
	ring := keyring{}
	for _, token := range append(slices.Clone(others), mainToken(mainSecret)) {
		ring[sha256.Sum256([]byte(token.Secret))] = &token
	}
	return ring
}

// find gives the token of an Authorization header, or nil.
func (k keyring) find(header string) *Token {
	scheme, secret, _ := strings.Cut(header, " ")
	if secret = strings.TrimSpace(secret); secret == "" || !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	return k[sha256.Sum256([]byte(secret))]
}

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
	return handle(service.WithCaller(ctx, token.User), request)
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

func (s guardedStream) Context() context.Context {
	return service.WithCaller(s.ServerStream.Context(), s.token.User)
}

func (s guardedStream) RecvMsg(request any) error {
	if err := s.ServerStream.RecvMsg(request); err != nil {
		return err
	}
	return s.guard.permitRequest(s.Context(), s.token, request)
}
