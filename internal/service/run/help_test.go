package run

import (
	"context"
	"fmt"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/crew"
	"github.com/specreferee/referee/internal/check"
)

const pieces = 2 * leastPieces

// leadOf posts a board, lets a second server work on it until it stalls, does the rest, and gives what came of it.
func leadOf(f fleet, helping func(context.Context, crew.Board)) (results map[int][]byte, helpers int) {
	f.Helper()
	posted, stalled, stopped := make(chan struct{}), make(chan struct{}), make(chan struct{})
	config := Config{Workers: 2, Lease: endlessLease}
	config.Execute = script(func(ctx context.Context, _ *check.Pass, _ []byte) error {
		board := crew.Of(ctx)(ctx, func() ([]byte, error) { return []byte("brief"), nil }, pieces)
		close(posted)
		<-stalled
		for piece, isLeft := board.Take(ctx); isLeft; piece, isLeft = board.Take(ctx) {
			board.Give(ctx, piece, []byte("lead"))
		}
		results, helpers = board.Close(ctx)
		return nil
	})
	config.Help = func(ctx context.Context, engine pb.Engine, request, brief []byte, board crew.Board) error {
		if engine != gate || len(request) == 0 || string(brief) != "brief" {
			f.Errorf("the helper got %v, %q and %q", engine, request, brief)
		}
		helping(ctx, board)
		close(stalled) // A second helper, on either server, would panic here.
		<-ctx.Done()
		close(stopped)
		return nil
	}
	lead := f.start(config)
	id := f.submit(lead, gate, "large")
	f.await(posted)
	f.start(config)
	f.await(stopped)
	f.until(func() bool { return f.get(lead, id).GetEndTime() != nil })
	return results, helpers
}

func testStalledHelper(f fleet) {
	results, helpers := leadOf(f, func(ctx context.Context, board crew.Board) {
		piece, _ := board.Take(ctx)
		board.Give(ctx, piece, []byte("helper"))
		board.Take(ctx)
	})
	got := fmt.Sprintf("%d helper, %d results: %q %q %q", helpers, len(results), results[0], results[1], results[2])
	if got != `1 helper, 15 results: "helper" "" "lead"` {
		f.Error(got)
	}
}

func testSpoiledBoard(f fleet) {
	results, helpers := leadOf(f, func(ctx context.Context, board crew.Board) {
		piece, _ := board.Take(ctx)
		board.Give(ctx, piece, []byte("helper"))
		board.Spoil(ctx)
	})
	if results != nil || helpers != 1 {
		f.Errorf("got %v from %d helpers", results, helpers)
	}
}

func TestASmallBoardIsNotPosted(t *testing.T) {
	if board := (&attempt{}).post(t.Context(), nil, pieces-1); board != nil {
		t.Error("it was posted")
	}
}
