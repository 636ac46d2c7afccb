// Package store keeps runs, their events and the gate's attempts, in SQLite or PostgreSQL.
// One set of statements serves both.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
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
