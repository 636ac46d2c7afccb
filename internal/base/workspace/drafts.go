package workspace

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A draft is a file that is written aside and then moved into place. Its writer shares a lock on
// the folder, which ends with the process. So drafts in a folder that nobody holds are a dead run's.
const (
	draftPrefix   = ".referee-"
	draftIDLength = 26
	// abandonedAfter stands in for the lock where a folder cannot have one.
	abandonedAfter = time.Minute
)

func draftName() string { return draftPrefix + rand.Text()[:draftIDLength] }

func isDraftName(name string) bool {
	id, found := strings.CutPrefix(name, draftPrefix)
	return found && len(id) == draftIDLength && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

func folderLock(folder string) *flock.Flock { return flock.New(folder, flock.SetFlag(os.O_RDONLY)) }

// holdFolder keeps other runs from removing the drafts that this one is about to write there.
func holdFolder(folder string) (release func()) {
	RemoveDrafts(folder)
	// Another program may hold the folder for good, and then no run can take it to remove drafts either.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	lock := folderLock(folder)
	_, _ = lock.TryRLockContext(ctx, time.Millisecond)
	return func() { _ = lock.Unlock() }
}

// RemoveDrafts removes the temporary files that a killed run left in a folder.
func RemoveDrafts(folder string) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return
	}
	lock := folderLock(folder)
	isFree, lockErr := lock.TryLock()
	if lockErr == nil && !isFree {
		return
	}
	defer func() { _ = lock.Unlock() }()
	entries, _ := os.ReadDir(folder) // Whoever writes there says why the folder is of no use.
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !isDraftName(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && (isFree || time.Since(info.ModTime()) > abandonedAfter) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// TryWriting makes a file in a folder and removes it.
func TryWriting(folder string) error {
	defer holdFolder(folder)()
	probe := filepath.Join(folder, draftName())
	if err := os.WriteFile(probe, nil, 0o600); err != nil {
		return err
	}
	return os.Remove(probe)
}
