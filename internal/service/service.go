// Package service holds the use cases behind every door: it decides who may ask what,
// hands each request to its engine, and keeps runs. It knows no transport.
package service

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/attempts"
	"github.com/specreferee/referee/internal/service/reviews"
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
	return &Service{worker: worker{policy: policy, attempts: attempts.Files{}, reviews: reviews.Files{}}}
}

// NewShared gives a service for many callers. It needs StartRuns.
func NewShared(policy Policy, maxCalls, maxWatchers int) *Service {
	return &Service{
		worker: worker{policy: policy}, calls: newLimit(maxCalls, "calls under way").inTurns(), watchers: newLimit(maxWatchers, "watchers"),
	}
}

// StartRuns makes the service keep its runs, attempts and reviews in a database, and work on them. The caller must stop Runs.
func (s *Service) StartRuns(db *store.Store, config run.Config) (err error) {
	started := make(chan struct{})
	defer close(started)
	config.Execute = func(ctx context.Context, engine pb.Engine, request []byte, events *check.Stream) (*pb.Report, error) {
		<-started // The queue may hand out a run before s.runs is set.
		return s.judgeStored(ctx, engine, request, events)
	}
	config.Help = func(ctx context.Context, engine pb.Engine, request, brief []byte, board crew.Board) error {
		<-started
		return s.help(ctx, engine, request, brief, board)
	}
	config.Subject, config.Handling = s.policy.subjectOf, map[pb.Engine]run.Handling{}
	for _, engine := range Engines {
		config.Handling[engine.ID] = engine.Queue
	}
	s.attempts, s.reviews = db.Attempts(), db.Reviews()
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

// worker does the work of a request within a policy, for a call or for the run queue.
type worker struct {
	policy   Policy
	attempts attempts.Store
	reviews  reviews.Store
	// runs is nil where there is no database, as in the CLI's own process.
	runs *run.Manager
	// isAdmitting says that the work stops at its first event, before any judged command.
	isAdmitting bool
}

func (w worker) judge(ctx context.Context, request run.Request, events *check.Stream) (*pb.Report, error) {
	ctx, release := w.confine(ctx)
	defer release()
	return engineFor(request).judge(ctx, w, request, events)
}

// judgeStored runs a queued request. The worker's own policy holds, whichever server accepted it.
func (w worker) judgeStored(ctx context.Context, id pb.Engine, encoded []byte, events *check.Stream) (*pb.Report, error) {
	request, err := decode(id, encoded)
	if err != nil {
		return nil, err
	}
	return w.judge(ctx, request, events)
}

func decode(id pb.Engine, encoded []byte) (run.Request, error) {
	engine := engineWithID(id)
	if engine == nil {
		return nil, fmt.Errorf("this release has no engine %d", id)
	}
	request := proto.CloneOf(engine.Request)
	if err := proto.Unmarshal(encoded, request); err != nil {
		return nil, err
	}
	return request, nil
}

var errAdmitted = errors.New("the request would be worked on")

// admit gives the refusal that a request would meet, before it is queued. Every
// engine refuses before its first event and acts only after it, so it is run that far.
// A model is asked and a repository fetched before that event, so for those only the permission is checked.
func (w worker) admit(ctx context.Context, request run.Request) error {
	if asksModel(request) {
		_, err := w.policy.Model.Open()
		return err
	}
	if fetching, ok := request.(interface{ GetGit() *pb.GitSource }); ok && fetching.GetGit() != nil {
		_, err := w.policy.gitSource(fetching.GetGit())
		return err
	}
	w.isAdmitting = true
	_, err := w.judge(ctx, proto.CloneOf(request), check.NewStream(func(*pb.Event) error { return errAdmitted }))
	if errors.Is(err, errAdmitted) {
		return nil
	}
	return err
}

func asksModel(request any) bool {
	assisted, ok := request.(interface{ GetAssist() bool })
	return ok && assisted.GetAssist()
}
