// Package service holds the use cases behind every door: it decides who may ask what,
// hands each request to its engine, and keeps runs. It knows no transport.
package service

import (
	"context"
	"sync/atomic"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/run"
	"github.com/specreferee/referee/internal/service/run/store"
)

// Service answers requests.
type Service struct {
	worker
	// calls bounds the work done outside the queue, and watchers the calls that follow a run.
	calls, watchers limit
	isHangingUp     atomic.Bool
}

// New gives a service for one user, which has no limits and keeps no runs.
func New(policy Policy) *Service {
	return &Service{worker: worker{policy: policy, attempts: attempts.Files{}}}
}

// NewShared gives a service for many callers. It needs StartRuns.
func NewShared(policy Policy, maxCalls, maxWatchers int) *Service {
	return &Service{
		worker: worker{policy: policy}, calls: newLimit(maxCalls, "calls under way").inTurns(), watchers: newLimit(maxWatchers, "watchers"),
	}
}

// StartRuns makes the service keep its runs and attempts in a database, and work on them. The caller must stop Runs.
func (s *Service) StartRuns(db *store.Store, config run.Config) (err error) {
	started := make(chan struct{})
	defer close(started)
	config.Execute = func(ctx context.Context, engine pb.Engine, request []byte, events *check.Stream) (*pb.Report, error) {
		<-started // The queue may hand out a run before s.runs is set.
		return s.judgeStored(ctx, engine, request, events)
	}
	config.Handling = map[pb.Engine]run.Handling{}
	for _, engine := range Engines {
		config.Handling[engine.ID] = engine.Queue
	}
	s.attempts = db.Attempts()
	s.runs, err = run.Start(db, config)
	return err
}

// Runs is nil until StartRuns.
func (s *Service) Runs() *run.Manager { return s.runs }

// Calls counts the inline calls and admissions under way.
func (s *Service) Calls() float64 { return s.calls.inUse() }

// Watchers counts the calls that follow a run.
func (s *Service) Watchers() float64 { return s.watchers.inUse() }

// HangUp says that the server is about to drop its last connections. Their callers have not left, so their runs go on.
func (s *Service) HangUp() { s.isHangingUp.Store(true) }
