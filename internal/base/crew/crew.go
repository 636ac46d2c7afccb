// Package crew lets an engine share pieces of its work with the idle workers of other servers.
//
// The worker that has the run leads. It posts a board, takes pieces like any helper until none is left, and closes the board.
// Then it does alone whatever has no result, so it never waits for a helper, and one that dies costs a single piece.
package crew

import "context"

// Board holds numbered pieces of work. An error of its own only means that the lead does more, so it reports none.
type Board interface {
	// Take gives a piece that no one else gets.
	Take(ctx context.Context) (piece int, isLeft bool)
	// Give hands in a result.
	Give(ctx context.Context, piece int, result []byte)
	// Spoil says that workers seem to disturb each other, so that no result counts.
	Spoil(ctx context.Context)
}

// Lead is a board as the worker who posted it has it.
type Lead interface {
	Board
	// Close stops the helpers, and gives the results that count, by piece.
	Close(ctx context.Context) (results map[int][]byte, helpers int)
}

// Poster opens a board, or gives nil where there can be no help. Only for a board does it ask for the brief,
// which tells helpers what the pieces are.
type Poster func(ctx context.Context, brief func() ([]byte, error), pieces int) Lead

type posterKey struct{}

// With lets the work under a context post boards.
func With(ctx context.Context, post Poster) context.Context {
	return context.WithValue(ctx, posterKey{}, post)
}

// Of gives nil for work that has no crew, as outside a server.
func Of(ctx context.Context) Poster {
	post, _ := ctx.Value(posterKey{}).(Poster)
	return post
}
