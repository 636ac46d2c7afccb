package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/dev/testenv"
)

// suite is what a database must do. Each case gets an empty one.
var suite = map[string]func(database){
	"create":                      testCreate,
	"repeat":                      testRepeat,
	"repeat at once":              testRepeatAtOnce,
	"queue limit":                 testQueueLimit,
	"queue limit at once":         testQueueLimitAtOnce,
	"way down":                    testWayDown,
	"claim":                       testClaim,
	"list":                        testList,
	"expire":                      testExpire,
	"append while cancelled":      testAppendWhileCancelled,
	"append again":                testAppendAgain,
	"one end":                     testOneEnd,
	"fence":                       testFence,
	"job that is never claimed":   testUnclaimedJob,
	"attempts":                    testAttempts,
	"reviews":                     testReviews,
	"first migration at once":     testFirstMigrationAtOnce,
	"reopen":                      testReopen,
	"database of a newer release": testNewerRelease,
}

func TestSQLite(t *testing.T) {
	t.Parallel()
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(database{t, filepath.Join(t.TempDir(), "new folder", "runs #1?.db")}) })
	}
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	cluster := testenv.Postgres(t)
	for name, test := range suite {
		address := cluster.NewURL()
		t.Run(name, func(t *testing.T) { test(database{t, address}) })
	}
}

type database struct {
	*testing.T
	address string
}

// fixture is one server's view of a database.
type fixture struct {
	*Store
	t     *testing.T
	ctx   context.Context
	queue *river.Client[*sql.Tx]
}

func (t database) open() fixture {
	t.Helper()
	s, err := Open(t.Context(), t.address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	queue, err := river.NewClient(s.Queue, &river.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	return fixture{s, t.T, t.Context(), queue}
}

type job struct{}

func (job) Kind() string { return "test" }

func (f fixture) enqueue(ctx context.Context, tx *sql.Tx, _ string) (int64, error) {
	inserted, err := f.queue.InsertTx(ctx, tx, job{}, nil)
	if err != nil {
		return 0, err
	}
	return inserted.Job.ID, nil
}

const roomy = 1000

func submission(requestID string) Submission {
	return Submission{ID: uuid.Must(
		uuid.NewV7()).String(), Engine: pb.Engine_ENGINE_GATE, RequestID: requestID, Digest: "digest", Request: []byte("\x00\xffrequest")}
}

func (f fixture) create(submission Submission) string {
	f.t.Helper()
	run, err := f.Create(f.ctx, submission, roomy, f.enqueue)
	f.expect(err, nil)
	return run.GetId()
}

// start gives a run at its first attempt.
func (f fixture) start() string {
	f.t.Helper()
	id := f.create(submission(""))
	_, _, err := f.Claim(f.ctx, id)
	f.expect(err, nil)
	return id
}

func (f fixture) get(id string) *pb.Run {
	f.t.Helper()
	run, err := f.Get(f.ctx, id)
	f.expect(err, nil)
	return run
}

// history gives all of a run's events, and checks their numbers.
func (f fixture) history(id string) (all []*pb.Event) {
	f.t.Helper()
	for {
		some, err := f.Events(f.ctx, id, int32(len(all)))
		f.expect(err, nil)
		for _, event := range some {
			if all = append(all, event); int(event.GetSequence()) != len(all) || event.GetRunId() != id || event.GetTime() == nil {
				f.t.Fatalf("event %d is %v", len(all), event)
			}
		}
		if len(some) == 0 {
			equal(f.t, "last sequence", int(f.get(id).GetLastSequence()), len(all))
			return all
		}
	}
}

func (f fixture) rows(table string) (count int) {
	f.t.Helper()
	f.expect(f.db.QueryRowContext(f.ctx, "SELECT COUNT(*) FROM "+table).Scan(&count), nil)
	return count
}

func (f fixture) exec(statement string) {
	f.t.Helper()
	_, err := f.db.ExecContext(f.ctx, statement)
	f.expect(err, nil)
}

func (f fixture) expect(got, want error) {
	f.t.Helper()
	if !errors.Is(got, want) {
		f.t.Errorf("error = %v, want %v", got, want)
	}
}

// race does things at the same moment, and counts those that worked. The others must give the error lost.
func (f fixture) race(count int, lost error, do func(i int) error) (won int) {
	f.t.Helper()
	errs, start := make([]error, count), make(chan struct{})
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			<-start
			errs[i] = do(i)
		})
	}
	close(start)
	all.Wait()
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	for _, err := range errs {
		f.expect(err, lost)
	}
	return count - len(errs)
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s = %v, want %v", what, got, want)
	}
}

func progress(id string, sequence int32, message string) *pb.Event {
	return &pb.Event{RunId: id, Sequence: sequence, Kind: &pb.Event_Progress{Progress: &pb.Progress{Message: message}}}
}

func completed(id string, sequence int32) *pb.Event {
	finished := &pb.Finished{State: pb.RunState_RUN_STATE_COMPLETED, Report: &pb.Report{Verdict: pb.Verdict_VERDICT_FAIL}}
	return &pb.Event{RunId: id, Sequence: sequence, Kind: &pb.Event_Finished{Finished: finished}}
}

func cancelled() *pb.Finished { return &pb.Finished{State: pb.RunState_RUN_STATE_CANCELLED} }

func restarted() *pb.Event { return &pb.Event{Kind: &pb.Event_Restarted{Restarted: &pb.Restarted{}}} }
