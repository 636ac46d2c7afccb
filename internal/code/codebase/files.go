package codebase

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Folders that tools fill, wherever they are.
var cacheFolders = []string{
	".git", "node_modules", "bower_components", "site-packages", "__pycache__", "htmlcov",
	".venv", ".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".next", ".nuxt", ".svelte-kit", ".yarn", ".gradle", ".kotlin",
}

// Folders that are a tool's output or an environment only by a file inside or beside them.
var markedFolders = map[string][]string{
	"target":   {"../Cargo.toml", "../pom.xml"},
	"dist":     {"../package.json", "../pyproject.toml", "../setup.py"},
	"coverage": {"lcov.info", "lcov-report", "prettify.js", ".resultset.json"},
	"build":    {"lib/../../setup.py", "../build.gradle", "../build.gradle.kts", "classes/java", "classes/kotlin"},
	"obj":      {"project.assets.json"},
	"bin":      {"../obj/project.assets.json"},
	"venv":     {"pyvenv.cfg"},
	"env":      {"pyvenv.cfg"},
}

// isToolFolder reports whether a folder holds what a tool installed, cached or built.
func (c *Codebase) isToolFolder(folder string) bool {
	name := path.Base(folder)
	return slices.Contains(cacheFolders, name) ||
		slices.ContainsFunc(markedFolders[name], func(mark string) bool { return c.Exists(folder + "/" + mark) })
}

// isVendored asks for more than the name, since a shop's own code may well have a package for its vendors.
func (c *Codebase) isVendored(folder string) bool {
	if name := path.Base(folder); name != "vendor" && name != "third_party" {
		return false
	}
	parent := path.Dir(folder)
	manifests := []string{"go.mod", "package.json", "Cargo.toml", "composer.json", "Gemfile", "pyproject.toml", "setup.py", "pom.xml"}
	if parent == "." || slices.ContainsFunc(manifests, func(manifest string) bool { return c.Exists(parent + "/" + manifest) }) {
		return true
	}
	isServed := slices.ContainsFunc(strings.Split(parent, "/"), func(name string) bool {
		return name == "static" || name == "public" || name == "assets"
	})
	return isServed || c.hasLicence(folder)
}

func (c *Codebase) hasLicence(folder string) bool {
	inside, err := fs.Sub(c.root.FS(), folder)
	return err == nil &&
		slices.ContainsFunc([]string{"LICEN[CS]E*", "*/LICEN[CS]E*", "*/*/*/LICEN[CS]E*", "*/COPYING*"}, func(pattern string) bool {
			found, _ := fs.Glob(inside, pattern)
			return len(found) > 0
		})
}

// whyForeign says why a folder does not hold the project's own code, or nothing if it does.
func (c *Codebase) whyForeign(folder string) string {
	switch {
	case c.isToolFolder(folder):
		return "a tool installed, cached or built it"
	case path.Base(folder) == "testdata":
		return "it holds test data"
	case c.isVendored(folder):
		return "it holds other people's code"
	}
	return ""
}

// foreignAround gives the outermost folder, of this one and those above it, that does not hold the project's own code.
func (c *Codebase) foreignAround(folder string) string {
	if folder == "." {
		return ""
	}
	around, known := c.foreign[folder]
	if !known {
		if around = c.foreignAround(path.Dir(folder)); around == "" && c.whyForeign(folder) != "" {
			around = folder
		}
		c.foreign[folder] = around
	}
	return around
}

// asText lets a report hold a name that is not UTF-8. Such a file is listed and cannot be read, so it does not pass unseen.
func asText(name string) string { return strings.ToValidUTF8(name, "\ufffd") }

func isMisnamed(name string) bool { return strings.Contains(name, "\ufffd") }

// keep sets Files to those of the candidates that are the project's own regular files, and notes the code among the rest.
func (c *Codebase) keep(candidates []string) {
	for _, name := range candidates {
		name = strings.TrimSuffix(name, "/") // So git lists a repository within its own.
		if folder := c.foreignAround(path.Dir(name)); folder != "" {
			if syntax.IsSource(name) {
				c.leaveOutFolder(folder)
			}
			continue
		}
		switch info, err := c.root.Lstat(filepath.FromSlash(name)); {
		case err != nil && (isMisnamed(name) || os.IsPermission(err)), err == nil && info.Mode().IsRegular():
			c.Files = append(c.Files, name)
		case err != nil: // The change deletes it.
		case info.IsDir():
			c.noteSubmodule(name)
		case info.Mode()&fs.ModeSymlink != 0:
			c.noteLink(name)
		}
	}
	slices.Sort(c.Files)
	c.Files = slices.Compact(c.Files)
	// A generator may be excluded later, and still writes what it writes.
	all := slices.Clone(c.Files)
	c.generators = sync.OnceValue(func() *generators { return findGenerators(all, c.readOrNothing) })
	c.listedOutputs = sync.OnceValue(func() map[string]string { return c.findListedOutputs(all) })
}

// walk lists the files and links where git cannot. It does not enter the folders that skip names.
func (c *Codebase) walk(ctx context.Context, skip func(folder string) bool, visit func(name string) error) error {
	return fs.WalkDir(c.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return refusal.In(refusal.RequestInvalid, name, "cannot be listed: %v", err)
		case ctx.Err() != nil:
			return ctx.Err()
		case !entry.IsDir():
			return visit(asText(name))
		case name != "." && skip(name):
			return fs.SkipDir
		}
		return nil
	})
}

func (c *Codebase) listWithoutGit(ctx context.Context) error {
	var names []string
	err := c.walk(ctx, func(folder string) bool {
		isForeign := c.whyForeign(folder) != ""
		if isForeign && !strings.HasPrefix(path.Base(folder), ".") && path.Base(folder) != "__pycache__" {
			c.leaveOutFolder(folder)
		}
		return isForeign
	}, func(name string) error {
		names = append(names, name)
		return nil
	})
	c.keep(names)
	return err
}

// IsSource reports whether a file is source code in any programming language, by its extension or else its #! line.
func (c *Codebase) IsSource(name string) bool {
	if path.Ext(name) != "" {
		return syntax.IsSource(name)
	}
	file, err := c.root.Open(filepath.FromSlash(name))
	if err != nil {
		return false
	}
	defer file.Close()
	const longestFirstLine = 200
	head, _ := io.ReadAll(io.LimitReader(file, longestFirstLine)) // What was read is enough to tell.
	parsed, foreign := syntax.LanguageOfScript(string(head))
	return parsed != "" || foreign != ""
}
