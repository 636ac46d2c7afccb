package codebase

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/base/contain"
)

const (
	// mostWalked is where a walk gives up. Outside git, or behind a link, the folder may be a whole disk.
	mostWalked = 500_000
	// mostIgnoredRead is how many files an ignored folder may have before they go by their stamps, as installed packages do.
	mostIgnoredRead = 2000
)

// walker lists files with their stamps. It follows the links that leave the repository.
type walker struct {
	top           string
	ignored, seen map[string]bool
	found         []walked
	// isCopy says that the repository was copied for this run, so that no stamp in it is that of another run.
	isCopy bool
}

type walked struct {
	path, link                      string
	stamp                           cache.Stamp
	isIgnored, isInstalled, isEmpty bool
}

// isDerived names what tools make from other files and check for themselves, so that it changes no result.
func isDerived(name string) bool {
	folder, base := filepath.Split(name)
	return isRemade(name) || base == ".coverage" || base == ".DS_Store" || base == "target" && exists(folder+"Cargo.toml")
}

// walk adds a folder and all that is in it, which takes after it.
func (w *walker) walk(ctx context.Context, folder string, like walked) {
	if len(w.found) > mostWalked || ctx.Err() != nil {
		return
	}
	entries, _ := os.ReadDir(folder) // What cannot be listed is of no use to the tests either.
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return isDerived(filepath.Join(folder, entry.Name())) })
	first := len(w.found)
	// A folder's own time moves whenever a tool leaves its cache there.
	if !like.isInstalled {
		w.found = append(w.found, walked{path: folder, isIgnored: like.isIgnored, isEmpty: len(entries) == 0})
	}
	for _, entry := range entries {
		file := walked{path: filepath.Join(folder, entry.Name()), isInstalled: like.isInstalled}
		switch file.isIgnored = like.isIgnored || w.ignored[file.path]; {
		case entry.IsDir():
			file.isInstalled = like.isInstalled || !w.isCopy && (entry.Name() == "node_modules" || isInstalled(file.path))
			w.walk(ctx, file.path, file)
		case entry.Type()&fs.ModeSymlink != 0:
			file.link, _ = os.Readlink(file.path)
			w.found = append(w.found, file)
			w.addOutside(ctx, file.path)
		default:
			w.found = append(w.found, file)
		}
	}
	if w.ignored[folder] && !w.isCopy && len(w.found)-first > mostIgnoredRead {
		for i := range w.found[first:] {
			w.found[first+i].isInstalled = true
		}
	}
}

// addOutside adds a file or a folder, unless the repository holds it.
func (w *walker) addOutside(ctx context.Context, name string) {
	name, err := filepath.EvalSymlinks(name)
	if err != nil || w.seen[name] || contain.IsWithin(w.top, name) {
		return
	}
	w.seen[name] = true
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		w.walk(ctx, name, walked{isInstalled: true})
	} else {
		w.found = append(w.found, walked{path: name, isInstalled: true})
	}
}

// finish takes the stamps, and reports whether the walk is whole. What a link leads to has a stamp of its own.
func (w *walker) finish(ctx context.Context) bool {
	if len(w.found) > mostWalked {
		return false
	}
	iter.ForEach(w.found, func(file *walked) {
		if file.link == "" {
			file.stamp, _ = cache.StampOf(file.path) // One that has gone has none.
		}
		if file.isEmpty || file.isInstalled && !file.stamp.Mode.IsRegular() {
			file.stamp = cache.Stamp{Mode: file.stamp.Mode}
		}
	})
	return ctx.Err() == nil
}

func (w *walker) digestOfInstalled() string {
	hash := sha256.New()
	for _, file := range w.found {
		if at := file.stamp; file.isInstalled {
			fmt.Fprintf(hash, "%s\x00%s\x00%d %d %d %d %d\n",
				strings.TrimPrefix(file.path, w.top), file.link, at.Mode, at.Size, at.Modified, at.Changed, at.Inode)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// DigestOutside names each program on PATH, and all that is in some places outside the repository. It is empty if that is too much.
func (s *Snapshot) DigestOutside(ctx context.Context, places []string) string {
	w := &walker{top: s.Top, seen: map[string]bool{}}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil || !filepath.IsAbs(folder) || contain.IsWithin(s.Top, folder) || w.seen["PATH "+folder] {
			continue
		}
		w.seen["PATH "+folder] = true
		programs, _ := os.ReadDir(folder) // No program is found in a folder that cannot be listed.
		for _, program := range programs {
			w.found = append(w.found, walked{path: filepath.Join(folder, program.Name()), isInstalled: true})
		}
	}
	for _, place := range places {
		if filepath.IsAbs(place) {
			w.addOutside(ctx, place)
		}
	}
	if !w.finish(ctx) {
		return ""
	}
	return w.digestOfInstalled()
}
