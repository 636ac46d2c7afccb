// Package checkout fetches a commit, or copies a folder, into a private folder, for a gate to judge.
package checkout

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/scratch"
)

// fetchTimeout is for all that makes a checkout.
const fetchTimeout = 10 * time.Minute

// Checkout is a commit on disk, with its history and the repository's branches and tags.
type Checkout struct {
	// Dir is the source's folder. It is absolute, with no link in it.
	Dir string

	home *home
	// original is the top of the repository that was copied. It is empty for one that was fetched.
	original string
}

// Fetch makes a checkout, which the caller must Close. A base that is a full
// hash is fetched too, even if no branch leads to it.
func Fetch(ctx context.Context, source Source, base string) (*Checkout, error) {
	return fetchWithin(ctx, source, base, maxBytes)
}

func fetchWithin(ctx context.Context, source Source, base string, limit int64) (*Checkout, error) {
	home, err := newHome()
	if err != nil {
		return nil, fmt.Errorf("making a folder for a checkout: %w", err)
	}
	limited, cancel := context.WithTimeout(contain.Outside(ctx), fetchTimeout) // It needs the credentials, and runs none of the commit.
	defer cancel()
	c := &Checkout{home: home}
	fill := func(ctx context.Context) error { return repository{home.files, source}.fill(ctx, base) }
	if err = fillWithin(limited, home.files, limit, fill); err == nil {
		c.Dir, err = folderIn(home.files, source.folder)
	}
	if err == nil {
		contain.AllowWrite(ctx, home.files)
		return c, nil
	}
	c.Close()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(err, errTooLarge) {
		return nil, refusal.At(refusal.LimitExceeded, nil, "%s, with its history, takes more than the limit of %d MiB", source.url, limit>>20)
	}
	if errors.Is(limited.Err(), context.DeadlineExceeded) {
		return nil, refusal.At(refusal.LimitExceeded, nil, "fetching %s took more than %v", source.url, fetchTimeout)
	}
	return nil, err
}

// Top gives the top of the repository.
func (c *Checkout) Top() string { return c.home.files }

// Close removes the checkout. What it cannot remove, a later Fetch tries again.
func (c *Checkout) Close() { c.home.remove() }

func (r repository) fill(ctx context.Context, base string) error {
	settings, err := r.remoteSettings(ctx)
	if err != nil {
		return err
	}
	if err := r.remote(ctx, settings, "clone", "--no-checkout", "--template=", "--origin=origin", "--", r.source.url, "."); err != nil {
		return err
	}
	if err := r.require(ctx, settings, r.source.commit); err != nil {
		return err
	}
	if forms().hash.MatchString(base) {
		if err := r.require(ctx, settings, strings.ToLower(base)); err != nil {
			return err
		}
	}
	if _, err := r.local(ctx, "", "checkout", "--quiet", "--detach", r.source.commit, "--"); err != nil {
		return err
	}
	return r.nameBranches(ctx)
}

// require fetches a commit that no branch or tag brought, such as a pull request's.
func (r repository) require(ctx context.Context, settings []string, hash string) error {
	isThere := func() bool {
		found, err := r.local(ctx, "", "rev-parse", "--verify", "--quiet", hash+"^{commit}")
		return err == nil && strings.TrimSpace(found) == hash
	}
	if isThere() || r.remote(ctx, settings, "fetch", "--no-tags", "--", r.source.url, hash) == nil && isThere() {
		return nil
	}
	return refusal.Invalid("%s does not give the commit %s; has it been pushed?", r.source.url, hash)
}

// nameBranches lets a base be written `release` as well as `origin/release`.
// A branch or tag that is itself called origin/main is left out: it would stand
// in for the default branch, and so let a change choose what it is compared with.
func (r repository) nameBranches(ctx context.Context) error {
	refs, err := r.local(ctx, "", "for-each-ref", "--format=%(refname) %(objectname)", "refs/remotes/origin/", "refs/tags/origin/")
	if err != nil {
		return err
	}
	var updates strings.Builder
	for line := range strings.Lines(refs) {
		if branch, isBranch := strings.CutPrefix(line, "refs/remotes/origin/"); !isBranch {
			updates.WriteString("delete " + line)
		} else if !strings.HasPrefix(branch, "HEAD ") && !strings.HasPrefix(branch, "origin/") {
			updates.WriteString("update refs/heads/" + branch)
		}
	}
	_, err = r.local(ctx, updates.String(), "update-ref", "--stdin")
	return err
}

// folderIn follows no link out of the top, so a caller learns nothing of what lies there.
func folderIn(top, folder string) (string, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return "", err
	}
	defer root.Close()
	info, err := root.Stat(folder)
	if errors.Is(err, os.ErrNotExist) || err == nil && !info.IsDir() {
		return "", refusal.In(refusal.RequestInvalid, folder, "the commit has no such folder")
	}
	if err != nil {
		return "", errOutside(folder)
	}
	dir, err := filepath.EvalSymlinks(filepath.Join(top, folder))
	isGit := func(name string) bool { return strings.EqualFold(name, ".git") }
	if err != nil || slices.ContainsFunc(strings.Split(strings.TrimPrefix(dir, top), string(filepath.Separator)), isGit) {
		return "", errOutside(folder)
	}
	return dir, nil
}

// home is the private folder around a checkout. Its paths hold no symbolic link, as those that tools print do not.
type home struct {
	dir, files string
	remove     func()
}

func newHome() (*home, error) {
	folder, err := scratch.New(scratch.Checkout)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(folder.Dir)
	h := &home{dir: dir, files: filepath.Join(dir, "repository"), remove: folder.Remove}
	if err == nil {
		err = os.Mkdir(h.files, 0o700)
	}
	if err != nil {
		h.remove()
		return nil, err
	}
	return h, nil
}

const (
	// maxBytes is for the history and the files together.
	maxBytes = 4 << 30
	// blockBytes is the least that an entry takes on disk, so countless empty files pass the limit too.
	blockBytes = 4 << 10
	// measureEvery decides how far past the limit git may get, since it has no limit of its own.
	measureEvery = 500 * time.Millisecond
)

var errTooLarge = errors.New("too large")

// fillWithin stops fill once a folder takes more than limit bytes.
func fillWithin(ctx context.Context, dir string, limit int64, fill func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- fill(ctx) }()
	for {
		select {
		case err := <-ended:
			if err == nil && isLargerThan(limit, dir) {
				return errTooLarge
			}
			return err
		case <-time.After(measureEvery):
			if isLargerThan(limit, dir) {
				stop()
				return errors.Join(errTooLarge, <-ended)
			}
		}
	}
}

func isLargerThan(limit int64, dir string) bool {
	var size int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, _ error) error {
		if entry == nil {
			return nil
		}
		if info, err := entry.Info(); err == nil { // Git renames its temporary files meanwhile.
			size += max(info.Size(), blockBytes)
		}
		if size > limit {
			return fs.SkipAll
		}
		return nil
	})
	return size > limit
}
