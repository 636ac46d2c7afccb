package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
	"google.golang.org/grpc/status"

	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

// Config is what the operator decides.
type Config struct {
	Policy service.Policy
	// Token is the main bearer token, which has every scope, and Tokens are the others.
	Token  string
	Tokens []Token
	// MaxCalls bounds the inline calls and admissions under way, and MaxWatchers the calls that follow a run.
	MaxCalls, MaxWatchers int
	// KeepAlive is how often a stream of server-sent events gets a comment.
	KeepAlive time.Duration
	// TLS is nil for plain text.
	TLS *tls.Config
	// Grace is how long calls under way may go on after the stop begins.
	Grace time.Duration
	Log   *slog.Logger
	// Store is the open database, and Runs says how this server takes part in its runs.
	Store *store.Store
	Runs  run.Config
}

// Serve answers gRPC and REST on the listener until ctx ends, and then lets
// the calls under way finish.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	config.MaxCalls = cmp.Or(config.MaxCalls, service.DefaultMaxCalls)
	config.MaxWatchers = cmp.Or(config.MaxWatchers, service.DefaultMaxWatchers)
	svc := service.NewShared(config.Policy, config.MaxCalls, config.MaxWatchers)
	seen, tokens := observer{config.Log, newMetrics(config.Store, svc)}, newKeyring(config.Token, config.Tokens)
	config.Runs.Ended, config.Runs.Log = seen.runEnded, config.Log
	if err := svc.StartRuns(config.Store, config.Runs); err != nil {
		return err
	}
	defer svc.Runs().Stop(ctx)
	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	health := newReadiness(ctx)
	following.Go(func() { health.follow(config.Store) })

	grpcServer := newGRPCServer(svc, seen, errorMapper{config.Log}, guard{tokens, svc})
	healthpb.RegisterHealthServer(grpcServer, health)
	reflection.Register(grpcServer)
	local, err := connect(grpcServer)
	if err != nil {
		return err
	}
	defer local.Stop()
	handler, err := newDoor(ctx, local, tokens, seen, cmp.Or(config.KeepAlive, defaultKeepAlive))
	if err != nil {
		return err
	}

	port := newHTTPServer(handler, config)
	failed := make(chan error, 1)
	go func() {
		if config.TLS != nil {
			failed <- port.ServeTLS(listener, "", "")
		} else {
			failed <- port.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return drain(ctx, port, svc, config)
	}
}

// drain closes the port, and gives the calls and runs under way their grace.
func drain(ctx context.Context, port *http.Server, svc *service.Service, config Config) error {
	config.Log.Info("draining", "grace", config.Grace.String())
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), config.Grace)
	defer cancel()
	var draining sync.WaitGroup
	draining.Go(func() { svc.Runs().Stop(grace) })
	err := port.Shutdown(grace)
	draining.Wait()
	if err != nil {
		// Watchers have just been told to go elsewhere.
		const timeToFlush = time.Second
		moment, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeToFlush)
		defer cancel()
		err = port.Shutdown(moment)
	}
	if err != nil {
		config.Log.Warn("cancelling the calls that outlasted the grace period", "grace", config.Grace.String())
	}
	svc.HangUp()
	return port.Close()
}

func newHTTPServer(handler http.Handler, config Config) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)
	return &http.Server{
		Handler:   handler,
		Protocols: &protocols,
		// A gRPC client puts all its calls on one connection. It should meet the server's limits, not wait at HTTP/2's.
		HTTP2:             &http.HTTP2Config{MaxConcurrentStreams: 2 * (config.MaxCalls + config.MaxWatchers + service.DefaultMaxCalls)},
		TLSConfig:         config.TLS,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       5 * time.Minute,
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
}

// IsLoopback reports whether a host:port is on this machine alone. It looks up
// no name, so only localhost and literal addresses count.
func IsLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	ip, notIP := netip.ParseAddr(host)
	return err == nil && (strings.ToLower(host) == "localhost" || notIP == nil && ip.Unmap().IsLoopback())
}

const (
	pingInterval     = time.Second
	databasePatience = 3 * time.Second
)

// readiness is the gRPC health service, which /readyz asks too.
type readiness struct {
	*health.Server
	// serving ends when the drain begins.
	serving context.Context
}

func newReadiness(serving context.Context) readiness {
	r := readiness{health.NewServer(), serving}
	r.setDatabase(true)
	return r
}

func (r readiness) setDatabase(answers bool) {
	for name, isHealthy := range service.Health(answers) {
		state := healthpb.HealthCheckResponse_NOT_SERVING
		if isHealthy {
			state = healthpb.HealthCheckResponse_SERVING
		}
		r.SetServingStatus(name, state)
	}
}

// follow keeps the health true to the database until the drain begins.
func (r readiness) follow(db *store.Store) {
	for {
		select {
		case <-r.serving.Done():
			r.Shutdown()
			return
		case <-time.After(pingInterval):
			ctx, cancel := context.WithTimeout(r.serving, databasePatience)
			r.setDatabase(db.Ping(ctx) == nil)
			cancel()
		}
	}
}

// Watch ends with the drain, which would otherwise wait out its grace for a load balancer's stream.
func (r readiness) Watch(request *healthpb.HealthCheckRequest, stream healthpb.Health_WatchServer) error {
	ctx, cancel := context.WithCancel(stream.Context())
	defer cancel()
	defer context.AfterFunc(r.serving, cancel)()
	if err := r.Server.Watch(request, healthStream{stream, ctx}); r.serving.Err() == nil {
		return err
	}
	_ = stream.Send(&healthpb.HealthCheckResponse{Status: healthpb.HealthCheckResponse_NOT_SERVING}) // The status says so too.
	return status.Error(codes.Unavailable, "the server is stopping")
}

type healthStream struct {
	healthpb.Health_WatchServer
	ctx context.Context
}

func (s healthStream) Context() context.Context { return s.ctx }
