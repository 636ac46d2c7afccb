package checkout

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"time"
)

const (
	// maxBytes is for the history and the files together.
	maxBytes = 4 << 30
	// blockBytes is the least that an entry takes on disk, so countless empty files pass the limit too.
	blockBytes = 4 << 10
	// measureEvery decides how far past the limit git may get, since it has no limit of its own.
	measureEvery = 500 * time.Millisecond
)

var errTooLarge = errors.New("too large")

// fillWithin stops fill once a folder takes more than limit bytes.
func fillWithin(ctx context.Context, dir string, limit int64, fill func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- fill(ctx) }()
	for {
		select {
		case err := <-ended:
			if err == nil && isLargerThan(limit, dir) {
				return errTooLarge
			}
			return err
		case <-time.After(measureEvery):
			if isLargerThan(limit, dir) {
				stop()
				return errors.Join(errTooLarge, <-ended)
			}
		}
	}
}

func isLargerThan(limit int64, dir string) bool {
	var size int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		if info, err := entry.Info(); err == nil { // Git renames its temporary files meanwhile.
			size += max(info.Size(), blockBytes)
		}
		if size > limit {
			return fs.SkipAll
		}
		return nil
	})
	return size > limit
}
