package faults_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func behavior(url, tasks string) *pb.ValidateBehaviorRequest {
	contract := workspace.TextDocument("contract.md", "## Target\n- Type: API\n\n## User Tasks\n"+tasks)
	return &pb.ValidateBehaviorRequest{
		Basis: &pb.ValidateBehaviorRequest_Contract{Contract: contract}, Url: url, StepTimeoutSeconds: 200, Detach: true,
	}
}

func TestBehaviorRunOfAKilledServerIsNotReplayed(t *testing.T) {
	t.Parallel()
	ctx := begin(t)
	var charges atomic.Int32
	target := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost && charges.Add(1) == 1 {
			<-request.Context().Done()
		}
	}))
	t.Cleanup(target.Close)
	s := newServer(t, newSQLite(t), "--lease", "2s", "--workers", "1", "--allow-target", target.URL).start(ctx)
	request := behavior(target.URL, "1. A card is charged.\n   ```steps\n   POST /charges\n   expect status 200\n   ```\n")
	request.RequestId = "charge"
	id, err := servers{s}.submit(ctx, 0, request)
	must(t, err)
	await(ctx, t, "the target is asked", func() bool { return charges.Load() > 0 })
	s.kill()
	all := servers{s.start(ctx)}

	_, restarts := all.outcome(ctx, t, id, pb.RunState_RUN_STATE_INTERRUPTED)
	again, err := all.submit(ctx, 0, request)
	must(t, err)
	// The one worker would do a replay before it came to a later run.
	later, err := all.submit(ctx, 0, generation(t, "later"))
	must(t, err)
	all.outcome(ctx, t, later, pb.RunState_RUN_STATE_COMPLETED)
	if restarts > 0 || again != id || charges.Load() != 1 {
		t.Errorf("%d restarts and %d charges; a repeat of %s gave %s", restarts, charges.Load(), id, again)
	}
}

// heldGate starts a server with a gate under way, which lasts until it is released.
func heldGate(ctx context.Context, tb testing.TB, database string, args ...string) (s *server, id string, release func()) {
	tb.Helper()
	root := testenv.NewTree(tb, "hold", "")
	hold := filepath.Join(root.Dir, "hold")
	s = newServer(tb, database, append(args, "--workers", "1", "--workspace-root", root.Dir, "--allow-exec", "--uncontained")...).start(ctx)
	id, err := servers{s}.submit(ctx, 0, gate(root, "held", "while test -e '"+hold+"'; do sleep 0.1; done"))
	must(tb, err)
	await(ctx, tb, "the gate is under way", s.wasBusy)
	return s, id, func() { must(tb, os.Remove(hold)) }
}

func TestSIGTERMLetsARunFinishAndLeavesTheQueue(t *testing.T) {
	t.Parallel()
	ctx := begin(t)
	s, id, release := heldGate(ctx, t, newSQLite(t), "--grace", "1h")
	queued, err := servers{s}.submit(ctx, 0, generation(t, "queued"))
	must(t, err)
	watcher, err := pb.NewRunServiceClient(s.conn).WatchRun(ctx, &pb.WatchRunRequest{Id: id})
	must(t, err)
	first, err := watcher.Recv()
	must(t, err)

	wait := s.terminate()
	await(ctx, t, "the server drains", func() bool {
		health, _ := grpc_health_v1.NewHealthClient(s.conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
		return health.GetStatus() != grpc_health_v1.HealthCheckResponse_SERVING
	})
	release()
	rest, err := receiveAll(watcher)
	must(t, err)
	must(t, wait())

	all := servers{s.start(ctx)}
	replay, restarts := all.outcome(ctx, t, id, pb.RunState_RUN_STATE_COMPLETED)
	if restarts > 0 || !sameEvents(append([]*pb.Event{first}, rest...), replay) {
		t.Errorf("the watcher saw %v after the first event, and a replay gives %v", rest, replay)
	}
	all.outcome(ctx, t, queued, pb.RunState_RUN_STATE_COMPLETED)
}

func TestSIGTERMHandsOverARunThatOutlastsTheGrace(t *testing.T) {
	t.Parallel()
	ctx := begin(t)
	// No lease passes in this test, so only the server that stops can queue the run again.
	s, id, release := heldGate(ctx, t, newSQLite(t), "--grace", "100ms", "--lease", "1h")
	must(t, s.terminate()())
	release()
	if _, restarts := (servers{s.start(ctx)}).outcome(ctx, t, id, pb.RunState_RUN_STATE_COMPLETED); restarts != 1 {
		t.Errorf("%d restarts", restarts)
	}
}
