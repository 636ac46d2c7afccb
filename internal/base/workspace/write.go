package workspace

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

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
