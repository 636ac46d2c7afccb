// Package scratch makes the temporary folders of runs, and removes those that a killed process left.
package scratch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/specreferee/referee/internal/base/lazy"
)

const (
	lockSuffix = ".lock"
	// longestRun is how old a folder without a lock, or a lock without a folder, must be to count as left over.
	longestRun = 24 * time.Hour
)

var ownName = lazy.Regexp(`^referee-(gate|behavior|web|checkout|run)-\d+(\.lock)?$`)

// Kind names what a folder is for.
type Kind string

// The kinds, each of which ownName lists.
const (
	Gate     Kind = "gate"
	Behavior Kind = "behavior"
	Web      Kind = "web"
	Checkout Kind = "checkout"
	Run      Kind = "run"
)

// Folder is a private folder. The lock beside it is taken before the folder is
// made and ends with the process, so a folder whose lock is free is left over.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

func folderAt(dir string) *Folder {
	return &Folder{Dir: dir, lock: flock.New(dir+lockSuffix, flock.SetFlag(os.O_RDWR))}
}

// New sweeps, and makes an empty folder, which the caller must Remove.
func New(kind Kind) (*Folder, error) {
	return create(func(parent string) (*os.File, error) {
		return os.CreateTemp(parent, "referee-"+string(kind)+"-*"+lockSuffix)
	})
}

// NewNumbered is New with the same path for the same number, unless that is taken.
func NewNumbered(kind Kind, number uint32) (*Folder, error) {
	folder, err := create(func(parent string) (*os.File, error) {
		return os.OpenFile(filepath.Join(parent, fmt.Sprintf("referee-%s-%d%s", kind, number, lockSuffix)), os.O_CREATE|os.O_EXCL, 0o600)
	})
	if err != nil {
		return New(kind)
	}
	return folder, nil
}

func create(createLock func(parent string) (*os.File, error)) (*Folder, error) {
	Sweep()
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	file, err := createLock(parent)
	if err != nil {
		return nil, err
	}
	file.Close()
	f := folderAt(strings.TrimSuffix(file.Name(), lockSuffix))
	_ = f.lock.Lock() // Where files cannot be locked, no sweep gets the lock either.
	if err := os.Mkdir(f.Dir, 0o700); err != nil {
		f.unlock()
		return nil, err
	}
	return f, nil
}

// Sweep removes what killed processes left, and nothing that a live one uses.
func Sweep() {
	parent := os.TempDir()
	entries, _ := os.ReadDir(parent) // If it cannot be listed, nothing can be swept.
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "referee-") || !ownName().MatchString(entry.Name()) {
			continue
		}
		f := folderAt(filepath.Join(parent, strings.TrimSuffix(entry.Name(), lockSuffix)))
		if f.isLeftOver(entry) {
			f.Remove()
		}
	}
}

func (f *Folder) isLeftOver(entry fs.DirEntry) bool {
	folder, noFolder := os.Lstat(f.Dir)
	lock, noLock := os.Lstat(f.lock.Path())
	if noFolder == nil && !folder.IsDir() || noLock == nil && !lock.Mode().IsRegular() {
		return false
	}
	if noFolder != nil || noLock != nil {
		info, err := entry.Info()
		return err == nil && time.Since(info.ModTime()) > longestRun
	}
	isFree, _ := f.lock.TryLock() // Another user's lock cannot be opened.
	return isFree
}

// Remove has no one to tell of a failure, and leaves that to a later sweep.
func (f *Folder) Remove() {
	if os.RemoveAll(f.Dir) != nil {
		// Tools leave read-only folders, as Go's module cache is.
		_ = filepath.WalkDir(f.Dir, func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = os.Chmod(name, 0o700)
			}
			return nil
		})
		if os.RemoveAll(f.Dir) != nil {
			_ = f.lock.Close()
			return
		}
	}
	f.unlock()
}

func (f *Folder) unlock() {
	_ = f.lock.Close()
	_ = os.Remove(f.lock.Path())
}
