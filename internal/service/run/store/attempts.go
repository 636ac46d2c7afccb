package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"

	"github.com/specreferee/referee/internal/service/attempts"
)

// Attempts gives the gate's counts of failures, as this database keeps them.
func (s *Store) Attempts() attempts.Store { return attemptStore{s} }

type attemptStore struct{ *Store }

func (s attemptStore) Update(ctx context.Context, folder, task string, change func(*attempts.State)) error {
	sum := sha256.Sum256([]byte(folder + "\x00" + task))
	key := hex.EncodeToString(sum[:])
	return s.transact(ctx, func(tx *sql.Tx) error {
		// The write locks the row, new or not, so that no other update comes between.
		var stored string
		var state attempts.State
		err := tx.QueryRowContext(ctx, `INSERT INTO referee_attempts (task_key, state) VALUES ($1, '{}')
			ON CONFLICT (task_key) DO UPDATE SET state = referee_attempts.state RETURNING state`, key).Scan(&stored)
		if err == nil {
			err = json.Unmarshal([]byte(stored), &state)
		}
		if err != nil {
			return err
		}
		if change(&state); state.Failures == 0 {
			_, err = tx.ExecContext(ctx, "DELETE FROM referee_attempts WHERE task_key = $1", key)
			return err
		}
		encoded, _ := json.Marshal(state) // Numbers and texts always encode.
		_, err = tx.ExecContext(ctx, "UPDATE referee_attempts SET state = $2 WHERE task_key = $1", key, string(encoded))
		return err
	})
}
