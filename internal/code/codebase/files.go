package codebase

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/specreferee/referee/internal/refusal"
)

// Folders that hold other people's code, fixtures or caches wherever they are.
var foreignFolders = []string{
	".git", "testdata", "vendor", "node_modules", "third_party", "bower_components", "site-packages", "__pycache__",
	".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".next", ".nuxt", ".svelte-kit", ".yarn",
}

// Folders that are a tool's output or an environment only by a file inside or beside them.
var markedFolders = map[string][]string{
	"target":   {"../Cargo.toml", "../pom.xml"},
	"dist":     {"../package.json", "../pyproject.toml", "../setup.py"},
	"coverage": {"lcov.info", "lcov-report"},
	"build":    {"lib/../../setup.py", "../build.gradle"},
	"venv":     {"pyvenv.cfg"},
	"env":      {"pyvenv.cfg"},
}

// asText lets a report hold a name that is not UTF-8. Such a file is listed and cannot be read, so it does not pass unseen.
func asText(name string) string { return strings.ToValidUTF8(name, "\ufffd") }

func isMisnamed(name string) bool { return strings.Contains(name, "\ufffd") }

// keep sets Files to those of the candidates that are the project's own regular files.
func (c *Codebase) keep(candidates []string) {
	foreign := map[string]bool{".": false}
	var isForeign func(folder string) bool
	isForeign = func(folder string) bool {
		if _, known := foreign[folder]; !known {
			foreign[folder] = isForeign(path.Dir(folder)) || c.isForeignFolder(folder)
		}
		return foreign[folder]
	}
	for _, name := range candidates {
		if isForeign(path.Dir(name)) {
			continue
		}
		if info, err := c.root.Lstat(filepath.FromSlash(name)); err == nil && info.Mode().IsRegular() || err != nil && isMisnamed(name) {
			c.Files = append(c.Files, name)
		}
	}
	slices.Sort(c.Files)
	c.Files = slices.Compact(c.Files)
}

func (c *Codebase) isForeignFolder(folder string) bool {
	name := path.Base(folder)
	return slices.Contains(foreignFolders, name) ||
		slices.ContainsFunc(markedFolders[name], func(mark string) bool { return c.Exists(folder + "/" + mark) })
}

// walk lists the files where git cannot.
func (c *Codebase) walk(ctx context.Context) error {
	err := fs.WalkDir(c.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return refusal.In(refusal.RequestInvalid, name, "cannot be listed: %v", err)
		case entry.IsDir() && name != "." && c.isForeignFolder(name):
			return fs.SkipDir
		case entry.Type().IsRegular():
			c.Files = append(c.Files, asText(name))
		}
		return ctx.Err()
	})
	slices.Sort(c.Files)
	return err
}

// Exclude takes out the files that match a pattern, or lie in a folder that
// does. As in .gitignore, a pattern without a slash matches at any depth.
func (c *Codebase) Exclude(patterns []string) {
	for _, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "/"); !strings.Contains(pattern, "/") {
			pattern = "**/" + pattern
		}
		pattern = strings.TrimPrefix(path.Clean(pattern), "/")
		excluded := func(name string) bool {
			return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
		}
		c.Files = slices.DeleteFunc(c.Files, excluded)
		if c.Change != nil {
			c.Change.Deleted = slices.DeleteFunc(c.Change.Deleted, excluded)
		}
	}
}
