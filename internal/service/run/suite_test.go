package run

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/service/run/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// suite is what managers must do on any database. Each case gets an empty one.
var suite = map[string]func(fleet){
	"servers share the work":        testSharing,
	"outcomes":                      testOutcomes,
	"repeats and limits":            testSubmit,
	"pages":                         testPages,
	"bad requests":                  testBadRequests,
	"expiry":                        testExpiry,
	"cancel while queued":           testCancelQueued,
	"cancel while running":          testCancelRunning,
	"dead worker":                   testDeadWorker,
	"living worker":                 testLivingWorker,
	"job that is never claimed":     testUnclaimedJob,
	"stop drains":                   testStopDrains,
	"stop hands over":               testStopHandsOver,
	"watch from a number":           testWatchFrom,
	"watcher that stops reading":    testStalledWatcher,
	"watchers that leave":           testLeavingWatchers,
	"request sealed by another key": testOtherKey,
	"helper that stalls":            testStalledHelper,
	"spoiled board":                 testSpoiledBoard,
}

func TestSQLite(t *testing.T) {
	t.Parallel()
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(newFleet(t, filepath.Join(t.TempDir(), "runs.db"))) })
	}
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	cluster := testenv.Postgres(t)
	for name, test := range suite {
		address := cluster.NewURL()
		t.Run(name, func(t *testing.T) { test(newFleet(t, address)) })
	}
}

const (
	gate     = pb.Engine_ENGINE_GATE
	behavior = pb.Engine_ENGINE_BEHAVIOR

	// shortLease is for servers that are to take over runs. With endlessLease, no run is taken over and none beats.
	shortLease   = 300 * time.Millisecond
	endlessLease = time.Hour
)

// fleet is the servers of one database.
type fleet struct {
	*testing.T
	// ctx ends only if a test hangs.
	ctx     context.Context
	address string
}

func newFleet(t *testing.T, address string) fleet {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return fleet{t, ctx, address}
}

func (f fleet) start(config Config) *Manager {
	f.Helper()
	db, err := store.Open(f.ctx, f.address)
	f.must(err)
	if config.Log == nil {
		config.Log = slog.New(slog.NewTextHandler(f.Output(), nil))
	}
	config.Handling = map[pb.Engine]Handling{gate: {MayRestart: true}, behavior: {HoldsSecrets: true}}
	m, err := Start(db, config)
	f.must(err)
	f.Cleanup(func() {
		m.Stop(ended())
		f.must(db.Close())
	})
	return m
}

func ended() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

type execute = func(context.Context, pb.Engine, []byte, *check.Stream) (*pb.Report, error)

// script is an engine with one check. It gives the events started, progress if it makes any, and check.
func script(do func(context.Context, *check.Pass, []byte) error) execute {
	return func(ctx context.Context, engine pb.Engine, request []byte, events *check.Stream) (*pb.Report, error) {
		return check.Run(ctx, events, engine, []check.Check[[]byte]{{ID: "scripted", Run: do}}, request)
	}
}

func chatty(lines int) execute {
	return script(func(_ context.Context, pass *check.Pass, _ []byte) error {
		for i := range lines {
			pass.Progress("line %d", i)
		}
		return nil
	})
}

// pen holds runs in the middle of their check, until they are released or stopped.
type pen struct{ entered, release, stopped chan struct{} }

func newPen() pen {
	const room = 100
	return pen{make(chan struct{}, room), make(chan struct{}), make(chan struct{}, room)}
}

func (p pen) execute() execute {
	return script(func(ctx context.Context, pass *check.Pass, _ []byte) error {
		p.entered <- struct{}{}
		select {
		case <-p.release:
		case <-ctx.Done():
			p.stopped <- struct{}{}
		}
		pass.Progress("out")
		return ctx.Err()
	})
}

func (f fleet) await(signal <-chan struct{}) {
	f.Helper()
	select {
	case <-signal:
	case <-f.ctx.Done():
		f.Fatal("waited in vain")
	}
}

func (f fleet) until(holds func() bool) {
	f.Helper()
	for !holds() {
		if !pause(f.ctx, 5*time.Millisecond) {
			f.Fatal("waited in vain")
		}
	}
}

func admitAll() error { return nil }

// submit queues a request with a text. To a manager, only the engine tells one kind of request from another.
func (f fleet) submit(m *Manager, engine pb.Engine, text string) string {
	f.Helper()
	run, _, err := m.Submit(f.ctx, engine, &pb.ValidateBehaviorRequest{Env: map[string]string{"TEXT": text}}, admitAll)
	f.must(err)
	return run.GetId()
}

func (f fleet) get(m *Manager, id string) *pb.Run {
	f.Helper()
	run, err := m.Get(f.ctx, id)
	f.must(err)
	return run
}

// story follows a run to its end, checks the numbers, and names the events: the last by its state.
func (f fleet) story(m *Manager, id string, after int32) string {
	var names []string
	err := m.Watch(f.ctx, id, after, func(event *pb.Event) error {
		if after++; event.GetSequence() != after || event.GetRunId() != id {
			f.Errorf("event %d is %v", after, event)
		}
		message := event.ProtoReflect()
		name := string(message.WhichOneof(message.Descriptor().Oneofs().ByName("kind")).Name())
		if finished := event.GetFinished(); finished != nil {
			name = strings.TrimPrefix(finished.GetState().String(), "RUN_STATE_")
		}
		names = append(names, name)
		return nil
	})
	if err != nil {
		names = append(names, err.Error())
	}
	return strings.Join(names, " ")
}

func (f fleet) expect(m *Manager, id, story string) {
	f.Helper()
	f.equal("story", f.story(m, id, 0), story)
}

func (f fleet) equal(what string, got, want any) {
	f.Helper()
	if got != want {
		f.Errorf("%s = %v, want %v", what, got, want)
	}
}

func (f fleet) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func reasonOf(err error) any {
	if refused, isRefusal := errors.AsType[*refusal.Error](err); isRefusal {
		return refused.Reason
	}
	return err
}
