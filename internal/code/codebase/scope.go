package codebase

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

// EmptyTree is git's name for a tree with no files. As a base, it puts every file in scope.
const EmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"

var errIgnored = errors.New("git ignores the folder")

func (c *Codebase) survey(ctx context.Context, options Options) error {
	if options.Base == EmptyTree {
		options.Base, options.All = "", true
	}
	git := repository{c.Dir}
	names, err := git.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err == nil && len(names) == 0 {
		err = errIgnored
	}
	if err != nil {
		if options.Base != "" && ctx.Err() == nil {
			return refusal.Invalid("cannot compare with %s: %v", options.Base, err)
		}
		if c.Scope = "every file (not in git)"; c.Exists(".git") && !errors.Is(err, errIgnored) {
			c.Scope, c.LacksBase = fmt.Sprintf("every file, ignored ones too (%v)", err), !options.All
		}
		return c.listWithoutGit(ctx)
	}
	c.keep(names)
	if options.All {
		c.Scope = "every file"
		return nil
	}
	return c.findChange(ctx, git, options)
}

func (c *Codebase) findChange(ctx context.Context, git repository, options Options) error {
	candidates := []string{options.Base}
	if options.Base == "" {
		candidates = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk"}
	}
	for _, name := range candidates {
		commit, err := git.run(ctx, "merge-base", "--end-of-options", name, "HEAD")
		if err != nil {
			continue
		}
		change, err := c.readChange(ctx, git, strings.TrimSpace(commit))
		if err != nil {
			return err
		}
		if options.Base == "" && !c.holdsWork(change, options) {
			c.Scope = "every file (nothing changed against " + name + ")"
			return nil
		}
		c.Change, c.Scope = change, c.describeChange(change, name)
		return nil
	}
	if options.Base != "" && ctx.Err() == nil {
		return refusal.Invalid(
			"the base %s is no revision that shares history with HEAD; a shallow clone may need git fetch --unshallow", options.Base)
	}
	if c.Scope, c.LacksBase = "every file (no default branch to compare with)", git.isPartOfAHistory(ctx); c.LacksBase {
		c.Scope = "every file (the clone lacks the default branch to compare with)"
	}
	return ctx.Err()
}

// isPartOfAHistory reports whether a clone was cut down, to its last commits or to one branch, as CI systems do.
func (r repository) isPartOfAHistory(ctx context.Context) bool {
	isShallow, _ := r.run(ctx, "rev-parse", "--is-shallow-repository")
	fetches, _ := r.run(ctx, "config", "--get-all", "remote.origin.fetch")
	_, err := r.run(ctx, "symbolic-ref", "--quiet", "HEAD")
	isDetached := err != nil
	return strings.TrimSpace(isShallow) == "true" || fetches != "" && (isDetached || !strings.Contains(fetches, "*"))
}

// holdsWork reports whether a change is more than litter. A log or a note that lies around
// would otherwise become the whole scope, and code that fails would pass.
func (c *Codebase) holdsWork(change *Change, options Options) bool {
	for name, file := range change.Files {
		isRead := options.IsRead != nil && options.IsRead(name)
		if c.Has(name) && !c.isOutput(name) && (!file.isUntracked || isRead || c.isWrittenCode(name)) {
			return true
		}
	}
	return slices.ContainsFunc(change.Deleted, func(name string) bool { return name != DefaultDebtFile })
}

func (c *Codebase) isWrittenCode(name string) bool {
	if !c.IsSource(name) {
		return false
	}
	text, err := c.Read(name)
	return err != nil || strings.TrimSpace(text) != "" && c.whyGenerated(name, text) == ""
}

func (c *Codebase) describeChange(change *Change, baseName string) string {
	changed := 0
	for name := range change.Files {
		if c.Has(name) && !c.isOutput(name) {
			changed++
		}
	}
	text := check.Count(changed, "file") + " changed"
	if len(change.Deleted) > 0 {
		text += fmt.Sprintf(" and %d deleted", len(change.Deleted))
	}
	if strings.HasPrefix(change.Base, baseName) {
		return fmt.Sprintf("%s against %.12s", text, change.Base)
	}
	return fmt.Sprintf("%s against %s (%.12s)", text, baseName, change.Base)
}
