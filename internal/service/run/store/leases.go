package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// Claim starts the next attempt at a queued run, and gives the run and its request. For any other it gives ErrLost.
func (s *Store) Claim(ctx context.Context, id string) (run *pb.Run, request []byte, err error) {
	err = s.transact(ctx, func(tx *sql.Tx) error {
		run, err = scanRun(tx.QueryRowContext(ctx,
			"UPDATE referee_runs SET state = $2, attempts = attempts + 1, started = $3 WHERE id = $1 AND state = $4 RETURNING "+runColumns,
			id, running, time.Now().UnixMicro(), queued))
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, "SELECT request FROM referee_requests WHERE run_id = $1", id).Scan(&request)
	})
	if errors.Is(err, ErrNotFound) {
		err = ErrLost
	}
	return run, request, err
}

// Beat shows that an attempt's worker is alive, or gives ErrLost.
func (s *Store) Beat(ctx context.Context, id string, attempt int32) error {
	return held(s.db.QueryRowContext(ctx,
		"UPDATE referee_runs SET beats = beats + 1 WHERE id = $1 AND attempts = $2 AND state = $3 RETURNING id",
		id, attempt, running))
}

// Lease is a run that some worker should be busy with. While that worker lives, no two looks at it are equal.
type Lease struct {
	ID      string
	Engine  pb.Engine
	Claimed bool
	Attempt int32
	Beats   int64
	JobID   int64
}

// Leases lists the runs that are running, and the queued ones whose job River has handed out.
func (s *Store) Leases(ctx context.Context) ([]Lease, error) {
	return collect(ctx, s.db, func(row scanner) (l Lease, err error) {
		err = row.Scan(&l.ID, &l.Engine, &l.Claimed, &l.Attempt, &l.Beats, &l.JobID)
		return l, err
	}, `SELECT id, engine, state = $1, attempts, beats, job_id FROM referee_runs WHERE state = $1 OR state = $2
		AND NOT EXISTS (SELECT 1 FROM river_job WHERE river_job.id = job_id AND river_job.state = 'available')`, running, queued)
}

// AnyBeats in a lease lets a worker give up its own attempt, however often it has beaten.
const AnyBeats = -1

// Revoke takes a run from its worker, unless the lease has changed, which gives
// ErrLost. A finished event ends the run; with any other it is queued again.
// The event is nil for a run that no worker had claimed.
func (s *Store) Revoke(ctx context.Context, lease Lease, event *pb.Event, enqueue Enqueue) error {
	return s.transact(ctx, func(tx *sql.Tx) (err error) {
		if event == nil {
			err = held(tx.QueryRowContext(ctx, "UPDATE referee_runs SET job_id = job_id WHERE id = $1 AND state = $2 AND job_id = $3 RETURNING id",
				lease.ID, queued, lease.JobID))
		} else {
			event.RunId = lease.ID
			err = record(ctx, tx, event, "state = $2 AND attempts = $3 AND (beats = $4 OR $5)",
				running, lease.Attempt, lease.Beats, lease.Beats == AnyBeats)
		}
		if err != nil || event.GetFinished() != nil {
			return err
		}
		// A job too many does no harm: only one can claim the run.
		jobID, err := enqueue(ctx, tx, lease.ID)
		if err == nil {
			_, err = tx.ExecContext(ctx, "UPDATE referee_runs SET state = $2, job_id = $3 WHERE id = $1", lease.ID, queued, jobID)
		}
		return err
	})
}

// held gives ErrLost if an update that returns an id found no row to fit its condition.
func held(updated *sql.Row) error {
	return lostIfNone(updated.Scan(new(string)))
}
