package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/codebase"
)

// Project is one folder that a toolchain builds.
type Project struct {
	Code *codebase.Codebase
	// Dir is its folder in the code base.
	Dir string
	// Scratch is an absolute, private folder for reports and binaries, so that
	// none lands in the user's tree. All steps share it, and it is removed afterwards.
	Scratch string
	// Timeout is the time limit of each command.
	Timeout time.Duration
	// IsLinted says that the run has the lint step too, so other steps may leave a linter's findings to it.
	IsLinted bool
	// Trial is nil for the project's own run of its tests.
	Trial *Trial
	// Servers, if set, lets a build server serve all the commands of a run.
	Servers *Servers
	// Visit, if set, is given the address of each server that the smoke step starts, while that is up.
	Visit func(url string)
	// Progress tells whoever follows the run what is starting. It may be nil.
	Progress func(message string)
}

// Servers holds the build servers of one run, which ends them.
type Servers struct {
	proc.Daemons
	// Folder lasts as long as they do. They register there, so that neither the user's commands nor another run's find them.
	Folder string
}

// Trial is a run of tests for an experiment in a fork. It measures no coverage, and starts no linter.
type Trial struct {
	// Tests holds results of an earlier run, to run again. A runner may run more than these. With none, it runs all.
	Tests []TestResult
}

// Chosen gives one part of each chosen test, such as its file, sorted and without repeats. A nil Trial chooses none.
func (t *Trial) Chosen(part func(TestResult) string) (parts []string) {
	if t == nil {
		return nil
	}
	for _, test := range t.Tests {
		if part(test) == "" {
			return nil // There is no asking for it, so all must run.
		}
		parts = append(parts, part(test))
	}
	slices.Sort(parts)
	// A command line is short on some systems.
	if parts = slices.Compact(parts); len(strings.Join(parts, " ")) > 6000 {
		return nil
	}
	return parts
}

// File gives the path in the code base of a file of the project.
func (p *Project) File(name string) string { return path.Join(p.Dir, name) }

// Abs gives the absolute path of a file of the project.
func (p *Project) Abs(name string) string { return filepath.Join(p.Code.Dir, p.Dir, name) }

// Files gives the paths of the code base that lie under the project.
func (p *Project) Files() []string {
	return lists.Filter(p.Code.Files, func(name string) bool { return p.Dir == "." || strings.HasPrefix(name, p.Dir+"/") })
}

// Local gives a path of the code base as seen from the project's folder. It is empty for an empty one.
func (p *Project) Local(name string) string {
	local, err := filepath.Rel(p.Dir, name)
	if err != nil || name == "" {
		return ""
	}
	return filepath.ToSlash(local)
}

// Path turns a path that a tool printed into a path of the code base. It is empty for one outside.
func (p *Project) Path(printed string) string { return p.Code.Relative(p.Dir, printed) }

// Command fills in the project's folder and time limit, and asks tools for plain output.
func (p *Project) Command(command proc.Command) proc.Command {
	command.Dir, command.Timeout = cmp.Or(command.Dir, p.Abs(".")), cmp.Or(command.Timeout, p.Timeout)
	command.Env = append([]string{"CI=true", "NO_COLOR=1"}, command.Env...)
	return command
}

// Run runs a tool in the project. If the tool is missing, passes its time limit
// or is cancelled, blocked says so; install says how to get a missing one.
func (p *Project) Run(ctx context.Context, install string, command proc.Command) (result proc.Result, blocked string) {
	command = p.Command(command)
	program := filepath.Base(command.Args[0])
	if p.Progress != nil {
		p.Progress(strings.Join(append([]string{program}, command.Args[1:min(len(command.Args), 3)]...), " "))
	}
	result, err := proc.Run(ctx, command)
	switch {
	case proc.IsMissing(err):
		return result, fmt.Sprintf("%s is not installed; %s", program, install)
	case err != nil:
		return result, fmt.Sprintf("%s could not be run: %v", program, err)
	case result.TimedOut:
		return result, fmt.Sprintf("%s passed its time limit of %s; raise timeout in .referee.yaml if it needs longer", program, command.Timeout)
	}
	return result, ""
}

var escapeCode = lazy.Regexp(`\x1b\[[0-?]*[ -/]*[@-~]`)

// Plain takes the colours and cursor movements out of what a tool printed.
func Plain(output string) string { return escapeCode().ReplaceAllLiteralString(output, "") }

const failureLines = 8

// Failure makes the problem for a tool that failed and said nothing that could be read.
func Failure(tool string, result proc.Result) Problem {
	lines := strings.Split(Plain(result.Output()), "\n")
	ending := strings.Join(lines[max(0, len(lines)-failureLines):], "\n")
	return Problem{Code: tool, Message: strings.TrimSuffix(fmt.Sprintf("%s exited with %d: %s", tool, result.ExitCode, ending), ": ")}
}

// Run is a tool that has ended, and the outcome that is read from it.
type Run struct {
	Outcome
	Result proc.Result
}

// RunAs runs a command under a tool's name, which progress shows in place of arguments that may name scratch files.
func (p *Project) RunAs(ctx context.Context, tool, install string, command proc.Command) *Run {
	quiet := *p
	quiet.Progress = nil
	if p.Progress != nil {
		p.Progress(tool)
	}
	result, blocked := quiet.Run(ctx, install, command)
	return &Run{Outcome{Tool: tool, Blocked: blocked, Output: result.Output()}, result}
}

// Finish makes sure that a tool which failed does not pass.
func (r *Run) Finish() Outcome {
	if r.Blocked == "" && r.Result.ExitCode != 0 && !r.HasFailure() {
		r.Problems = append(r.Problems, Failure(r.Tool, r.Result))
	}
	return r.Outcome
}

// Number reads digits that a pattern matched, and gives 0 for none.
func Number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

// Upward gives a folder of the code base, and then each above it.
func Upward(folder string) []string {
	if folder == "." {
		return []string{"."}
	}
	return append([]string{folder}, Upward(path.Dir(folder))...)
}
