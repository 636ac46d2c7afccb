package codebase

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
)

// Fork is a private copy of a code base, in which files can be changed and tools run. One goroutine has it at a time.
type Fork struct {
	*Codebase
	origin *Codebase
}

// Fork copies the whole repository into a new folder, since a project may use any of it.
// Close the fork afterwards. The caller removes the folder.
func (c *Codebase) Fork(ctx context.Context, folder string) (*Fork, error) {
	top, isInGit := c.top(ctx)
	if isInGit {
		// Tests may ask git for a version or a list of files. A clone answers them, and keeps their writes to itself.
		_, _ = repository{c.Dir}.run(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--template=", "--", top, folder)
	}
	if err := CopyFolder(ctx, top, folder); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
		// In a git hook, these variables name the user's own index, which holds what is being committed.
		fill, own := repository{folder}.command("read-tree", "HEAD"), filepath.Join(folder, ".git")
		fill.Env = append(fill.Env, "GIT_DIR="+own, "GIT_WORK_TREE="+folder, "GIT_INDEX_FILE="+filepath.Join(own, "index"))
		_, _ = proc.Run(ctx, fill) // A new repository has no commit.
	}
	dir := filepath.Join(folder, strings.TrimPrefix(c.Dir, top))
	if err := contain.Own(ctx, dir); err != nil {
		return nil, err
	}
	copied, err := openFolder(dir)
	if err != nil {
		return nil, err
	}
	copied.Files, copied.generators, copied.listedOutputs = slices.Clone(c.Files), c.generators, c.listedOutputs
	copied.Origin = c.Dir
	return &Fork{copied, c}, nil
}

// top gives the folder that a fork copies: the repository's or, outside git, the code base's own.
func (c *Codebase) top(ctx context.Context) (folder string, isInGit bool) {
	printed, err := repository{c.Dir}.run(ctx, "rev-parse", "--show-cdup")
	if err != nil {
		return c.Dir, false
	}
	return filepath.Join(c.Dir, strings.TrimSpace(printed)), true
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

// Ignored files are copied too, since tests use built and generated ones. A folder of them that is past this size is left out.
const maxIgnoredBytes = 1 << 30

// copier links installed packages, which are large and which tests only read.
type copier struct {
	from, to string
	ignored  map[string]bool
}

// CopyFolder copies what tools need of a folder, so that they can write there. Both paths are absolute.
func CopyFolder(ctx context.Context, from, to string) error {
	if err := contain.Own(ctx, from); err != nil {
		return err
	}
	c := copier{from: from, to: to, ignored: map[string]bool{}}
	// Outside git, nothing is ignored.
	ignored, _ := repository{from}.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, name := range ignored {
		c.ignored[filepath.Join(from, name)] = true
	}
	return c.copyFolder(ctx, from, false)
}

func (c copier) target(name string) string {
	return filepath.Join(c.to, strings.TrimPrefix(name, c.from))
}

func (c copier) copyFolder(ctx context.Context, folder string, inIgnored bool) error {
	if err := contain.Own(ctx, c.target(folder)); err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	if err := errors.Join(err, ctx.Err(), os.MkdirAll(c.target(folder), 0o700)); err != nil {
		return err
	}
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		isIgnored := inIgnored || c.ignored[name]
		// What cannot be read is of no use to the tests in the user's tree either.
		if err := c.copyEntry(ctx, name, entry, isIgnored); err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

func (c copier) copyEntry(ctx context.Context, name string, entry fs.DirEntry, isIgnored bool) error {
	switch {
	case isRemade(name), name == c.to:
		return nil
	case entry.Type()&fs.ModeSymlink != 0:
		return c.copyLink(name)
	case entry.Type().IsRegular() && isYarnMap(entry.Name()):
		return c.copyYarnMap(name)
	case entry.Type().IsRegular():
		return copyFile(name, c.target(name), isIgnored)
	case !entry.IsDir():
		return nil // A socket or a pipe.
	case isInstalled(name):
		return os.Symlink(name, c.target(name))
	case c.ignored[name] && entry.Name() != "node_modules" && isLargerThan(name, maxIgnoredBytes):
		return nil
	}
	return c.copyFolder(ctx, name, isIgnored)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

func isLargerThan(folder string, limit int64) bool {
	_ = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && (isRemade(name) || isInstalled(name)) {
			return fs.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			limit -= info.Size()
		}
		if limit < 0 {
			return fs.SkipAll
		}
		return nil
	})
	return limit < 0
}

// copyLink points a link into the fork if it led into the repository, and otherwise at what it led to.
func (c copier) copyLink(name string) error {
	leadsTo, err := os.Readlink(name)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(leadsTo) {
		leadsTo = filepath.Join(filepath.Dir(name), leadsTo)
	}
	if inside, err := filepath.Rel(c.from, leadsTo); err == nil && filepath.IsLocal(inside) {
		leadsTo, _ = filepath.Rel(filepath.Dir(name), leadsTo) // Both are absolute.
	}
	return os.Symlink(leadsTo, c.target(name))
}

// copyFile can keep a file's time. Built files that do are older than the copied sources, so tools rebuild only the project's own.
func copyFile(from, to string, keepsTime bool) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err := errors.Join(err, target.Close()); err != nil || !keepsTime {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
