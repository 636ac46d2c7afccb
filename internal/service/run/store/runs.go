package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

var (
	// ErrNotFound says that there is no such run.
	ErrNotFound = errors.New("no such run")
	// ErrFull says that the queue has no room.
	ErrFull = errors.New("the queue is full")
	// ErrOtherRequest says that a request id has been used for a different request.
	ErrOtherRequest = errors.New("the request id belongs to another request")
)

const (
	queued  = int32(pb.RunState_RUN_STATE_QUEUED)
	running = int32(pb.RunState_RUN_STATE_RUNNING)

	runColumns = "id, engine, state, verdict, COALESCE(request_id, ''), attempts, last_sequence, created, started, ended, " +
		"repository, folder, task, commit_hash"
	countRuns = "SELECT COUNT(*) FROM referee_runs WHERE state = $1"
)

func scanRun(row scanner) (*pb.Run, error) {
	run := &pb.Run{}
	var times [3]int64
	err := row.Scan(&run.Id, &run.Engine, &run.State, &run.Verdict, &run.RequestId,
		&run.Attempts, &run.LastSequence, &times[0], &times[1], &times[2], &run.Repository, &run.Folder, &run.Task, &run.Commit)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	for i, field := range []**timestamppb.Timestamp{&run.CreateTime, &run.StartTime, &run.EndTime} {
		if times[i] != 0 {
			*field = timestamppb.New(time.UnixMicro(times[i]))
		}
	}
	return run, err
}

// Submission is a run that is yet to be accepted.
type Submission struct {
	ID     string
	Engine pb.Engine
	// RequestID may be empty. Digest tells a repeat of the request from another with the same id.
	RequestID, Digest string
	Request           []byte
	Subject
}

// Subject is what a run is about. Any part may be empty.
type Subject struct{ Repository, Folder, Task, Commit string }

// Repeat gives the run that an earlier submission with the same request id made, or ErrNotFound.
func (s *Store) Repeat(ctx context.Context, submission Submission) (*pb.Run, error) {
	var id, digest string
	err := s.db.QueryRowContext(ctx, "SELECT id, digest FROM referee_runs WHERE request_id = $1", submission.RequestID).Scan(&id, &digest)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, ErrNotFound
	case err != nil:
		return nil, err
	case digest != submission.Digest:
		return nil, ErrOtherRequest
	}
	return s.Get(ctx, id)
}

// Create queues a run, unless its request id has one already, and gives whichever it is.
func (s *Store) Create(ctx context.Context, submission Submission, maxQueued int, enqueue Enqueue) (run *pb.Run, err error) {
	err = s.transact(ctx, func(tx *sql.Tx) error {
		jobID, err := enqueue(ctx, tx, submission.ID)
		if err != nil {
			return err
		}
		run, err = scanRun(tx.QueryRowContext(ctx, `INSERT INTO referee_runs
			(id, engine, state, request_id, digest, job_id, created, repository, folder, task, commit_hash)
			VALUES ($1, $2, $3, NULLIF($4, ''), $5, $6, $7, $8, $9, $10, $11) ON CONFLICT (request_id) DO NOTHING RETURNING `+runColumns,
			submission.ID, int32(submission.Engine), queued, submission.RequestID, submission.Digest, jobID, time.Now().UnixMicro(),
			submission.Repository, submission.Folder, submission.Task, submission.Commit))
		if err == nil {
			_, err = tx.ExecContext(ctx, "INSERT INTO referee_requests (run_id, request) VALUES ($1, $2)",
				submission.ID, append([]byte{}, submission.Request...))
		}
		if err != nil {
			return err
		}
		return s.checkRoom(ctx, tx, maxQueued)
	})
	if errors.Is(err, ErrNotFound) {
		return s.Repeat(ctx, submission)
	}
	if err != nil {
		return nil, err
	}
	return run, nil
}

// checkRoom ends a transaction that has queued a run. In PostgreSQL, submissions
// take turns from here to their commits, so that each counts those before it.
func (s *Store) checkRoom(ctx context.Context, tx *sql.Tx, maxQueued int) error {
	if s.listener != nil {
		if _, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", queueLock); err != nil {
			return err
		}
	}
	var waiting int
	err := tx.QueryRowContext(ctx, countRuns, queued).Scan(&waiting)
	if waiting > maxQueued {
		return ErrFull
	}
	return err
}

// Get gives a run, without its report.
func (s *Store) Get(ctx context.Context, id string) (*pb.Run, error) {
	return scanRun(s.db.QueryRowContext(ctx, "SELECT "+runColumns+" FROM referee_runs WHERE id = $1", id))
}

// Request gives a run's request as it is stored, or nil once the run has ended.
func (s *Store) Request(ctx context.Context, id string) (request []byte, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT request FROM referee_requests WHERE run_id = $1", id).Scan(&request)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return request, err
}

// List gives the runs that fit a request's filters, the newest first, from those older than the run before, if that is set.
func (s *Store) List(ctx context.Context, filter *pb.ListRunsRequest, before string, limit int) ([]*pb.Run, error) {
	query, args := "SELECT "+runColumns+" FROM referee_runs WHERE TRUE", []any{limit}
	for _, condition := range []struct {
		test  string
		value any
	}{
		{"id <", before},
		{"engine =", int32(filter.GetEngine())},
		{"state =", int32(filter.GetState())},
		{"verdict =", int32(filter.GetVerdict())},
		{"request_id =", filter.GetRequestId()},
		{"repository =", filter.GetRepository()},
		{"CASE WHEN folder = '' AND repository <> '' THEN '.' ELSE folder END =", filter.GetFolder()},
		{"task =", filter.GetTask()},
		{fmt.Sprintf("SUBSTR(commit_hash, 1, %d) =", len(filter.GetCommit())), filter.GetCommit()},
	} {
		if condition.value != "" && condition.value != int32(0) {
			args = append(args, condition.value)
			query += fmt.Sprintf(" AND %s $%d", condition.test, len(args))
		}
	}
	return collect(ctx, s.db, scanRun, query+" ORDER BY id DESC LIMIT $1", args...)
}

// Count gives how many runs are in a state.
func (s *Store) Count(ctx context.Context, state pb.RunState) (count int, err error) {
	err = s.db.QueryRowContext(ctx, countRuns, int32(state)).Scan(&count)
	return count, err
}

// Expire deletes the runs that ended before a time, with their events, a few in each transaction.
func (s *Store) Expire(ctx context.Context, before time.Time) error {
	for {
		result, err := s.db.ExecContext(ctx,
			"DELETE FROM referee_runs WHERE id IN (SELECT id FROM referee_runs WHERE ended > 0 AND ended < $1 LIMIT 100)", before.UnixMicro())
		if err != nil {
			return err
		}
		if deleted, err := result.RowsAffected(); err != nil || deleted == 0 {
			return err
		}
	}
}
