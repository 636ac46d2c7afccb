package cli

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/engine/assist"
	"github.com/specreferee/referee/internal/service"
)

// connect reaches the server at address or, without one, starts the service in this process.
func connect(address string, policy service.Policy, stderr io.Writer) (conn *grpc.ClientConn, release func(), err error) {
	if address == "" {
		policy.Model = assist.FromEnvironment(policy.Model.Command)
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

const tokenVariable = "REFEREE_TOKEN"

func tokenFromEnvironment() (string, error) {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	if strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", refusal.Invalid("%s may hold only printable ASCII characters", tokenVariable)
	}
	return token, nil
}

func tokenFile() (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", refusal.Invalid("there is no folder for the token (%v); set %s", err, tokenVariable)
	}
	return filepath.Join(folder, "referee", "token"), nil
}

// clientToken offers the saved token only to this machine, whose server made it.
func clientToken(hostPort string) (string, error) {
	token, err := tokenFromEnvironment()
	if token != "" || err != nil || !server.IsLoopback(hostPort) {
		return token, err
	}
	path, err := tokenFile()
	if err != nil {
		return "", err
	}
	if token, err = readToken(path); errors.Is(err, fs.ErrNotExist) {
		return "", refusal.Invalid("there is no token for %s: set %s to the server's token", hostPort, tokenVariable)
	}
	return token, err
}

// serverToken gives the token, and where it is kept.
func serverToken() (token, origin string, err error) {
	if token, err = tokenFromEnvironment(); token != "" || err != nil {
		return token, tokenVariable, err
	}
	path, err := tokenFile()
	if err != nil {
		return "", "", err
	}
	if token, err = readToken(path); errors.Is(err, fs.ErrNotExist) {
		if err := createToken(path); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", "", refusal.Invalid("cannot save a token (%v); set %s", err, tokenVariable)
		}
		token, err = readToken(path)
	}
	return token, path, err
}

// scopedTokens reads the file that --tokens names, if any.
func scopedTokens(path, mainToken string) ([]server.Token, error) {
	if path == "" {
		return nil, nil
	}
	content, err := os.ReadFile(path) // It may be a pipe from a keeper of secrets.
	if err != nil {
		return nil, refusal.Invalid("--tokens: %v", err)
	}
	text, err := workspace.Text(&pb.Document{Path: path, Content: &pb.Document_Data{Data: content}})
	if err != nil {
		return nil, err
	}
	return server.ParseTokens(path, text, mainToken)
}

func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(rand.Text() + "\n")
	return errors.Join(err, file.Close())
}

func readToken(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	// Windows has no such modes; there the user's own folder keeps others out.
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return "", refusal.Invalid("%s can be read by other users; delete it to get a new token, or run chmod 600 on it", path)
	}
	content, err := os.ReadFile(path)
	if token := strings.TrimSpace(string(content)); token != "" {
		return token, nil
	}
	return "", errors.Join(refusal.Invalid("%s holds no token that can be read; delete it to get a new one", path), err)
}
