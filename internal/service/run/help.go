package run

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/riverqueue/river"

	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/service/run/store"
)

// helpJob asks one more server to work on a board. Whoever joins asks the next, so only one such job waits at a time.
type helpJob struct {
	RunID   string `json:"run_id"`
	BoardID string `json:"board_id"`
}

func (helpJob) Kind() string { return "referee_help" }

const (
	// leastPieces must be left to repay a helper's checkout and first run of the tests.
	leastPieces = 8
	// boardInterval is how often a helper looks whether its board has closed.
	boardInterval = 250 * time.Millisecond
)

func (m *Manager) askForHelp(ctx context.Context, job helpJob) error {
	const afterRuns = river.PriorityDefault + 1
	_, err := m.queue.Insert(ctx, job, &river.InsertOpts{Priority: afterRuns})
	return err
}

// post is an attempt's crew.Poster.
func (a *attempt) post(ctx context.Context, writeBrief func() ([]byte, error), pieces int) crew.Lead {
	if pieces < 2*leastPieces {
		return nil
	}
	brief, err := writeBrief()
	posted := store.Board{ID: uuid.NewString(), RunID: a.run.GetId(), Attempt: a.run.GetAttempts(), Brief: brief, Pieces: pieces}
	job := helpJob{posted.RunID, posted.ID}
	if err != nil || a.store.Post(ctx, posted) != nil || a.askForHelp(ctx, job) != nil {
		return nil
	}
	return board{a.Manager, job}
}

// help never fails its job: what it leaves undone, the lead does.
func (m *Manager) help(_ context.Context, handed *river.Job[helpJob]) error {
	job := handed.Args
	ctx, cancel := context.WithCancel(m.working)
	defer cancel()
	var left int
	count := func(ctx context.Context) (err error) {
		left, err = m.store.PiecesLeft(ctx, job.BoardID)
		return err
	}
	if _ = m.persist(ctx, job.RunID, count); left < leastPieces {
		return nil
	}
	// A server gives a board one worker at most. Tests that run side by side on one machine are slow and flaky.
	brief, err := []byte(nil), store.ErrLost
	if _, isLead := m.attempts.Load(job.RunID); !isLead {
		brief, err = m.store.Join(ctx, job.BoardID, m.id)
	}
	if err != nil {
		// The chance keeps this server from always being the first to look again.
		return river.JobSnooze(boardInterval + rand.N(2*boardInterval)) //nolint:gosec // It is no secret.
	}
	var watch sync.WaitGroup
	watch.Go(func() {
		defer cancel()
		for pause(ctx, boardInterval) {
			if errors.Is(count(context.WithoutCancel(ctx)), store.ErrLost) {
				return
			}
		}
	})
	if err := errors.Join(m.askForHelp(ctx, job), m.workOn(ctx, job, brief)); err != nil && ctx.Err() == nil {
		m.config.Log.Warn("this server could not help with a run", "run", job.RunID, "cause", redact.Text(err.Error()))
	}
	cancel()
	watch.Wait()
	return nil
}

func (m *Manager) workOn(ctx context.Context, job helpJob, brief []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	run, err := m.store.Get(ctx, job.RunID)
	if err != nil {
		return err
	}
	request, err := m.Request(ctx, run)
	if err != nil {
		return err
	}
	return m.config.Help(ctx, run.GetEngine(), request, brief, board{m, job})
}

// board is a crew.Lead in the database.
type board struct {
	*Manager
	helpJob
}

func (b board) Take(ctx context.Context) (piece int, isLeft bool) {
	piece, err := b.store.Take(context.WithoutCancel(ctx), b.BoardID)
	return piece, err == nil && ctx.Err() == nil
}

func (b board) Give(ctx context.Context, piece int, result []byte) {
	_ = b.store.Give(context.WithoutCancel(ctx), b.BoardID, piece, result)
}

func (b board) Spoil(ctx context.Context) {
	_ = b.persist(ctx, b.RunID, func(ctx context.Context) error { return b.store.Spoil(ctx, b.BoardID) })
}

func (b board) Close(ctx context.Context) (results map[int][]byte, helpers int) {
	var harvest store.Harvest
	err := b.persist(ctx, b.RunID, func(ctx context.Context) (err error) {
		harvest, err = b.store.CloseBoard(ctx, b.BoardID)
		return err
	})
	if harvest.Helpers > 0 {
		pause(ctx, 2*boardInterval) // Their commands must have ended before the lead runs more.
	}
	if err != nil || harvest.IsSpoiled && harvest.Helpers > 0 {
		return nil, harvest.Helpers
	}
	return harvest.Results, harvest.Helpers
}
