package store

import (
	"context"
	"database/sql"
	"errors"
)

// Board is the work that one attempt at a run shares.
type Board struct {
	ID, RunID string
	Attempt   int32
	Brief     []byte
	Pieces    int
}

// isOpen holds for a board whose attempt still has its run.
const isOpen = `id = $1 AND spoiled = 0 AND EXISTS
	(SELECT 1 FROM referee_runs AS run WHERE run.id = run_id AND run.attempts = attempt AND run.state = $2)`

// Post stores a board.
func (s *Store) Post(ctx context.Context, board Board) error {
	_, err := s.db.ExecContext(ctx, "INSERT INTO referee_boards (id, run_id, attempt, brief, pieces) VALUES ($1, $2, $3, $4, $5)",
		board.ID, board.RunID, board.Attempt, board.Brief, board.Pieces)
	return err
}

// PiecesLeft counts those that no one has taken. It gives ErrLost once the board is closed or spoiled.
func (s *Store) PiecesLeft(ctx context.Context, boardID string) (left int, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT pieces - taken FROM referee_boards WHERE "+isOpen, boardID, running).Scan(&left)
	return left, lostIfNone(err)
}

// Join counts a server among a board's helpers, and gives the brief. It gives ErrLost to one that has joined before.
func (s *Store) Join(ctx context.Context, boardID, server string) (brief []byte, err error) {
	err = held(s.db.QueryRowContext(ctx,
		"INSERT INTO referee_helpers (board_id, server) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING board_id", boardID, server))
	if err == nil {
		err = s.db.QueryRowContext(ctx, "SELECT brief FROM referee_boards WHERE id = $1", boardID).Scan(&brief)
	}
	return brief, err
}

// Take gives the next piece, or ErrLost.
func (s *Store) Take(ctx context.Context, boardID string) (piece int, err error) {
	err = s.db.QueryRowContext(ctx, "UPDATE referee_boards SET taken = taken + 1 WHERE taken < pieces AND "+isOpen+" RETURNING taken - 1",
		boardID, running).Scan(&piece)
	return piece, lostIfNone(err)
}

// Give stores a piece's result.
func (s *Store) Give(ctx context.Context, boardID string, piece int, result []byte) error {
	_, err := s.db.ExecContext(ctx, "INSERT INTO referee_pieces (board_id, piece, result) VALUES ($1, $2, $3)", boardID, piece, result)
	return err
}

// Spoil marks a board's results as not to be trusted. It gives ErrLost if the board is gone.
func (s *Store) Spoil(ctx context.Context, boardID string) error {
	return held(s.db.QueryRowContext(ctx, "UPDATE referee_boards SET spoiled = 1 WHERE id = $1 RETURNING id", boardID))
}

// Harvest is what a board came to.
type Harvest struct {
	Results   map[int][]byte
	Helpers   int
	IsSpoiled bool
}

// CloseBoard deletes a board, and gives what was on it.
func (s *Store) CloseBoard(ctx context.Context, boardID string) (Harvest, error) {
	harvest := Harvest{Results: map[int][]byte{}}
	_, err := collect(ctx, s.db, func(row scanner) (piece int, err error) {
		var result []byte
		err = row.Scan(&piece, &result)
		harvest.Results[piece] = result
		return piece, err
	}, "SELECT piece, result FROM referee_pieces WHERE board_id = $1", boardID)
	// These are read after the results, so that they speak for all of them.
	if err == nil {
		err = s.db.QueryRowContext(ctx, "SELECT COUNT(*) FROM referee_helpers WHERE board_id = $1", boardID).Scan(&harvest.Helpers)
	}
	if err == nil {
		err = s.db.QueryRowContext(ctx, "DELETE FROM referee_boards WHERE id = $1 RETURNING spoiled", boardID).Scan(&harvest.IsSpoiled)
	}
	return harvest, lostIfNone(err)
}

func lostIfNone(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrLost
	}
	return err
}
