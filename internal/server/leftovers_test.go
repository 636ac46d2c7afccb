package server_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/server"
	"github.com/specreferee/referee/internal/testenv"
)

func TestOnlyOldScratchFoldersAreSwept(t *testing.T) {
	const day = 24 * time.Hour
	ended, end := context.WithCancel(t.Context())
	end()
	for _, c := range []struct {
		name  string
		age   time.Duration
		stays bool
	}{
		{"referee-gate-1", 2 * day, false},
		{"referee-behavior-2", 2 * day, false},
		{"referee-gate-3", day / 2, true},
		{"referee-gate-notes", 2 * day, true},
	} {
		tree := testenv.NewTree(t, c.name+"/file", "text")
		if err := os.Chtimes(filepath.Join(tree.Dir, c.name), time.Time{}, time.Now().Add(-c.age)); err != nil {
			t.Fatal(err)
		}
		if server.SweepLeftovers(ended, tree.Dir); (tree.Read(c.name+"/file") != "") != c.stays {
			t.Errorf("%+v", c)
		}
	}
}
