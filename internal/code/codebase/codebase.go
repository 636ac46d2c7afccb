// Package codebase is the code that a gate judges: its files, and what a change did to them.
package codebase

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Codebase is a folder of code. Its paths are relative to Dir, with forward
// slashes. It is safe for concurrent use.
type Codebase struct {
	// Dir is absolute, with no link in it.
	Dir string
	// Origin is set in a fork, to the Dir of the code base that it copies.
	Origin string
	// Files is sorted, and leaves out ignored files and Omissions. Generated ones are in it: Parse tells them.
	Files []string
	// Change is nil when every file is in scope.
	Change *Change
	// Scope says which files are in scope and why, for the report.
	Scope string
	// LacksBase says that the work may well be a change, and that the history does not show of what.
	LacksBase bool

	root *os.Root
	// omitted holds the omissions by path, with no slash at the end.
	omitted    map[string]Omission
	exclusions []Exclusion
	// foreign keeps the answers of foreignAround, which is asked only while the code base is opened.
	foreign       map[string]string
	generators    func() *generators
	listedOutputs func() map[string]string
}

// Options chooses the scope.
type Options struct {
	// Base names the revision to compare with. Empty means the default branch.
	Base string
	// All puts every file in scope.
	All bool
	// IsRead names the files beside code that a check reads. Any other untracked file is litter, and makes no change by itself.
	IsRead func(path string) bool
}

// Open lists the code in a folder and finds what changed. Close it afterwards.
func Open(ctx context.Context, dir string, options Options) (*Codebase, error) {
	c, err := openFolder(dir)
	if err != nil {
		return nil, refusal.Invalid("cannot open the folder: %v", err)
	}
	if err := c.survey(ctx, options); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func openFolder(dir string) (*Codebase, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	c := &Codebase{Dir: dir, omitted: map[string]Omission{}, foreign: map[string]string{}}
	if err == nil {
		c.root, err = os.OpenRoot(dir)
	}
	return c, err
}

// Close releases the folder.
func (c *Codebase) Close() error { return c.root.Close() }

// Prefix gives the folder's path within its repository.
func (c *Codebase) Prefix(ctx context.Context) string {
	prefix, _ := repository{c.Dir}.run(ctx, "rev-parse", "--show-prefix") // Outside git there is none.
	return strings.TrimSpace(prefix)
}

// Has reports whether a file is among Files.
func (c *Codebase) Has(path string) bool {
	_, found := slices.BinarySearch(c.Files, path)
	return found
}

// Exists reports whether there is a file or folder at path, even an ignored one.
func (c *Codebase) Exists(path string) bool {
	_, err := c.root.Stat(filepath.FromSlash(path))
	return err == nil
}

// IsRegular reports whether there is a plain file at path, even an ignored or excluded one.
func (c *Codebase) IsRegular(path string) bool {
	info, err := c.root.Lstat(filepath.FromSlash(path))
	return err == nil && info.Mode().IsRegular()
}

// InScope reports whether file-level checks judge a file.
func (c *Codebase) InScope(path string) bool {
	return c.Has(path) && (c.Change == nil || c.Change.Files[path] != nil)
}

// Document loads a file, even an ignored one. No path or link leads out of Dir.
func (c *Codebase) Document(path string) (*pb.Document, error) {
	document, err := workspace.ReadIn(c.root, path)
	if workspace.IsMissing(err) && isMisnamed(path) {
		err = refusal.In(refusal.RequestInvalid, path, "has a name that is not UTF-8; rename it")
	}
	return document, err
}

// Read gives a file's text.
func (c *Codebase) Read(path string) (string, error) {
	document, err := c.Document(path)
	if err != nil {
		return "", err
	}
	return workspace.Text(document)
}

// Parse reads and parses a source file. Why it could not is in the file's Unavailable.
func (c *Codebase) Parse(path string) *syntax.File {
	text, err := c.Read(path)
	var file *syntax.File
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		file = &syntax.File{
			Path: path, Language: syntax.LanguageOf(path), Foreign: syntax.ForeignLanguageOf(path),
			IsTest: syntax.IsTestPath(path), Unavailable: refused.Message,
		}
	} else {
		file = syntax.Parse(path, text)
	}
	if file.IsMinified {
		file.Generator = "it is a minified bundle"
	} else {
		file.Generator = c.whyGenerated(path, text)
	}
	file.IsGenerated = file.Generator != ""
	return file
}

// Relative turns a path that a tool printed in the folder from, which is
// relative to Dir, into a path of the code base. It is empty for one outside.
func (c *Codebase) Relative(from, printed string) string {
	if !filepath.IsAbs(printed) {
		printed = filepath.Join(c.Dir, from, printed)
	}
	relative, err := filepath.Rel(c.Dir, printed)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}
