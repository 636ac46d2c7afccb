package checkout

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const homePrefix = "referee-checkout-"

// home is the private folder around a checkout. Its lock is taken before the
// files are made and ends with the process, so files without it are leftovers.
type home struct {
	dir, files string
	lock       *flock.Flock
}

func homeAt(dir string) *home {
	return &home{dir: dir, files: filepath.Join(dir, "repository"), lock: flock.New(filepath.Join(dir, "lock"))}
}

func newHome() (*home, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return nil, err
	}
	sweep(parent)
	dir, err := os.MkdirTemp(parent, homePrefix)
	if err != nil {
		return nil, err
	}
	h := homeAt(dir)
	if err = h.lock.Lock(); err == nil {
		err = os.Mkdir(h.files, 0o700)
	}
	if err != nil {
		h.remove()
		return nil, err
	}
	return h, nil
}

// sweep removes what killed servers left, and nothing that a live one uses.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent) // If it cannot be listed, nothing can be swept.
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), homePrefix) {
			continue
		}
		h := homeAt(filepath.Join(parent, entry.Name()))
		if _, err := os.Lstat(h.files); err != nil {
			continue
		}
		if isLeftOver, _ := h.lock.TryLock(); isLeftOver {
			h.remove()
		}
	}
}

// remove has no one to tell of a failure, and leaves that to a later sweep.
func (h *home) remove() {
	if os.RemoveAll(h.files) != nil {
		// Tools leave read-only folders, as Go's module cache is.
		_ = filepath.WalkDir(h.files, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(h.files)
	}
	_ = h.lock.Close()
	_ = os.RemoveAll(h.dir)
}
