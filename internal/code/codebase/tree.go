package codebase

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/syntax"
)

// Outside git nothing says what belongs to the project, and the folder may be a whole home folder. Past these it gets no digest.
const (
	maxLooseFiles = 50_000
	maxLooseBytes = 1 << 30
)

var errTooLarge = errors.New("the folder is too large")

// Tree holds the digest of each file of a repository or, outside git, of a folder.
// A nil Tree stands for one that could not be read, and matches no report.
type Tree struct {
	dir, commit string
	isInGit     bool
	files       map[string]fileDigest
}

type fileDigest struct {
	// sum is empty for a file that is no part of the tree.
	sum  string
	info fs.FileInfo
}

// ReadTree reads the whole repository that a folder lies in, since what is built there may use any of it.
func ReadTree(ctx context.Context, dir string) *Tree { return readTree(ctx, dir, nil) }

// AfterRun gives the tree with the files that a run's tools have left in it, as the next command
// will find it. If source code changed meanwhile, the run was of the earlier tree, which it then gives.
func (t *Tree) AfterRun(ctx context.Context) *Tree {
	if t == nil || contain.IsConfined(ctx) { // A contained run leaves its files only in a copy.
		return t
	}
	after := readTree(ctx, t.dir, t.files)
	if after == nil {
		return t
	}
	for name, before := range t.files {
		if syntax.IsSource(name) && after.files[name].sum != before.sum {
			return t
		}
	}
	return after
}

// Stamp names the tree for a report.
func (t *Tree) Stamp() *pb.Tree {
	if t == nil {
		return nil
	}
	return &pb.Tree{Commit: t.commit, Digest: t.digest(""), Folder: asText(filepath.Base(t.dir))}
}

// HasFolder reports whether a stamp is of a folder within the tree. Outside git, a gate stamps only the folder that it judged.
func (t *Tree) HasFolder(stamp *pb.Tree) bool {
	if t == nil || t.isInGit {
		return false
	}
	folders := map[string]bool{}
	for name := range t.files {
		if before, _, found := strings.Cut("/"+name, "/"+stamp.GetFolder()+"/"); found {
			folders[(before + "/" + stamp.GetFolder() + "/")[1:]] = true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(folders)), func(folder string) bool { return t.digest(folder) == stamp.GetDigest() })
}

func (t *Tree) digest(folder string) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		if inside, ok := strings.CutPrefix(name, folder); ok && t.files[name].sum != "" {
			fmt.Fprintf(hash, "%s\x00%s\x00", inside, t.files[name].sum)
		}
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

func readTree(ctx context.Context, dir string, known map[string]fileDigest) *Tree {
	t, git := &Tree{dir: dir, files: map[string]fileDigest{}}, repository{dir}
	top, err := git.run(ctx, "rev-parse", "--show-toplevel")
	if _, notIgnored := git.run(ctx, "check-ignore", "--quiet", "."); err == nil && notIgnored != nil {
		commit, _ := git.run(ctx, "rev-parse", "--quiet", "--verify", "HEAD") // A new repository has none.
		t.dir, t.commit, t.isInGit = strings.TrimSuffix(top, "\n"), strings.TrimSpace(commit), true
	}
	c, err := openFolder(t.dir)
	if err != nil {
		return nil
	}
	defer c.Close()
	t.dir = c.Dir
	list := c.listLoose
	if t.isInGit {
		list = c.listInGit
	}
	names, err := list(ctx)
	if err != nil {
		return nil
	}
	digests := iter.Map(names, func(name *string) fileDigest { return c.digestOf(ctx, *name, known[*name]) })
	for i, name := range names {
		t.files[name] = digests[i]
	}
	return t
}

func (c *Codebase) listInGit(ctx context.Context) ([]string, error) {
	git := repository{c.Dir}
	tracked, err := git.list(ctx, "ls-files", "-z", "--cached")
	if err != nil {
		return nil, err
	}
	untracked, err := git.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	for _, name := range untracked {
		name = strings.TrimSuffix(name, "/")
		if folder := c.foreignAround(name); !isLeftByARun(name) && (folder == "" || !c.isToolFolder(folder)) {
			tracked = append(tracked, name)
		}
	}
	return tracked, err
}

func (c *Codebase) listLoose(ctx context.Context) (names []string, err error) {
	var bytes int64
	err = c.walk(ctx, c.isToolFolder, func(name string) error {
		if isLeftByARun(name) || c.isToolFolder(name) {
			return nil
		}
		if info, err := c.root.Lstat(filepath.FromSlash(name)); err == nil {
			bytes += min(info.Size(), workspace.MaxDocumentBytes)
		}
		if names = append(names, name); len(names) > maxLooseFiles || bytes > maxLooseBytes {
			return errTooLarge
		}
		return nil
	})
	return names, err
}

// isLeftByARun names what a running product or its tests commonly write, though nobody told git to ignore it.
func isLeftByARun(name string) bool {
	extension, _, _ := strings.Cut(path.Ext(name), "-") // As in app.db-wal.
	return slices.Contains([]string{".log", ".db", ".sqlite", ".sqlite3", ".pid", ".pyc", ".coverage", ".tsbuildinfo", ".DS_Store"}, extension)
}

func (c *Codebase) digestOf(ctx context.Context, name string, known fileDigest) fileDigest {
	local := filepath.FromSlash(name)
	info, err := c.root.Lstat(local)
	switch {
	case err != nil || ctx.Err() != nil:
		return fileDigest{}
	case info.IsDir() && c.Exists(name+"/.git"):
		return fileDigest{sum: ReadTree(ctx, filepath.Join(c.Dir, local)).Stamp().GetDigest()}
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := c.root.Readlink(local)
		return fileDigest{sum: "link " + target}
	case !info.Mode().IsRegular():
		return fileDigest{}
	case known.info != nil && known.info.Size() == info.Size() && known.info.ModTime().Equal(info.ModTime()):
		return known
	case c.isOutput(name):
		return fileDigest{info: info}
	}
	return fileDigest{sum: sumOf(c.root, local, info.Size()), info: info}
}

// sumOf takes a file past the limit for a document by its size and its start.
func sumOf(root *os.Root, name string, size int64) string {
	hash := sha256.New()
	file, err := root.Open(name)
	if err == nil {
		defer file.Close()
		_, err = io.CopyN(hash, file, min(size, workspace.MaxDocumentBytes))
	}
	return fmt.Sprintf("%d %x %t", size, hash.Sum(nil), err == nil)
}

// DefaultDebtFile is where the gate keeps warnings, inside the code base.
const DefaultDebtFile = ".aura/tech-debt.md"

var (
	evidenceName = lazy.Regexp(`^(?:setup|task|behavior|probe|scenario|requirement)(?:-\d+|(?:-[a-z]+)*-[0-9a-f]{8})(?:-\d+)?\.(?:png|txt)$`)
	// outputLine is an entry of a debt file, the target of a saved behavior contract, or the gate's heading among other output.
	outputLine = lazy.Regexp(`(?m)<!-- referee:[0-9a-f]{16} -->|^## Target\r?\n\r?\n- Type: |^Gate \d+ Verdict\b`)
)

// isOutput reports whether Referee wrote a file, or a shell keeps Referee's output in it.
// Such a file is no change, and no part of the tree that a report is of.
func (c *Codebase) isOutput(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	switch {
	case strings.HasSuffix("/"+name, "/"+DefaultDebtFile), strings.HasSuffix(name, ".steps.md"),
		strings.HasPrefix(path.Base(name), ".referee-"), evidenceName().MatchString(path.Base(name)):
		return true
	case !slices.Contains([]string{"", ".log", ".out", ".txt", ".md", ".markdown", ".json", ".sarif", ".xml", ".html", ".htm", ".bak"},
		extension):
		return false
	}
	text, err := c.Read(name)
	if err != nil || strings.HasPrefix(text, "#!") {
		return false
	}
	// A shell makes the file before the run, and it is empty until the run ends.
	return text == "" || check.IsReport(text) || mayHaveOutputLine(text) && outputLine().MatchString(text)
}

// mayHaveOutputLine spares most texts the expression, which is slow.
func mayHaveOutputLine(text string) bool {
	return strings.Contains(text, "<!-- referee:") || strings.Contains(text, "## Target") || strings.Contains(text, " Verdict")
}
