package faults_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

const largeEvents, largeEventBytes = 800, 24 << 10

// Runs end while their watchers read nothing, so they never waited for them.
// Afterwards the watchers still get every event, which the server therefore did not drop.
func TestStalledWatchersHoldUpNoRunAndCostLittleMemory(t *testing.T) {
	t.Parallel()
	const watchersOfEachKind, megabytes = 20, largeEvents * largeEventBytes / 1e6
	ctx, database := begin(t), newSQLite(t)
	s, own, releaseOwn := heldGate(ctx, t, database) // The gate keeps the server's one worker from the large run.
	all := servers{s}
	large, err := all.submit(ctx, 0, generation(t, "large"))
	must(t, err)
	before := s.peakMegabytes()

	var overGRPC eventStream
	var overREST io.Reader
	for range watchersOfEachKind {
		conn := s.connect()
		openWatcher(ctx, t, conn, own)
		overGRPC = openWatcher(ctx, t, conn, large)
	}
	releaseLarge := workVerbosely(ctx, t, database)
	for range watchersOfEachKind {
		body := s.get(ctx, "/v1/runs/"+large+":watch")
		t.Cleanup(func() { body.Close() })
		overREST = body
	}
	releaseLarge()
	events, _ := all.outcome(ctx, t, large, pb.RunState_RUN_STATE_COMPLETED)
	releaseOwn()
	all.outcome(ctx, t, own, pb.RunState_RUN_STATE_COMPLETED)

	each := (s.peakMegabytes() - before) / (2 * watchersOfEachKind)
	if t.Logf("%d events of %.1f MB in all; a stalled watcher costs %.2f MB", len(events), megabytes, each); each > megabytes/4 {
		t.Error("the server keeps what its watchers have not read")
	}
	resumed, err := receiveAll(overGRPC)
	must(t, err)
	if len(events) < largeEvents || !sameEvents(resumed, events) || !sameEvents(eventLines(t, overREST), events) {
		t.Error("a watcher that read on did not get the run's events")
	}
}

// workVerbosely makes this process a worker, whose run gives many large events once it is released.
// A real engine would take a minute to say as much, and its own memory would hide the watchers'.
func workVerbosely(ctx context.Context, t *testing.T, database string) (release func()) {
	t.Helper()
	released, release := context.WithCancel(ctx)
	output := &pb.Attachment{Document: workspace.TextDocument("", strings.Repeat("0", largeEventBytes))}
	checks := slices.Repeat([]check.Check[any]{{ID: "verbose", Run: func(_ context.Context, pass *check.Pass, _ any) error {
		<-released.Done()
		pass.Attach(output)
		return nil
	}}}, largeEvents)
	execute := func(ctx context.Context, engine pb.Engine, _ []byte, events *check.Stream) (*pb.Report, error) {
		report, err := check.Run(ctx, events, engine, checks, nil)
		return &pb.Report{Verdict: report.GetVerdict()}, err
	}
	db, err := store.Open(ctx, database)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	worker, err := run.Start(db, run.Config{Workers: 1, Execute: execute, Log: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { worker.Stop(ctx) })
	return release
}

func openWatcher(ctx context.Context, tb testing.TB, conn *grpc.ClientConn, id string) eventStream {
	tb.Helper()
	stream, err := pb.NewRunServiceClient(conn).WatchRun(ctx, &pb.WatchRunRequest{Id: id})
	must(tb, err)
	return stream
}

func eventLines(t *testing.T, body io.Reader) (events []*pb.Event) {
	t.Helper()
	for lines := json.NewDecoder(body); lines.More(); {
		var line struct{ Result json.RawMessage }
		event := &pb.Event{}
		must(t, lines.Decode(&line))
		must(t, protojson.Unmarshal(line.Result, event))
		events = append(events, event)
	}
	return events
}
