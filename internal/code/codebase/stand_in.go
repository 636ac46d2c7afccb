package codebase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
)

// standIn copies a repository for a contained run. Unlike a fork it is itself judged,
// so git must say the same of it as of the original, and its installed packages are its own.
type standIn struct {
	copier
	// run is the context of the run, which gets to read the original's objects.
	run        context.Context
	roots      []string
	isWithheld func(path string) bool
	// gitEntries holds the original's .git files and folders, whose settings may hold credentials.
	gitEntries []string
}

// CopyForRun copies the repository of a folder into another, and gives the run's commands that copy.
// They may still read the folder itself, but for git's settings.
// Of what git ignores, only installed packages are copied from outside the roots.
func CopyForRun(ctx context.Context, folder, into string, roots []string) (top, copiedTop string, err error) {
	if contain.Withheld(ctx)(folder) {
		return "", "", errors.New("it holds the server's own files")
	}
	surveying, release := contain.Anew(ctx)
	defer release()
	top = AllowRepository(surveying, folder)
	if _, err := (repository{folder}).run(surveying, "check-ignore", "--quiet", "."); err == nil {
		top = folder // It is judged as a folder outside git.
	}
	copiedTop = filepath.Join(into, "copy", filepath.Base(top))
	s := &standIn{copier: copier{top, copiedTop, map[string]bool{}}, isWithheld: contain.Withheld(ctx), run: ctx, roots: roots}
	if err := s.copyAll(surveying, top, place{}); err != nil {
		return "", "", err
	}
	contain.AllowWrite(ctx, copiedTop)
	contain.AllowRead(ctx, folder, s.gitEntries...)
	contain.StandIn(ctx, copiedTop, top)
	if len(s.gitEntries) > 0 {
		_, _ = repository{copiedTop}.run(ctx, "update-index", "-q", "--refresh") // It only saves git from reading each file again.
	}
	return top, copiedTop, nil
}

// place says what an entry lies in.
type place struct{ isIgnored, isPythonEnvironment bool }

func (s *standIn) copyAll(ctx context.Context, folder string, in place) error {
	entries, err := os.ReadDir(folder)
	if err := errors.Join(err, ctx.Err(), os.MkdirAll(s.target(folder), 0o700)); err != nil {
		return err
	}
	if exists(filepath.Join(folder, ".git")) {
		if err := s.copyGit(ctx, folder); err != nil {
			return err
		}
	}
	in.isPythonEnvironment = in.isPythonEnvironment || exists(filepath.Join(folder, "pyvenv.cfg"))
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		if entry.Name() == ".git" || s.isWithheld(name) || s.ignored[name] && !s.isWanted(name) {
			continue
		}
		at := place{in.isIgnored || s.ignored[name], in.isPythonEnvironment}
		// Code that is missing from the copy would go unjudged.
		if err := s.copyOne(ctx, name, entry, at); err != nil && (!at.isIgnored || ctx.Err() != nil) {
			return err
		}
	}
	return nil
}

// isWanted decides on something that git ignores.
func (s *standIn) isWanted(name string) bool {
	if filepath.Base(name) == "node_modules" || isInstalled(name) {
		return true
	}
	isInRoot := slices.ContainsFunc(s.roots, func(root string) bool { return contain.IsWithin(root, name) })
	return isInRoot && !isRemade(name) && !isLargerThan(name, maxIgnoredBytes)
}

func (s *standIn) copyOne(ctx context.Context, name string, entry fs.DirEntry, in place) error {
	switch {
	case entry.IsDir():
		return s.copyAll(ctx, name, in)
	case entry.Type()&fs.ModeSymlink != 0 && in.isIgnored:
		return s.copyLink(name)
	case entry.Type()&fs.ModeSymlink != 0:
		leadsTo, err := os.Readlink(name)
		return errors.Join(err, os.Symlink(leadsTo, s.target(name)))
	case !entry.Type().IsRegular():
		return nil
	}
	if err := copyFile(name, s.target(name), true); err != nil || !in.isPythonEnvironment || !namesItsPlace().MatchString(name) {
		return err
	}
	content, err := os.ReadFile(name)
	if err != nil || bytes.IndexByte(content, 0) >= 0 {
		return err
	}
	return os.WriteFile(s.target(name), bytes.ReplaceAll(content, []byte(s.from), []byte(s.to)), 0o600)
}

// namesItsPlace matches the scripts and editable installs of a Python environment, which would run the original's code.
var namesItsPlace = lazy.Regexp(`/(bin/[^/]+|[^/]+\.(pth|egg-link)|_+editable[^/]*\.py)$`)

// copyGit gives a copied work tree its own index, branches and settings. It borrows the objects.
func (s *standIn) copyGit(ctx context.Context, top string) error {
	own := filepath.Join(s.target(top), ".git")
	s.gitEntries = append(s.gitEntries, filepath.Join(top, ".git"))
	g, found := findGitFolders(top)
	if !found {
		return os.Mkdir(own, 0o700)
	}
	g.allowRead(ctx)
	ignored, _ := repository{top}.list(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for _, name := range ignored { // If git fails, all is copied.
		s.ignored[filepath.Join(top, name)] = true
	}
	for _, objects := range g.objects {
		contain.AllowRead(s.run, objects)
	}
	err := errors.Join(os.MkdirAll(filepath.Join(own, "objects", "info"), 0o700), os.Mkdir(filepath.Join(own, "refs"), 0o700),
		os.WriteFile(filepath.Join(own, "objects", "info", "alternates"), []byte(g.objects[0]+"\n"), 0o600),
		os.WriteFile(filepath.Join(own, "config"), []byte(plainSettings(ctx, top)), 0o600),
		copyMatching(g.common, own, "refs", "packed-refs", "reftable", "shallow", "info/exclude", "info/attributes"),
		copyMatching(g.own, own, "HEAD", "index", "sharedindex.*", "info/sparse-checkout"))
	if err != nil || g.own == g.common || !exists(filepath.Join(own, "reftable")) {
		return err
	}
	// With that format, a linked work tree's HEAD is not in its file.
	commit, err := repository{top}.run(ctx, "rev-parse", "HEAD")
	if err == nil {
		contain.AllowWrite(ctx, s.target(top))
		_, err = repository{s.target(top)}.run(ctx, "update-ref", "--no-deref", "HEAD", strings.TrimSpace(commit))
	}
	return err
}

// plainSettings gives those that say how to read the repository. None names a program, a file or a host.
func plainSettings(ctx context.Context, top string) string {
	const names = `^(core\.(repositoryformatversion|filemode|symlinks|ignorecase|autocrlf|eol|sparsecheckout(cone)?)|` +
		`extensions\.(objectformat|refstorage)|init\.defaultbranch)$`
	found, _ := repository{top}.run(ctx, "config", "--local", "--get-regexp", names) // It fails where there are none.
	var settings strings.Builder
	for _, match := range plainSetting().FindAllStringSubmatch(found, -1) {
		fmt.Fprintf(&settings, "[%s]\n\t%s = %s\n", match[1], match[2], match[3])
	}
	return settings.String()
}

var plainSetting = lazy.Regexp(`(?m)^(\w+)\.(\w+) ([\w./-]+)$`)

// copyMatching copies the plain files at and below some patterns, and follows no link to them.
func copyMatching(from, to string, patterns ...string) (err error) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(from), pattern) // The patterns are sound.
		for _, name := range names {
			err = errors.Join(err, filepath.WalkDir(filepath.Join(from, name), func(file string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				target := filepath.Join(to, strings.TrimPrefix(file, from))
				return errors.Join(os.MkdirAll(filepath.Dir(target), 0o700), copyFile(file, target, true))
			}))
		}
	}
	return err
}
