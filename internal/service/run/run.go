// Package run gives engine calls a life of their own: it queues them with
// River, records their events, and sees each to exactly one end.
package run

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/run/store"
)

// What a Config means by zero.
const (
	DefaultMaxQueued = 1000
	DefaultKeep      = 7 * 24 * time.Hour
	DefaultLease     = 10 * time.Second
)

// maxRunTime is the longest that one attempt may take.
const maxRunTime = 6 * time.Hour

// Config says how one server takes part in the work.
type Config struct {
	// Workers is how many runs it does at once. With none it only accepts and shows them.
	Workers   int
	MaxQueued int
	// Keep is how long a run stays after its end.
	Keep time.Duration
	// Lease is how long a worker may give no sign of life before its runs are taken over.
	Lease time.Duration
	// Secret seals the requests that may hold credentials. Servers that share a database need the same.
	Secret string
	// Execute does a run's work, from its encoded request.
	Execute func(ctx context.Context, engine pb.Engine, request []byte, events *check.Stream) (*pb.Report, error)
	// Help works on a board that a run with this request has posted on another server.
	Help func(ctx context.Context, engine pb.Engine, request, brief []byte, board crew.Board) error
	// Subject, if set, says what a request is about.
	Subject  func(Request) store.Subject
	Handling map[pb.Engine]Handling
	// Ended, if set, is told of each run that this server brings to an end.
	Ended func(run *pb.Run, finished *pb.Finished, took time.Duration)
	Log   *slog.Logger
}

// Handling is how the runs of one engine are treated.
type Handling struct {
	// MayRestart lets a run start over if its server dies. It is off for an engine that changes its target.
	MayRestart bool
	// HoldsSecrets keeps the requests from being stored in the clear.
	HoldsSecrets bool
	// Trim, if set, takes out of a copy of a request whatever may differ in a repeat of it.
	Trim func(Request)
}

// Manager is one server's part in the runs of a database.
type Manager struct {
	// id tells it from the other servers.
	id       string
	config   Config
	store    *store.Store
	queue    *river.Client[*sql.Tx]
	watchers watchers

	// working ends when this server's attempts must stop, and open when its upkeep and watchers must.
	working, open          context.Context
	stopWorking, stopWatch context.CancelFunc
	upkeep                 sync.WaitGroup
	// attempts holds this server's latest attempt at each run that it works on, by run id.
	attempts sync.Map
}

// ErrUnavailable says that the database does not answer or the server is stopping. Another try may work.
var ErrUnavailable = errors.New("runs are unavailable")

// Start begins to work on a database's runs. The caller must Stop the manager, and then close the store.
func Start(db *store.Store, config Config) (_ *Manager, err error) {
	config.MaxQueued, config.Keep, config.Lease = cmp.Or(config.MaxQueued, DefaultMaxQueued),
		cmp.Or(config.Keep, DefaultKeep), cmp.Or(config.Lease, DefaultLease)
	m := &Manager{id: uuid.NewString(), config: config, store: db}
	settings := &river.Config{
		Logger: slog.New(warningsOnly{config.Log.Handler()}),
		// Referee's own leases decide what is run again, long before River would.
		MaxAttempts: 1, JobTimeout: -1, RescueStuckJobsAfter: maxRunTime + time.Hour,
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: 500 * time.Millisecond,
		CompletedJobRetentionPeriod: time.Minute, DiscardedJobRetentionPeriod: time.Minute,
	}
	if config.Workers > 0 {
		settings.Workers, settings.Queues = river.NewWorkers(), map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: config.Workers}}
		river.AddWorker(settings.Workers, river.WorkFunc(m.work))
		river.AddWorker(settings.Workers, river.WorkFunc(m.help))
	}
	if m.queue, err = river.NewClient(db.Queue, settings); err != nil {
		return nil, err
	}
	m.working, m.stopWorking = context.WithCancel(context.Background())
	m.open, m.stopWatch = context.WithCancel(context.Background())
	if config.Workers > 0 {
		if err := m.queue.Start(context.Background()); err != nil {
			return nil, err
		}
	}
	m.every(pollInterval, m.newPoller())
	m.every(config.Lease/beatsPerLease, m.newReaper())
	m.every(min(config.Keep, time.Minute), func(ctx context.Context) error { return db.Expire(ctx, time.Now().Add(-config.Keep)) })
	return m, nil
}

// Stop takes no more work, and lets the runs under way go on until ctx ends.
// Those that are left go back to the queue or are interrupted. Then watchers are sent away.
func (m *Manager) Stop(ctx context.Context) {
	const handOverTime = 15 * time.Second
	if m.config.Workers > 0 && m.queue.Stop(ctx) != nil {
		m.stopWorking()
		select {
		case <-m.queue.Stopped():
		case <-time.After(handOverTime):
			m.config.Log.Warn("some runs could not be handed over; another server will take them when their leases pass")
		}
	}
	m.stopWorking()
	m.stopWatch()
	m.upkeep.Wait()
}

// every repeats a task until the manager stops. Of failures in a row it logs the first.
func (m *Manager) every(interval time.Duration, task func(context.Context) error) {
	m.upkeep.Go(func() {
		for failing := false; pause(m.open, interval); {
			ctx, cancel := context.WithTimeout(m.open, max(m.config.Lease, DefaultLease))
			err := task(ctx)
			cancel()
			if err != nil && !failing && m.open.Err() == nil {
				m.config.Log.Warn("the database does not answer", "cause", err)
			}
			failing = err != nil
		}
	})
}

// pause waits, and reports whether ctx lasted.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// warningsOnly keeps River's routine messages out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

// EngineName gives "gate" for the gate.
func EngineName(engine pb.Engine) string {
	return strings.ToLower(strings.TrimPrefix(engine.String(), "ENGINE_"))
}
