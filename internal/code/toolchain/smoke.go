package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
)

// startLimit is how long a program gets to print its help or to listen, unless its command has a limit.
const startLimit = 60 * time.Second

func (p *Project) startLimit(command proc.Command) time.Duration {
	return cmp.Or(command.Timeout, min(startLimit, cmp.Or(p.Timeout, startLimit)))
}

// label names a command without the folders and the port, which differ from run to run.
func label(command proc.Command) string {
	words := slices.Clone(command.Args)
	for i, word := range words {
		if filepath.IsAbs(word) {
			words[i] = filepath.Base(word)
		}
	}
	return strings.ReplaceAll(strings.Join(words, " "), "{port}", "$PORT")
}

// ProbeHelp runs a command with --help, which must exit 0.
func ProbeHelp(ctx context.Context, project *Project, command proc.Command) Outcome {
	command.Args, command.Timeout = append(slices.Clip(command.Args), "--help"), project.startLimit(command)
	result, blocked := project.Run(ctx, "put it on PATH", command)
	outcome := Outcome{Tool: label(command), Output: result.Output()}
	switch {
	case result.TimedOut && ctx.Err() == nil:
		outcome.Problems = []Problem{{Code: outcome.Tool, Message: fmt.Sprintf("%s did not exit within %s", outcome.Tool, command.Timeout)}}
	case blocked != "":
		outcome.Blocked = blocked
	case result.ExitCode != 0:
		outcome.Problems = []Problem{Failure(outcome.Tool, result)}
	}
	return outcome
}

// RunFolder gives a folder of links to what a folder of the project holds. A
// program started there finds its files, and those it makes beside them stay out of the user's tree.
func (p *Project) RunFolder(name string) string {
	original := p.Abs(name)
	entries, unlisted := os.ReadDir(original)
	folder, unmade := os.MkdirTemp(p.Scratch, "run")
	if unlisted != nil || unmade != nil {
		return original
	}
	for _, entry := range entries {
		if os.Symlink(filepath.Join(original, entry.Name()), filepath.Join(folder, entry.Name())) != nil {
			return original // Windows lets few users make links.
		}
	}
	return folder
}

// At gives a file to the problems that name none.
func (o Outcome) At(file string, line int) Outcome {
	for i := range o.Problems {
		if problem := &o.Problems[i]; problem.Path == "" {
			problem.Path, problem.Line = file, line
		}
	}
	return o
}
