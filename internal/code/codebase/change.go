package codebase

import (
	"context"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
)

// Change is all that differs from the base: committed, staged, unstaged and untracked.
type Change struct {
	// Base is the commit that the work is compared with.
	Base string
	// Files holds the added and modified files. A moved file is deleted and added.
	Files   map[string]*ChangedFile
	Deleted []string

	git repository
}

// ChangedFile says what changed in a file.
type ChangedFile struct {
	// Added says that the base has no such file.
	Added bool
	// From names the deleted file that it was moved from, if any. Only the lines that differ from that one's are then new.
	From        string
	isUntracked bool
	// isInstalled marks an untracked file of an installed package, which git was not told to ignore.
	isInstalled bool
	// spans holds the first and last line of each run of new lines, in order.
	spans [][2]int
}

// HasLine reports whether the change wrote a line. A nil file has none.
func (f *ChangedFile) HasLine(line int) bool { return f.HasAnyLine(line, line) }

// HasAnyLine reports whether the change wrote one of the lines from first to last.
func (f *ChangedFile) HasAnyLine(first, last int) bool {
	if f == nil {
		return false
	}
	at := sort.Search(len(f.spans), func(i int) bool { return f.spans[i][1] >= first })
	return f.Added && f.From == "" || at < len(f.spans) && f.spans[at][0] <= last
}

// Commit is one commit of a change.
type Commit struct {
	Hash, Message string
	// Files lists the paths of the code base that it touched.
	Files []string
}

var plainDiff = []string{
	"diff", "--relative", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=untracked", "--submodule=short",
}

func (c *Codebase) readChange(ctx context.Context, git repository, base string) (*Change, error) {
	change := &Change{Base: base, Files: map[string]*ChangedFile{}, git: git}
	entries, err := git.list(ctx, slices.Concat(plainDiff, []string{"--name-status", "-z", base, "--"})...)
	if err != nil {
		return nil, err
	}
	for pair := range slices.Chunk(entries, 2) {
		if status, name := pair[0], pair[1]; status != "D" {
			change.Files[name] = &ChangedFile{Added: status == "A"}
		} else if c.foreignAround(path.Dir(name)) == "" {
			change.Deleted = append(change.Deleted, name)
		}
	}
	untracked, err := git.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	installed := map[string]bool{".": false}
	for _, name := range untracked {
		name = strings.TrimSuffix(name, "/")
		// A file that is judged stays in the change, so that a pyvenv.cfg beside it cannot hide it.
		isPackaged := !c.Has(name) && c.holdsPackages(path.Dir(name), installed)
		change.Files[name] = &ChangedFile{Added: true, isUntracked: true, isInstalled: isPackaged}
	}
	args := slices.Concat(plainDiff, []string{"--unified=0", "--inter-hunk-context=0", "--no-prefix", "--diff-filter=M", base, "--", "."})
	for name, file := range change.Files {
		// git would read the whole of a file that no check will.
		if info, err := c.root.Lstat(filepath.FromSlash(name)); err == nil && !file.Added && info.Size() > workspace.MaxDocumentBytes {
			args = append(args, ":(exclude,literal)"+name)
		}
	}
	patch, err := git.outline(ctx, args...)
	change.readHunks(patch)
	c.findMoves(ctx, change)
	return change, err
}

// holdsPackages reports whether a folder is, or lies in, a Python environment or Node's packages.
func (c *Codebase) holdsPackages(folder string, known map[string]bool) bool {
	if _, isKnown := known[folder]; !isKnown {
		known[folder] = c.holdsPackages(path.Dir(folder), known) ||
			path.Base(folder) == "node_modules" || isInstalled(filepath.Join(c.Dir, folder))
	}
	return known[folder]
}

func (c *Change) readHunks(patch string) {
	var file *ChangedFile
	inHeader := false
	for line := range strings.SplitSeq(patch, "\n") {
		switch name, isName := strings.CutPrefix(line, "+++ "); {
		case strings.HasPrefix(line, "diff --git "):
			inHeader = true
		case isName && inHeader: // Later, it could be an added line that starts with "++ ".
			file, inHeader = c.Files[unquote(strings.TrimSuffix(name, "\t"))], false
		case strings.HasPrefix(line, "Binary files "): // UTF-16 is binary to git, which then names no lines.
			twice := strings.TrimSuffix(strings.TrimPrefix(line, "Binary files "), " differ")
			if whole := c.Files[unquote(twice[:max(0, len(twice)-len(" and "))/2])]; whole != nil {
				whole.spans = [][2]int{{1, math.MaxInt32}}
			}
		case strings.HasPrefix(line, "@@ ") && file != nil:
			_, added, _ := strings.Cut(line, " +")
			first, count := int32(0), int32(1) // A hunk of one line gives no count.
			if read, _ := fmt.Sscanf(added, "%d,%d", &first, &count); read > 0 && first > 0 && count > 0 {
				file.spans = append(file.spans, [2]int{int(first), int(first) + int(count) - 1})
			}
		}
	}
}

// unquote reads a path as git prints it, which is quoted if it holds a quote, a backslash or a control character.
func unquote(printed string) string {
	if name, err := strconv.Unquote(printed); err == nil && printed[0] == '"' {
		return name
	}
	return printed
}

// BaseDocument loads a file as the base has it.
func (c *Change) BaseDocument(ctx context.Context, name string) (*pb.Document, error) {
	content, found := c.git.blob(ctx, c.Base+":./"+name)
	if !found {
		return nil, refusal.In(refusal.DocumentMissing, name, "the base has no such document")
	}
	return &pb.Document{Path: name, Content: &pb.Document_Data{Data: content}}, nil
}

// ReadBase gives a file's text as the base has it.
func (c *Change) ReadBase(ctx context.Context, name string) (text string, found bool) {
	document, err := c.BaseDocument(ctx, name)
	if err == nil {
		text, err = workspace.Text(document)
	}
	return text, err == nil
}

// Commits gives the commits of the change that touch the paths or, if there is
// no change, every such commit of the history. Outside git there are none.
func (c *Codebase) Commits(ctx context.Context, paths ...string) []Commit {
	revisions := "HEAD"
	if c.Change != nil {
		revisions = c.Change.Base + "..HEAD"
	}
	args := []string{
		"--literal-pathspecs", "log", "--relative", "--no-renames", "--no-show-signature",
		"--name-only", "--format=%x00%H%x00%B%x00", revisions, "--",
	}
	output, _ := repository{c.Dir}.run(ctx, append(args, paths...)...)
	var commits []Commit
	for fields := range slices.Chunk(strings.Split(output, "\x00")[1:], 3) {
		if len(fields) == 3 {
			commit := Commit{Hash: fields[0], Message: fields[1]}
			for name := range strings.FieldsFuncSeq(fields[2], func(r rune) bool { return r == '\n' }) {
				commit.Files = append(commit.Files, unquote(name))
			}
			commits = append(commits, commit)
		}
	}
	return commits
}
