package server

import (
	"context"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run/store"
)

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
