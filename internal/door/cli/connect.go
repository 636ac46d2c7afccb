package cli

import (
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/service"
)

// connect reaches the server at address or, without one, starts the service in this process.
func connect(address string, policy service.Policy, stderr io.Writer) (conn *grpc.ClientConn, release func(), err error) {
	if address == "" {
		policy.Model = assist.FromEnvironment()
		local, err := server.Start(slog.New(slog.NewTextHandler(stderr, nil)), policy)
		if err != nil {
			return nil, nil, err
		}
		return local.Conn, local.Stop, nil
	}
	hostPort, useTLS, err := parseServer(address)
	if err != nil {
		return nil, nil, err
	}
	transport := insecure.NewCredentials()
	if useTLS {
		transport = credentials.NewTLS(&tls.Config{MinVersion: tls.VersionTLS12})
	}
	token, err := clientToken(hostPort)
	if err != nil {
		return nil, nil, err
	}
	conn, err = grpc.NewClient("passthrough:///"+hostPort,
		grpc.WithTransportCredentials(transport), grpc.WithPerRPCCredentials(bearer(token)), server.AnyResponseSize(),
		// Pings tell a silent run from a dead server. By default, gRPC would wait up to two minutes to dial again.
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 10 * time.Second}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstRetryDelay, Multiplier: 2, Jitter: 0.2, MaxDelay: maxRetryDelay},
			MinConnectTimeout: 20 * time.Second,
		}))
	return conn, func() { _ = conn.Close() }, err
}

// parseServer chooses TLS for another machine unless the address says http://,
// so that the token never crosses a network in the clear by accident.
func parseServer(address string) (hostPort string, useTLS bool, err error) {
	scheme, hostPort, hasScheme := strings.Cut(strings.TrimSuffix(address, "/"), "://")
	if !hasScheme {
		scheme, hostPort = "", scheme
	}
	if _, _, err := net.SplitHostPort(hostPort); err != nil && scheme == "https" {
		hostPort += ":443"
	}
	if _, _, err := net.SplitHostPort(hostPort); err != nil ||
		strings.ContainsAny(hostPort, "/@") || hasScheme && scheme != "http" && scheme != "https" {
		return "", false, refusal.Invalid("--server takes host:port, http://host:port or https://host:port")
	}
	return hostPort, scheme == "https" || !hasScheme && !server.IsLoopback(hostPort), nil
}

type bearer string

func (b bearer) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return map[string]string{"authorization": "Bearer " + string(b)}, nil
}

// RequireTransportSecurity leaves that choice to parseServer.
func (bearer) RequireTransportSecurity() bool { return false }
