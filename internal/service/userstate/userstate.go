// Package userstate finds the folders in which Referee remembers things between runs when there is no server.
package userstate

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/specreferee/referee/internal/base/refusal"
)

// Folder gives the path of one of them, which need not exist.
func Folder(name string) (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		base = filepath.Join(home, ".local", "state")
	}
	return filepath.Abs(filepath.Join(base, "referee", name))
}

// Lock makes a folder if need be, and keeps other processes from changing it.
func Lock(ctx context.Context, name string) (folder string, unlock func(), err error) {
	if folder, err = Folder(name); err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if err == nil {
		_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	if err != nil && ctx.Err() == nil {
		err = refusal.Invalid("%s cannot be kept (%v); set XDG_STATE_HOME to a folder that can be written", name, err)
	}
	return folder, func() { _ = lock.Close() }, err
}
