// Package store keeps runs, their events and the gate's attempts and reviews, in SQLite or PostgreSQL.
// One set of statements serves both.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // The driver named sqlite.
)

// Store is an open database.
type Store struct {
	// Queue is the same database, as River uses it.
	Queue riverdriver.Driver[*sql.Tx]
	db    *sql.DB
	// listener is nil for SQLite.
	listener *pgxpool.Pool
	// path is empty for PostgreSQL.
	path string
}

// Enqueue adds the job for a run, in the transaction that queues the run, and gives the job's id.
type Enqueue func(ctx context.Context, tx *sql.Tx, runID string) (int64, error)

// Open opens a postgres:// URL or an SQLite file, and brings its schema up to date.
// It changes nothing in a database that a newer release has migrated.
func Open(ctx context.Context, address string) (s *Store, err error) {
	switch scheme, _, isURL := strings.Cut(address, "://"); {
	case scheme == "postgres" || scheme == "postgresql":
		s, err = openPostgres(ctx, address)
	case isURL:
		return nil, fmt.Errorf("a database is the path of an SQLite file or a postgres:// URL, not a %s:// URL", scheme)
	default:
		s, err = openSQLite(address)
	}
	if err != nil {
		return nil, err
	}
	if err = s.migrate(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func openPostgres(ctx context.Context, address string) (*Store, error) {
	const connections = 10
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, errors.New("the PostgreSQL URL cannot be read") // The cause may quote its password.
	}
	s := &Store{db: stdlib.OpenDB(*config.ConnConfig)}
	s.db.SetMaxOpenConns(connections)
	s.db.SetMaxIdleConns(connections)
	config.MaxConns = 1
	if s.listener, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	s.Queue = riverdatabasesql.NewWithPgxListener(s.db, s.listener)
	return s, nil
}

func openSQLite(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return nil, err
	}
	// SQLite would make the file, and its journal, readable by all. One that is
	// there is not opened, since closing it would drop this process's locks on it.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	name.RawQuery = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=foreign_keys(1)"
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer, and River does not wait for it.
	return &Store{db: db, Queue: riversqlite.New(db), path: path}, nil
}

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.db.PingContext(ctx) }

// Close releases the database.
func (s *Store) Close() error {
	if s.listener != nil {
		s.listener.Close()
	}
	return s.db.Close()
}

func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // The first error is the one to tell.
		return err
	}
	return tx.Commit()
}

// collect reads all of a query's rows, so that SQLite's one connection is free before they are used.
func collect[T any](ctx context.Context, db *sql.DB, scan func(scanner) (T, error), query string, args ...any) (all []T, err error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, rows.Err()
}

type scanner interface{ Scan(into ...any) error }

// among writes "($1, $2)" for some ids, and gives them as arguments.
func among(ids []string) (list string, args []any) {
	marks := make([]string, len(ids))
	for i, id := range ids {
		marks[i], args = fmt.Sprintf("$%d", i+1), append(args, id)
	}
	return "(" + strings.Join(marks, ", ") + ")", args
}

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
