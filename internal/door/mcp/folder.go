package mcp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/specreferee/referee/internal/base/refusal"
)

// Folder is the working folder, which no path may lead out of.
type Folder struct {
	// Path is its absolute path, with links followed.
	Path string
	// entered is its path as the client may know it, links and all.
	entered string
}

// WorkingFolder gives the folder that the process was started in.
func WorkingFolder() (*Folder, error) {
	entered, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	path, err := filepath.EvalSymlinks(entered)
	return &Folder{Path: path, entered: entered}, err
}

// Confine refuses a path that leads out of the folder, by its name or by a link,
// whether or not anything is there. An empty path names nothing, and passes.
func (f *Folder) Confine(paths ...string) error {
	for _, path := range paths {
		if err := f.localize(&path); err != nil {
			return err
		}
	}
	return nil
}

// localize confines paths, and rewrites each to the clean, relative one that was checked.
func (f *Folder) localize(paths ...*string) error {
	root, err := os.OpenRoot(f.Path)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, path := range paths {
		if *path == "" {
			continue
		}
		local := f.relative(*path)
		info, err := root.Stat(local)
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR): // Whoever opens it says so.
		case errors.Is(err, fs.ErrPermission):
			return refusal.In(refusal.RequestInvalid, *path, "cannot be read: %v", fs.ErrPermission)
		case err != nil:
			return refusal.In(refusal.WorkspaceForbidden, *path, "is not within the folder that `referee mcp` was started in")
		case !info.IsDir() && !info.Mode().IsRegular(): // Opening a named pipe would wait for ever.
			return refusal.In(refusal.RequestInvalid, *path, "is not a regular file")
		}
		*path = local
	}
	return nil
}

func (f *Folder) relative(path string) string {
	for _, base := range []string{f.Path, f.entered} {
		if inside, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(inside) {
			return inside
		}
	}
	return filepath.Clean(path)
}
