//go:build unix

package scratch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func TestTheNextRunRemovesWhatAKilledOneLeft(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, kind := range []Kind{Gate, Behavior, Web, Checkout} {
		live, err := New(kind)
		must(t, err)
		killed, err := New(kind)
		must(t, err)
		must(t, os.MkdirAll(filepath.Join(killed.Dir, "cache", "module"), 0o700))
		must(t, os.Chmod(filepath.Join(killed.Dir, "cache"), 0o500))
		must(t, killed.lock.Close())
		next, err := New(Gate)
		must(t, err)
		if !exists(live.Dir) || exists(killed.Dir) {
			t.Errorf("%s: the live folder exists: %v, and the killed one: %v", kind, exists(live.Dir), exists(killed.Dir))
		}
		live.Remove()
		next.Remove()
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestFoldersWithoutALockAreSweptOnlyWhenOld(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, c := range []struct {
		name  string
		age   time.Duration
		stays bool
	}{
		{"referee-gate-1", 2 * longestRun, false},
		{"referee-gate-3", longestRun / 2, true},
		{"referee-gate-notes", 2 * longestRun, true},
	} {
		dir := filepath.Join(os.TempDir(), c.name)
		must(t, os.Mkdir(dir, 0o700))
		must(t, os.Chtimes(dir, time.Time{}, time.Now().Add(-c.age)))
		if Sweep(); exists(dir) != c.stays {
			t.Errorf("%+v", c)
		}
	}
}
