package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
)

// A released migration is never edited. Moving to a River with new migrations
// of its own takes one here too, if only an empty one, so that older releases refuse the result.
// The way down is for an operator to run, so it is not built in.
//
//go:embed migrations/*.up.sql
var migrations embed.FS

// ErrNewer says that a later release of Referee has migrated the database.
var ErrNewer = errors.New("the database is from a newer release of Referee, and was left as it is")

// These are any numbers that nothing else in the database locks.
const (
	migrationLock = 0x52656665726565
	queueLock     = migrationLock + 1
)

func (s *Store) migrate(ctx context.Context) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	files, _ := migrations.ReadDir("migrations") // They are built in.
	version, err := s.version(ctx)
	if err != nil {
		return err
	}
	if version > len(files) {
		return fmt.Errorf("%w: its schema has version %d, and this release knows up to %d", ErrNewer, version, len(files))
	}
	if s.listener == nil {
		if _, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
			return err
		}
	}
	river, err := rivermigrate.New(s.Queue, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = river.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	for ; err == nil && version < len(files); version++ {
		script, _ := migrations.ReadFile("migrations/" + files[version].Name())
		err = s.transact(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, fmt.Sprintf(`CREATE TABLE IF NOT EXISTS referee_schema (version INTEGER PRIMARY KEY);
				INSERT INTO referee_schema (version) VALUES (%d); %s`, version+1, script))
			return err
		})
	}
	return err
}

// lock makes servers that start together migrate one after another.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	if s.listener == nil {
		// SQLite's own lock ends with each transaction, and River's migrations take several.
		file := flock.New(s.path + "-lock")
		_, err = file.TryLockContext(ctx, 10*time.Millisecond)
		return func() { _ = file.Close() }, err
	}
	conn, err := s.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, "SELECT pg_advisory_lock($1)", migrationLock); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return func() {
		// If this fails the connection is lost, and the lock with it.
		_, _ = conn.ExecContext(context.WithoutCancel(ctx), "SELECT pg_advisory_unlock($1)", migrationLock)
		_ = conn.Close()
	}, nil
}

func (s *Store) version(ctx context.Context) (version int, err error) {
	exists, err := s.Queue.GetExecutor().TableExists(ctx, &riverdriver.TableExistsParams{Table: "referee_schema"})
	if err != nil || !exists {
		return 0, err
	}
	err = s.db.QueryRowContext(ctx, "SELECT COALESCE(MAX(version), 0) FROM referee_schema").Scan(&version)
	return version, err
}
