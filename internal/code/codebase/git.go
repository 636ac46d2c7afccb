package codebase

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/workspace"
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
