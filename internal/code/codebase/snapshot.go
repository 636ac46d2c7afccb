package codebase

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/specreferee/referee/internal/base/cache"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/check"
)

// Past these sizes a file goes by its stamp.
const (
	largestRead       = 4 << 20
	largestReadInCopy = 256 << 20
)

// Snapshot is all that a command in a fork can read of a repository. Unlike a Tree, it has the ignored files and installed packages.
type Snapshot struct {
	// Top is the folder that a fork copies.
	Top, dir string
	// own holds the project's files by absolute path, and installed is the digest of all else.
	own       map[string]seenFile
	installed string
	// latest is the time of the last change to one of the project's files or folders.
	latest int64
}

type seenFile struct {
	stamp     cache.Stamp
	isIgnored bool
	// sum stands for its content.
	sum string
}

// Snapshot gives nil if the repository has too many files. It reads no file again that has its stamp in an earlier one, which may be nil.
func (c *Codebase) Snapshot(ctx context.Context, earlier *Snapshot) *Snapshot {
	top, _ := c.top(ctx)
	s := &Snapshot{Top: top, dir: c.Dir, own: map[string]seenFile{}}
	listed := func(args ...string) map[string]bool {
		names, _ := repository{s.Top}.list(ctx, append([]string{"ls-files", "-z"}, args...)...) // Outside git there are none.
		return lists.Set(lists.Map(names, func(name string) string { return filepath.Join(s.Top, name) }))
	}
	w := &walker{top: s.Top, ignored: listed("--others", "--ignored", "--exclude-standard", "--directory"), seen: map[string]bool{}}
	w.isCopy = contain.IsConfined(ctx)
	if w.walk(ctx, s.Top, walked{}); !w.finish(ctx) {
		return nil
	}
	isTracked, own := listed("--cached"), lists.Filter(w.found, func(file walked) bool { return !file.isInstalled })
	sums := iter.Map(own, func(file *walked) string {
		if earlier != nil && file.stamp.Mode.IsRegular() && file.link == "" && earlier.own[file.path].stamp == file.stamp {
			return earlier.own[file.path].sum
		}
		return w.sum(*file, isTracked[file.path])
	})
	for i, file := range own {
		if sums[i] != "" {
			s.own[file.path] = seenFile{file.stamp, file.isIgnored, sums[i]}
		}
		if sums[i] != "" || file.stamp.Mode.IsDir() {
			s.latest = max(s.latest, file.stamp.Changed)
		}
	}
	s.installed = w.digestOfInstalled()
	return s
}

// sum is empty for Referee's own output, and for a folder that its files stand for.
func (w *walker) sum(file walked, isTracked bool) string {
	switch {
	case file.link != "" || file.isEmpty:
		return "link or folder " + file.link
	case file.stamp.Mode.IsDir():
		return ""
	case !file.stamp.Mode.IsRegular():
		return "no plain file"
	case file.stamp.Size > largestReadInCopy, file.stamp.Size > largestRead && !w.isCopy:
		return fmt.Sprint(file.stamp)
	}
	opened, err := contain.Open(file.path)
	if err != nil {
		return "unreadable"
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, largestRead))
	if strings.HasSuffix(filepath.ToSlash(file.path), "/"+DefaultDebtFile) || !isTracked && isOwnOutput(file.path, content) {
		return ""
	}
	if w.isCopy { // A Python environment names its place.
		content = bytes.ReplaceAll(content, []byte(w.top), nil)
	}
	hash := sha256.New()
	hash.Write(content)
	if _, rest := io.Copy(hash, opened); err != nil || rest != nil {
		return fmt.Sprint(file.stamp)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func sumOfContent(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// isOwnOutput reports whether a file is a saved report, or is where this process prints.
func isOwnOutput(name string, content []byte) bool {
	info, err := os.Stat(name)
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if printed, _ := stream.Stat(); err == nil && printed != nil && os.SameFile(info, printed) {
			return true
		}
	}
	const shortestReport = 100 // An empty list of runs looks like anybody's settings.
	return len(content) >= shortestReport && text.HasAnySuffix(name, ".json", ".sarif", ".xml", ".html", ".md", ".txt") &&
		check.IsReport(string(content))
}

// Digest names the repository as a fork has it with some files of the code base replaced. Nil stands for no file.
// It does not depend on where the repository lies.
func (s *Snapshot) Digest(replaced map[string][]byte) string {
	files := maps.Clone(s.own)
	for name, content := range replaced {
		name = filepath.Join(s.dir, name)
		file, isThere := files[name]
		if !isThere {
			file.stamp.Mode = 0o700
		}
		file.sum = sumOfContent(content)
		if files[name] = file; content == nil {
			delete(files, name)
		}
	}
	hash := sha256.New()
	fmt.Fprintln(hash, s.installed, strings.TrimPrefix(s.dir, s.Top))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := files[name]
		fmt.Fprintf(hash, "%q %o %t %q\n", strings.TrimPrefix(name, s.Top), file.stamp.Mode&fs.ModePerm, file.isIgnored, file.sum)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// DigestOf names the content of those of the code base's Files that are chosen.
func (s *Snapshot) DigestOf(code *Codebase, isChosen func(name string) bool) string {
	return cache.Digest(lists.Map(lists.Filter(code.Files, isChosen), func(name string) string {
		return path.Base(name) + " " + s.own[filepath.Join(s.dir, name)].sum
	}))
}

// IsUntouchedIn reports whether a later snapshot shows that nothing was written in between, not even a file that was then put back.
func (s *Snapshot) IsUntouchedIn(later *Snapshot, apartFromIgnored bool) bool {
	counted := func(of *Snapshot) map[string]seenFile {
		files := maps.Clone(of.own)
		maps.DeleteFunc(files, func(_ string, file seenFile) bool { return apartFromIgnored && file.isIgnored })
		return files
	}
	return later != nil && s.installed == later.installed && maps.Equal(counted(s), counted(later))
}

// IsOlderThan reports whether the project's files were as they are at some earlier time.
func (s *Snapshot) IsOlderThan(moment time.Time) bool { return s.latest <= moment.UnixNano() }

// GitState names what git answers apart from the files' content: the branch, each reference, and the index.
func (c *Codebase) GitState(ctx context.Context) string {
	return cache.Digest(iter.Map([][]string{
		{"rev-parse", "--is-shallow-repository", "HEAD", "--symbolic-full-name", "HEAD"},
		{"symbolic-ref", "--quiet", "HEAD"},
		{"for-each-ref"},
		{"ls-files", "-z", "--stage", "-v", ":/"},
		{"config", "--list"},
	}, func(args *[]string) string {
		answer, _ := repository{c.Dir}.run(ctx, *args...) // Outside git, each is empty.
		return answer
	}))
}
