package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// ErrLost says that a run has ended or been taken over, so its earlier worker may write no more.
var ErrLost = errors.New("the run is no longer this worker's")

// Append adds an event of a run's attempt, which must have the next number. It
// may be repeated after an error, when it is not known whether it was stored.
func (s *Store) Append(ctx context.Context, attempt int32, event *pb.Event) error {
	err := s.transact(ctx, func(tx *sql.Tx) error {
		return record(ctx, tx, event, "state = $2 AND attempts = $3 AND last_sequence = $4", running, attempt, event.GetSequence()-1)
	})
	if !errors.Is(err, ErrLost) {
		return err
	}
	var stored []byte
	err = s.db.QueryRowContext(ctx, "SELECT event FROM referee_events WHERE run_id = $1 AND sequence = $2",
		event.GetRunId(), event.GetSequence()).Scan(&stored)
	if own, _ := encode(event); errors.Is(err, sql.ErrNoRows) || err == nil && !bytes.Equal(stored, own) {
		return ErrLost
	}
	return err
}

// ErrUnstorable says that an event cannot be encoded, so that trying again is no use.
var ErrUnstorable = errors.New("the event cannot be stored")

func encode(event *pb.Event) ([]byte, error) {
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(event)
	if err != nil {
		return nil, errors.Join(ErrUnstorable, err)
	}
	return encoded, nil
}

// record gives an event the run's next number and stores it, if the run meets a
// condition. The run's row stays locked until the commit, so numbers have no gaps,
// and since no condition holds for a run that has ended, nothing follows finished.
func record(ctx context.Context, tx *sql.Tx, event *pb.Event, condition string, args ...any) error {
	id := event.GetRunId()
	err := tx.QueryRowContext(ctx,
		"UPDATE referee_runs SET last_sequence = last_sequence + 1 WHERE id = $1 AND "+condition+" RETURNING last_sequence",
		append([]any{id}, args...)...).Scan(&event.Sequence)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrLost
	}
	if event.Time == nil {
		event.Time = timestamppb.Now()
	}
	encoded, unencoded := encode(event)
	if err = errors.Join(err, unencoded); err == nil {
		_, err = tx.ExecContext(ctx, "INSERT INTO referee_events (run_id, sequence, event) VALUES ($1, $2, $3)", id, event.GetSequence(), encoded)
	}
	finished := event.GetFinished()
	if err != nil || finished == nil {
		return err
	}
	// A folder's commit is known only from the report.
	report := finished.GetReport()
	if _, err := tx.ExecContext(ctx,
		"UPDATE referee_runs SET state = $2, verdict = $3, ended = $4, commit_hash = COALESCE(NULLIF(commit_hash, ''), $5) WHERE id = $1",
		id, int32(finished.GetState()), int32(report.GetVerdict()), time.Now().UnixMicro(), report.GetTree().GetCommit()); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM referee_requests WHERE run_id = $1", id)
	return err
}

// End finishes a run that is queued or running, whoever has it. For any other it gives ErrLost.
func (s *Store) End(ctx context.Context, id string, finished *pb.Finished) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		return record(ctx, tx, &pb.Event{RunId: id, Kind: &pb.Event_Finished{Finished: finished}}, "state IN ($2, $3)", queued, running)
	})
}

// Events gives the next few events of a run after a number.
func (s *Store) Events(ctx context.Context, id string, after int32) ([]*pb.Event, error) {
	const batch = 16 // All that a watcher who stops reading can hold on to.
	return collect(ctx, s.db, func(row scanner) (*pb.Event, error) {
		var encoded []byte
		event := &pb.Event{}
		err := row.Scan(&encoded)
		return event, errors.Join(err, proto.Unmarshal(encoded, event))
	}, "SELECT event FROM referee_events WHERE run_id = $1 AND sequence > $2 ORDER BY sequence LIMIT $3", id, after, batch)
}

// LastSequences gives the number of each run's latest event. It leaves out runs that are not there.
func (s *Store) LastSequences(ctx context.Context, ids []string) (map[string]int32, error) {
	const atOnce = 500
	latest := map[string]int32{}
	for some := range slices.Chunk(ids, atOnce) {
		list, args := among(some)
		if err := s.addLatest(ctx, latest, "id IN "+list, args...); err != nil {
			return nil, err
		}
	}
	return latest, nil
}

// Active is LastSequences for the runs that are running, or that ended after a time.
func (s *Store) Active(ctx context.Context, since time.Time) (map[string]int32, error) {
	latest := map[string]int32{}
	return latest, s.addLatest(ctx, latest, "state = $1 OR ended > $2", running, since.UnixMicro())
}

func (s *Store) addLatest(ctx context.Context, latest map[string]int32, condition string, args ...any) error {
	runs, err := collect(ctx, s.db, func(row scanner) (*pb.Run, error) {
		run := &pb.Run{}
		return run, row.Scan(&run.Id, &run.LastSequence)
	}, "SELECT id, last_sequence FROM referee_runs WHERE "+condition, args...)
	for _, run := range runs {
		latest[run.GetId()] = run.GetLastSequence()
	}
	return err
}
