package codebase

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/code/syntax"
)

// HowToExclude is the remedy for a file that a check cannot read.
const HowToExclude = "To leave it out, pass --exclude PATH, or name it under exclude in the .referee.yaml of the default branch."

// Omission is code that lies in the folder and is not among Files.
type Omission struct {
	// Path ends in a slash for a folder.
	Path   string
	Reason pb.Reason
	Cause  string
}

// IsUnread tells code that could not be listed from code that the project's own layout or settings leave out.
func (o Omission) IsUnread() bool { return o.Reason == pb.Reason_REASON_OUTSIDE }

// Omissions gives those that are in scope, by path.
func (c *Codebase) Omissions() (inScope []Omission) {
	touched := map[string]bool{}
	if c.Change != nil {
		for name := range c.Change.Files {
			for ; name != "."; name = path.Dir(name) {
				touched[name] = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.omitted)) {
		if c.Change == nil || touched[name] {
			inScope = append(inScope, c.omitted[name])
		}
	}
	return inScope
}

func (c *Codebase) omit(name string, reason pb.Reason, cause string) {
	c.omitted[strings.TrimSuffix(name, "/")] = Omission{name, reason, cause}
}

func (c *Codebase) leaveOutFolder(folder string) {
	if _, known := c.omitted[folder]; !known {
		c.omit(folder+"/", pb.Reason_REASON_THIRD_PARTY, c.whyForeign(folder))
	}
}

// noteSubmodule passes over one that is checked out and holds no source code, such as a folder of documents.
func (c *Codebase) noteSubmodule(folder string) {
	isEmpty, hasSource := true, false
	err := fs.WalkDir(c.root.FS(), folder, func(name string, _ fs.DirEntry, err error) error {
		if isEmpty, hasSource = name == folder, syntax.IsSource(name); hasSource {
			return fs.SkipAll
		}
		return err
	})
	switch {
	case c.whyForeign(folder) != "":
		c.leaveOutFolder(folder)
	case isEmpty:
		c.omit(folder+"/", pb.Reason_REASON_OUTSIDE, "it is a submodule that is not checked out")
	case hasSource || err != nil:
		c.omit(folder+"/", pb.Reason_REASON_OUTSIDE, "it is a submodule, whose code is in another repository")
	}
}

// noteLink passes over a link to what is listed under its own name.
func (c *Codebase) noteLink(name string) {
	target, err := filepath.EvalSymlinks(filepath.Join(c.Dir, filepath.FromSlash(name)))
	if err != nil {
		return // It leads nowhere, so there is nothing to read.
	}
	inside := c.Relative(".", target)
	isOwn := inside != "" && c.foreignAround(inside) == ""
	info, err := os.Stat(target)
	switch isFolder := err == nil && info.IsDir(); {
	case isFolder && !isOwn && c.whyForeign(name) == "" && !strings.HasPrefix(name, "."):
		c.omit(name+"/", pb.Reason_REASON_OUTSIDE, "it is a link to a folder outside the project's own code")
	case !isFolder && syntax.IsSource(name) && (!isOwn || !syntax.IsSource(inside)):
		c.omit(name, pb.Reason_REASON_OUTSIDE, "it is a link to a file outside the project's own code")
	}
}

// Exclusion is a pattern of files to leave out. As in .gitignore, one without a slash matches at any depth.
type Exclusion string

// Match gives the outermost of a file and its folders that the pattern names. A folder ends in a slash.
func (e Exclusion) Match(name string) (matched string, ok bool) {
	pattern := strings.TrimSuffix(string(e), "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(path.Clean(pattern), "/")
	// A path such as app/[id]/page.vue also names itself.
	matches := func(name string) bool { return name == pattern || doublestar.MatchUnvalidated(pattern, name) }
	for i, letter := range name {
		if letter == '/' && matches(name[:i]) {
			return name[:i+1], true
		}
	}
	return name, matches(name)
}

// CheckExclusions refuses a pattern that is not well formed.
func CheckExclusions(patterns []string) error {
	for _, pattern := range patterns {
		if strings.TrimSpace(pattern) == "" || !doublestar.ValidatePattern(pattern) {
			return refusal.Invalid("%q is no pattern of files to exclude", pattern)
		}
	}
	return nil
}

// Exclude takes out the files that match a pattern, or lie in a folder that does. by names who gave the patterns.
func (c *Codebase) Exclude(by string, patterns []string) {
	for _, pattern := range patterns {
		exclusion, cause := Exclusion(pattern), fmt.Sprintf("%s excludes %s", by, pattern)
		c.exclusions = append(c.exclusions, exclusion)
		leaveOut := func(name string) bool {
			matched, isExcluded := exclusion.Match(name)
			if isExcluded {
				c.omit(matched, pb.Reason_REASON_EXCLUDED, cause)
			}
			return isExcluded
		}
		for name, earlier := range maps.Clone(c.omitted) {
			if _, isExcluded := exclusion.Match(earlier.Path); isExcluded && earlier.IsUnread() {
				delete(c.omitted, name)
				leaveOut(earlier.Path)
			}
		}
		c.Files = slices.DeleteFunc(c.Files, leaveOut)
		if c.Change != nil {
			c.Change.Deleted = slices.DeleteFunc(c.Change.Deleted, c.IsExcluded)
		}
	}
}

// IsExcluded reports whether a pattern that was given to Exclude names a file, be it an ignored one.
func (c *Codebase) IsExcluded(name string) bool {
	return slices.ContainsFunc(c.exclusions, func(exclusion Exclusion) bool {
		_, matches := exclusion.Match(name)
		return matches
	})
}
