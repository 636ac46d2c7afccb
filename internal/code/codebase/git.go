package codebase

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/proc"
	"github.com/specreferee/referee/internal/refusal"
	"github.com/specreferee/referee/internal/workspace"
)

// repository runs git in a folder, and writes nothing to it.
type repository struct{ dir string }

func (r repository) command(args ...string) proc.Command {
	return proc.Command{
		Args: append([]string{"git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false"}, args...),
		Dir:  r.dir, MaxOutput: 512 << 20, OwnGit: true,
	}
}

// run gives git's output as UTF-8.
func (r repository) run(ctx context.Context, args ...string) (string, error) {
	return r.runTo(ctx, nil, args...)
}

func (r repository) runTo(ctx context.Context, stream io.Writer, args ...string) (string, error) {
	command := r.command(args...)
	command.Stream = stream
	result, err := proc.Run(ctx, command)
	if err == nil && (result.ExitCode != 0 || result.Truncated) {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(result.Stderr), "\n")
		err = fmt.Errorf("git %s: %s", args[0], cmp.Or(firstLine, "failed"))
	}
	return result.Stdout, err
}

func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.run(ctx, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// outline gives a patch without the changed lines, which may be as large as their files.
func (r repository) outline(ctx context.Context, args ...string) (string, error) {
	var patch outliner
	_, err := r.runTo(ctx, &patch, args...)
	return asText(string(patch.kept)), err
}

type outliner struct {
	kept      []byte
	lineStart int
}

func (o *outliner) Write(chunk []byte) (int, error) {
	const header = "+++ "
	for piece := range bytes.Lines(chunk) {
		o.kept = append(o.kept, piece...)
		line := o.kept[o.lineStart:]
		isChanged := line[0] == '-' || line[0] == '+' && !bytes.HasPrefix(line, []byte(header))
		switch isWhole := bytes.HasSuffix(piece, []byte("\n")); {
		case isWhole && isChanged:
			o.kept = o.kept[:o.lineStart]
		case isWhole:
			o.lineStart = len(o.kept)
		case isChanged:
			o.kept = o.kept[:o.lineStart+min(len(line), len(header))]
		}
	}
	return len(chunk), nil
}

// blob gives an object's own bytes, in whatever encoding, unless it is past the limit for a document.
func (r repository) blob(ctx context.Context, object string) (content []byte, found bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	kept, command := &bounded{stop: stop}, r.command("cat-file", "blob", object)
	command.Stream = kept
	result, err := proc.Run(ctx, command)
	return kept.content, err == nil && result.ExitCode == 0 && ctx.Err() == nil
}

type bounded struct {
	content []byte
	stop    func()
}

func (b *bounded) Write(chunk []byte) (int, error) {
	if len(b.content)+len(chunk) > workspace.MaxDocumentBytes {
		b.stop()
	} else {
		b.content = append(b.content, chunk...)
	}
	return len(chunk), nil
}

var errIgnored = errors.New("git ignores the folder")

func (c *Codebase) survey(ctx context.Context, options Options) error {
	git := repository{c.Dir}
	names, err := git.list(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err == nil && len(names) == 0 {
		err = errIgnored
	}
	if err != nil {
		if options.Base != "" && ctx.Err() == nil {
			return refusal.At(refusal.RequestInvalid, nil, "cannot compare with %s: %v", options.Base, err)
		}
		if c.Scope = "every file (not in git)"; c.Exists(".git") && !errors.Is(err, errIgnored) {
			c.Scope = fmt.Sprintf("every file, ignored ones too (%v)", err)
		}
		return c.walk(ctx)
	}
	if c.keep(names); options.All {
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
		changed := 0
		for path := range change.Files {
			if c.Has(path) && !slices.Contains(options.Unjudged, path) {
				changed++
			}
		}
		if changed+len(change.Deleted) == 0 && options.Base == "" {
			c.Scope = "every file (nothing changed against " + name + ")"
			return nil
		}
		c.Change, c.Scope = change, describeChange(change, changed, name)
		return nil
	}
	if options.Base != "" && ctx.Err() == nil {
		return refusal.At(refusal.RequestInvalid, nil, "the base %s is no revision that shares history with HEAD; a shallow clone may need git fetch --unshallow", options.Base)
	}
	c.Scope = "every file (no default branch to compare with)"
	return ctx.Err()
}

func describeChange(change *Change, changed int, baseName string) string {
	text := check.Count(changed, "file") + " changed"
	if len(change.Deleted) > 0 {
		text += fmt.Sprintf(" and %d deleted", len(change.Deleted))
	}
	if strings.HasPrefix(change.Base, baseName) {
		return fmt.Sprintf("%s against %.12s", text, change.Base)
	}
	return fmt.Sprintf("%s against %s (%.12s)", text, baseName, change.Base)
}
