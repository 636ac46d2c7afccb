package server_test

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/door/server"
	"github.com/specreferee/referee/internal/service"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

const token = "letmein"

// running is a server on a loopback port, with a gRPC connection to it.
type running struct {
	address string
	conn    *grpc.ClientConn
	// stop begins the graceful stop, and stopped is closed when it is over.
	stop    context.CancelFunc
	stopped chan struct{}
}

func serve(t *testing.T) *running {
	t.Helper()
	return serveWith(t, service.Policy{})
}

func serveWith(t *testing.T, policy service.Policy) *running {
	t.Helper()
	return serveAs(t, server.Config{Policy: policy, Runs: run.Config{Workers: 2}})
}

func openStore(t *testing.T, path string) *store.Store {
	t.Helper()
	db, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

// serveAs fills in what a test leaves out of the configuration.
func serveAs(t *testing.T, config server.Config) *running {
	t.Helper()
	if config.Store == nil {
		config.Store = openStore(t, filepath.Join(t.TempDir(), "runs.db"))
	}
	config.Token, config.Grace, config.Log = token, cmp.Or(config.Grace, time.Minute), cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	r := &running{address: listener.Addr().String(), stop: stop, stopped: make(chan struct{})}
	go func() {
		defer close(r.stopped)
		if err := server.Serve(ctx, listener, config); err != nil {
			t.Error(err)
		}
	}()
	if r.conn, err = grpc.NewClient(r.address, grpc.WithTransportCredentials(insecure.NewCredentials())); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		r.conn.Close()
		<-r.stopped
	})
	return r
}

func withToken(ctx context.Context, value string) context.Context {
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+value)
}

// restRequest is a POST that the server accepts, for a test to spoil.
func (r *running) restRequest(t *testing.T, route string, body io.Reader) *http.Request {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+r.address+route, body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	request.Header.Set("Authorization", "Bearer "+token)
	return request
}

func send(t *testing.T, request *http.Request) (status int, body []byte) {
	t.Helper()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, body
}

func (r *running) post(t *testing.T, route string, message proto.Message) (status int, body []byte) {
	t.Helper()
	encoded, err := protojson.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	return send(t, r.restRequest(t, route, bytes.NewReader(encoded)))
}

func read(t *testing.T, path string) *pb.Document {
	t.Helper()
	document, err := workspace.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	document.Path = filepath.Base(path)
	return document
}

func exampleRequest(t *testing.T) *pb.GenerateContractsRequest {
	t.Helper()
	source := read(t, testenv.Root("testdata", "examples", "orders", "spec.md"))
	return &pb.GenerateContractsRequest{Input: &pb.GenerateContractsRequest_Source{Source: source}}
}
