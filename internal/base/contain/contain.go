// Package contain keeps the commands of a run within the run's own files. A context carries the
// confinement and proc applies it to every command, so no caller can forget it.
package contain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/specreferee/referee/internal/base/scratch"
)

// Rules hold for every run of a server.
type Rules struct {
	// Readable holds what commands may read and execute, but for the Private paths below it.
	Readable, Private []string
	// Secrets can be read by no run, whatever else is allowed.
	Secrets []string
	// HasOwnView gives each command a file tree with nothing else in it, and each run a /tmp of its own.
	HasOwnView bool
	// Home holds what each run's home folder starts with.
	Home []HomeEntry
	// Caches maps a folder of a run's home to the operator's cache from which Lend fills it.
	Caches map[string]string
	// Env holds NAME=value entries for every command.
	Env []string
}

// cell is the confinement of one run.
type cell struct {
	rules *Rules
	// open makes the run's own folder. A call that starts no command never does.
	open   func() error
	folder *scratch.Folder

	mutex     sync.Mutex
	plan      plan
	guarded   []string
	originals map[string]string
	lent      map[string]bool
}

type cellKey struct{}

func cellOf(ctx context.Context) *cell {
	c, _ := ctx.Value(cellKey{}).(*cell)
	return c
}

// Confine gives a context whose commands may write only to a new home and temporary folder, and to what
// is allowed later. The caller must release it when they have ended. Nil rules confine nothing.
func (r *Rules) Confine(ctx context.Context) (confined context.Context, release func()) {
	if r == nil {
		return ctx, func() {}
	}
	c := &cell{rules: r, originals: map[string]string{}, lent: map[string]bool{}}
	c.open = sync.OnceValue(c.furnish)
	return context.WithValue(ctx, cellKey{}, c), func() {
		for _, folder := range c.guarded {
			writable.Delete(folder)
		}
		if c.folder != nil {
			c.folder.Remove()
		}
	}
}

// Anew gives a context that is confined by the same rules, and shares no folder with the run.
func Anew(ctx context.Context) (confined context.Context, release func()) {
	if c := cellOf(ctx); c != nil {
		return c.rules.Confine(ctx)
	}
	return ctx, func() {}
}

// Outside gives a context for a command of the server's own, which runs no judged code.
func Outside(ctx context.Context) context.Context {
	return context.WithValue(ctx, cellKey{}, (*cell)(nil))
}

type offlineKey struct{}

// Offline gives a context in which each command has a loopback of its own, and no other network.
// That needs the namespaces that a file tree of its own does.
func Offline(ctx context.Context) (offline context.Context, isPossible bool) {
	if c := cellOf(ctx); c == nil || !c.rules.HasOwnView {
		return ctx, false
	}
	return context.WithValue(ctx, offlineKey{}, true), true
}

// IsConfined reports whether a context's commands are contained.
func IsConfined(ctx context.Context) bool { return cellOf(ctx) != nil }

func (c *cell) change(edit func()) {
	if c != nil {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		edit()
	}
}

// AllowRead lets the run's commands read a path, but for the secrets and some other paths below it.
func AllowRead(ctx context.Context, path string, except ...string) {
	c := cellOf(ctx)
	c.change(func() { c.plan.allowRead(path, c.rules.withheld(except)) })
}

// AllowWrite gives the run's commands a folder. They must not be able to write to its parent, or they could swap it for a link.
func AllowWrite(ctx context.Context, folder string) {
	c := cellOf(ctx)
	c.change(func() {
		c.plan.Write = append(c.plan.Write, c.plan.follow(folder))
		for _, name := range []string{folder, realPath(folder)} {
			c.guarded = append(c.guarded, name)
			writable.Store(name, true)
		}
	})
}

// Scratch makes a temporary folder in which the run's commands may write.
func Scratch(ctx context.Context, kind scratch.Kind) (*scratch.Folder, error) {
	folder, err := scratch.New(kind)
	if err == nil {
		AllowWrite(ctx, folder.Dir)
	}
	return folder, err
}

// StandIn says that the run works in a copy of a folder.
func StandIn(ctx context.Context, copied, original string) {
	c := cellOf(ctx)
	c.change(func() { c.originals[copied] = original })
}

// Original gives the path for which one in a run's copy stands, and any other as it is.
func Original(ctx context.Context, path string) string {
	c := cellOf(ctx)
	c.change(func() {
		for copied, original := range c.originals {
			if IsWithin(copied, path) {
				path = filepath.Join(original, path[len(copied):])
				return
			}
		}
	})
	return path
}

// Withheld gives a test for the real paths that must get into no run's copy of a folder.
func Withheld(ctx context.Context) func(path string) bool {
	c := cellOf(ctx)
	if c == nil {
		return func(string) bool { return false }
	}
	withheld := c.rules.withheld(nil)
	return func(path string) bool { return withheld.isSecret(path) || slices.Contains(withheld.private, path) }
}

// Own refuses a path that a link leads out of the run's folders. Referee is not contained, so it asks before it acts for a run.
func Own(ctx context.Context, paths ...string) (err error) {
	c := cellOf(ctx)
	c.change(func() {
		for _, path := range paths {
			if found := realPath(path); !slices.ContainsFunc(c.guarded, func(own string) bool { return IsWithin(own, found) }) {
				err = fmt.Errorf("%s leads out of the run's own folders", path)
			}
		}
	})
	return err
}

// withheld always has the temporary folder, in which the other runs are.
func (r *Rules) withheld(private []string) (w withheld) {
	for _, path := range r.Secrets {
		// A descriptor, as in /dev/fd/3, is out of reach anyway, and /proc cannot be allowed entry by entry.
		if path = realPath(path); !IsWithin("/proc", path) {
			w.secrets = append(w.secrets, path)
		}
	}
	for _, path := range append(slices.Clone(private), os.TempDir()) {
		w.private = append(w.private, realPath(path))
	}
	return w
}
