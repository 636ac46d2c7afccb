package workspace

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// WriteAll puts text documents under a folder, which it makes if need be. All
// are written aside before the first is moved into place, so a full disk or a
// forbidden folder leaves every file as it was. No path leads out of the folder.
func WriteAll(folder string, documents []*pb.Document) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return cannot("written", folder, err)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return cannot("written", folder, err)
	}
	defer root.Close()

	drafts, releases := make([]string, len(documents)), map[string]func(){}
	defer func() {
		for _, draft := range drafts {
			_ = root.Remove(draft) // Only the drafts of a failed write are still there.
		}
		for _, release := range releases {
			release()
		}
	}()
	for i, document := range documents {
		name := filepath.FromSlash(document.GetPath())
		dir := filepath.Dir(name)
		if releases[dir] == nil {
			if err := root.MkdirAll(dir, 0o777); err != nil {
				return cannot("written", filepath.Join(folder, name), err)
			}
			releases[dir] = holdFolder(filepath.Join(folder, dir))
		}
		drafts[i] = filepath.Join(dir, draftName())
		if err := writeDraft(root, name, drafts[i], document.GetText()); err != nil {
			return cannot("written", filepath.Join(folder, name), err)
		}
	}
	for i, document := range documents {
		if err := root.Rename(drafts[i], filepath.FromSlash(document.GetPath())); err != nil {
			return cannot("written", filepath.Join(folder, document.GetPath()), err)
		}
	}
	return nil
}

func writeDraft(root *os.Root, name, draft, text string) error {
	mode := os.FileMode(0o666)
	if info, err := root.Stat(name); err == nil {
		if !info.Mode().IsRegular() {
			return errNotRegular
		}
		mode = info.Mode().Perm()
	}
	return root.WriteFile(draft, []byte(text), mode)
}

var errNotRegular = errors.New("something that is not a file has that name")

// Write replaces the file that the user named, whole or not at all.
func Write(path, text string) error {
	// A device or a pipe, such as /dev/null, must be written to and never replaced.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return cannot("written", path, err)
		}
		return nil
	}
	linked, _ := filepath.EvalSymlinks(path)
	path = cmp.Or(linked, path)
	return WriteAll(filepath.Dir(path), []*pb.Document{TextDocument(filepath.Base(path), text)})
}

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
