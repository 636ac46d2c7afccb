// Package custom runs the commands that .referee.yaml names, and reads the standard reports that they write.
package custom

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/install"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// Toolchain holds one folder's commands, by step. Not every project has a build
// or an entry point, but tests and lint always apply, so they block without a command.
type Toolchain struct {
	Commands map[string]config.Command
}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "Custom" }

// Detect finds no project: the user names the folders.
func (Toolchain) Detect(*codebase.Codebase) []string { return nil }

// Build passes if the command exits 0.
func (t Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	if t.Commands["build"].Run == "" {
		return toolchain.Outcome{Skipped: unnamed("build")}
	}
	return start(ctx, project, t.Commands["build"]).finish()
}

// Test reads JUnit XML and a coverage report.
func (t Toolchain) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	if t.Commands["tests"].Run == "" {
		return toolchain.Outcome{Blocked: unnamed("tests")}
	}
	r := start(ctx, project, t.Commands["tests"])
	var hasResults, hasCoverage bool
	r.Tests, hasResults = read(r, "junit", reports.JUnit)
	if r.Coverage, hasCoverage = read(r, "coverage", reports.Coverage); !hasCoverage {
		r.NoCoverage = howToReport("coverage")
	}
	if !hasResults && r.result.ExitCode == 0 && r.Blocked == "" {
		r.Blocked = "there is no telling whether any test ran: " + howToReport("junit")
	}
	return r.finish()
}

// Lint reads SARIF if the command writes any, and otherwise goes by its exit code.
func (t Toolchain) Lint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	if t.Commands["lint"].Run == "" {
		return toolchain.Outcome{Blocked: unnamed("lint")}
	}
	r := start(ctx, project, t.Commands["lint"])
	var hasReport bool
	if r.Problems, hasReport = read(r, "sarif", reports.SARIF); !hasReport && r.command.Reports["sarif"] != "" && r.Blocked == "" {
		r.Blocked = howToReport("sarif")
	}
	return r.finish()
}

// Smoke passes if the command exits 0 or, with a URL, if the server that it starts answers there.
func (t Toolchain) Smoke(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	command := t.Commands["smoke"]
	if command.Run == "" {
		return toolchain.Outcome{Skipped: unnamed("smoke")}
	}
	if command.URL != "" {
		return toolchain.ProbeServer(ctx, project, toolchain.Server{Command: inShell(project, command), URL: command.URL})
	}
	return start(ctx, project, command).finish()
}

func inShell(project *toolchain.Project, command config.Command) proc.Command {
	return proc.Command{Args: proc.Shell(command.Run), Env: install.Variables(project)}
}

func unnamed(step string) string { return config.FileName + " names no " + step + " command" }

// run is a command that has ended.
type run struct {
	toolchain.Outcome
	project *toolchain.Project
	command config.Command
	result  proc.Result
	// earlier holds the times of the reports that were there before, which are not this run's.
	earlier map[string]time.Time
}

var reportKinds = []string{"junit", "coverage", "sarif"}

func variable(kind string) string { return "REFEREE_" + strings.ToUpper(kind) }

func howToReport(kind string) string {
	return "the command wrote no " + kind + " report; have it write to $" +
		variable(kind) + ", or name its file under " + kind + " in " + config.FileName
}

func start(ctx context.Context, project *toolchain.Project, command config.Command) *run {
	r := &run{project: project, command: command, earlier: map[string]time.Time{}}
	shell := inShell(project, command)
	for _, kind := range reportKinds {
		shell.Env = append(shell.Env, variable(kind)+"="+filepath.Join(project.Scratch, kind))
		maps.Copy(r.earlier, r.matches(kind))
	}
	r.result, r.Blocked = project.Run(ctx, "it is needed for the commands of "+config.FileName, shell)
	firstLine, _, _ := strings.Cut(command.Run, "\n")
	r.Tool = "`" + firstLine + "`"
	if r.Output = r.result.Output(); r.result.ExitCode == proc.ShellNotFound {
		r.Blocked = "a program is not installed: " + toolchain.Failure(r.Tool, r.result).Message
	}
	return r
}

// matches gives the files of the project that the pattern for a kind of report names, with their times.
func (r *run) matches(kind string) map[string]time.Time {
	found := map[string]time.Time{}
	if pattern := r.command.Reports[kind]; pattern != "" {
		// The pattern was checked when it was read, and a folder that cannot be listed holds no report.
		_ = doublestar.GlobWalk(os.DirFS(r.project.Code.Dir), r.project.File(pattern), func(name string, entry fs.DirEntry) error {
			if info, err := entry.Info(); err == nil {
				found[name] = info.ModTime()
			}
			return nil
		}, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	}
	return found
}

// read parses the reports of a kind that the command wrote.
func read[T any](r *run, kind string, parse func(*toolchain.Project, []byte) ([]T, error)) (all []T, found bool) {
	add := func(document *pb.Document, err error) {
		var items []T
		if workspace.IsMissing(err) {
			return
		} else if err == nil {
			items, err = parse(r.project, document.GetData())
		}
		if all, found = append(all, items...), true; err != nil {
			r.Blocked = "the " + kind + " report cannot be read: " + err.Error()
		}
	}
	add(workspace.ReadOpened(contain.Open, filepath.Join(r.project.Scratch, kind)))
	written := r.matches(kind)
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if !written[name].Equal(r.earlier[name]) {
			add(r.project.Code.Document(name))
		}
	}
	return all, found
}

// finish makes sure that a command which failed does not pass.
func (r *run) finish() toolchain.Outcome {
	r.OwnCommandFailed = r.result.ExitCode != 0
	if r.result.ExitCode != 0 && r.Blocked == "" && !r.HasFailure() {
		r.Problems = append(r.Problems, toolchain.Failure(r.Tool, r.result))
	}
	return r.Outcome
}
