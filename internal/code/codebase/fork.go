package codebase

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Fork is a private copy of a code base, in which files can be changed and tools run. One goroutine has it at a time.
type Fork struct {
	*Codebase
	origin *Codebase
}

// Fork copies the whole repository into a new folder, since a project may use any of it.
// Close the fork afterwards. The caller removes the folder.
func (c *Codebase) Fork(ctx context.Context, folder string) (*Fork, error) {
	git, top := repository{c.Dir}, c.Dir
	if printed, err := git.run(ctx, "rev-parse", "--show-cdup"); err == nil {
		top = filepath.Join(c.Dir, strings.TrimSpace(printed))
		// Tests may ask git for a version or a list of files. A clone answers them, and keeps their writes to itself.
		_, _ = git.run(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", top, folder)
	}
	if err := CopyFolder(ctx, top, folder); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
		_, _ = repository{folder}.run(ctx, "read-tree", "HEAD") // A new repository has no commit.
	}
	copied, err := openFolder(filepath.Join(folder, strings.TrimPrefix(c.Dir, top)))
	if err != nil {
		return nil, err
	}
	copied.Files, copied.generators, copied.listedOutputs = slices.Clone(c.Files), c.generators, c.listedOutputs
	return &Fork{copied, c}, nil
}

// Write sets the content of a file. No path or link leads out of the fork.
func (f *Fork) Write(name string, content []byte) error {
	if at, found := slices.BinarySearch(f.Files, name); !found {
		f.Files = slices.Insert(f.Files, at, name)
	}
	if err := f.root.MkdirAll(filepath.Dir(filepath.FromSlash(name)), 0o700); err != nil {
		return err
	}
	return f.root.WriteFile(filepath.FromSlash(name), content, 0o700)
}

// Remove deletes a file, if it is there.
func (f *Fork) Remove(name string) error {
	f.Files = slices.DeleteFunc(f.Files, func(file string) bool { return file == name })
	if err := f.root.Remove(filepath.FromSlash(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Restore makes a file as the code base has it, which may be absent.
func (f *Fork) Restore(name string) error {
	content, err := f.origin.root.ReadFile(filepath.FromSlash(name))
	if errors.Is(err, fs.ErrNotExist) {
		return f.Remove(name)
	} else if err != nil {
		return err
	}
	return f.Write(name, content)
}
