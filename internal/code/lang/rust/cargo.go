package rust

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// message is a line of --message-format=json.
type message struct {
	Reason string
	Target struct {
		Source string `json:"src_path"`
	}
	Executable string
	Message    *diagnostic
}

type diagnostic struct {
	Level, Message, Rendered string
	Code                     struct{ Code string }
	Spans                    []span
}

type span struct {
	File      string `json:"file_name"`
	Line      int    `json:"line_start"`
	Column    int    `json:"column_start"`
	IsPrimary bool   `json:"is_primary"`
	Label     string
	Expansion *struct{ Span span }
}

// cargoRun is what a cargo command gave.
type cargoRun struct {
	toolchain.Outcome
	result proc.Result
	// programs holds the executables that it built, in path order.
	programs []message
	// text is the standard output after the build, which is that of the tests.
	text string
}

func (w *workspace) cargo(ctx context.Context, env []string, command string, flags ...string) *cargoRun {
	args := []string{"cargo", command, "--message-format=json"}
	if w.Root == w.project.Abs(".") {
		args = append(args, "--workspace")
	}
	run := &cargoRun{}
	run.result, run.Blocked = w.run(ctx, env, append(args, flags...)...)
	w.readMessages(run)
	if run.result.Truncated && run.Blocked == "" {
		run.Blocked = "cargo " + command + " wrote more than can be read; make it print less"
	}
	if linker := missingLinker().FindString(run.Output); linker != "" && run.text == "" {
		run.Problems, run.Blocked = nil, linker+"; install a C compiler"
	}
	if run.Blocked == "" && run.result.ExitCode != 0 && !run.HasFailure() && run.text == "" {
		w.explain(&run.Outcome, run.result)
	}
	return run
}

func (w *workspace) readMessages(run *cargoRun) {
	var rendered strings.Builder
	seen := map[toolchain.Problem]bool{} // A file is compiled once for each target that has it.
	for rest := run.result.Stdout; rest != ""; {
		var line string
		var read message
		line, rest, _ = strings.Cut(rest, "\n")
		switch {
		case json.Unmarshal([]byte(line), &read) != nil:
		case read.Reason == "build-finished":
			run.text, rest = rest, ""
		case read.Executable != "":
			run.programs = append(run.programs, read)
		case read.Message != nil:
			if problem, ok := w.problem(read.Message); ok && !seen[problem] {
				seen[problem], run.Problems = true, append(run.Problems, problem)
				rendered.WriteString(read.Message.Rendered)
			}
		}
	}
	slices.SortFunc(run.programs, func(a, b message) int { return strings.Compare(a.Executable, b.Executable) })
	run.Output = strings.TrimSpace(rendered.String() + run.text + run.result.Stderr)
}

var tally = lazy.Regexp(`^(?:aborting due to|\d+ warnings? emitted)`)

func (w *workspace) problem(d *diagnostic) (toolchain.Problem, bool) {
	problem := toolchain.Problem{Code: d.Code.Code, Message: d.Message, Warning: d.Level == "warning"}
	if index := slices.IndexFunc(d.Spans, func(s span) bool { return s.IsPrimary }); index >= 0 {
		place := d.Spans[index]
		if place.Label != "" {
			problem.Message += ": " + place.Label
		}
		for w.path(place.File) == "" && place.Expansion != nil {
			place = place.Expansion.Span // From inside another crate's macro to where it is used.
		}
		if problem.Path = w.path(place.File); problem.Path != "" {
			problem.Line, problem.Column = place.Line, place.Column
		}
	}
	isError := strings.HasPrefix(d.Level, "error")
	return problem, (isError || problem.Warning && problem.Path != "") && !tally().MatchString(d.Message)
}

func (r *cargoRun) errorsOnly() toolchain.Outcome {
	r.Problems = slices.DeleteFunc(r.Problems, func(problem toolchain.Problem) bool { return problem.Warning })
	return r.Outcome
}

var (
	missingLinker = lazy.Regexp("linker `[^`]*` not found")
	manifestError = lazy.Regexp(`(?m)^error: (.*)\n\s*--> (.+):(\d+):(\d+)`)
	machineFault  = lazy.Regexp(
		"(?m)^.*(?:Could(?: not|n't) resolve host|Could(?: not|n't) connect to server|failed to download from|--offline was specified|" +
			"toolchain '.*' is not installed|rustup could not choose|requires rustc \\d|is not supported by the following package).*$")
)

// explain says why cargo failed where the compiler did not: the machine's fault blocks, the project's fails.
func (w *workspace) explain(outcome *toolchain.Outcome, result proc.Result) {
	if fault := machineFault().FindString(result.Stderr); fault != "" {
		outcome.Blocked = "cargo cannot work on this machine: " + strings.TrimSpace(fault)
		return
	}
	problem := toolchain.Failure("cargo", proc.Result{ExitCode: result.ExitCode, Stderr: result.Stderr})
	problem.Path = w.project.File("Cargo.toml")
	if match := manifestError().FindStringSubmatch(result.Stderr); match != nil {
		problem.Message, problem.Path = match[1], w.project.Path(match[2])
		problem.Line, problem.Column = toolchain.Number(match[3]), toolchain.Number(match[4])
	}
	outcome.Problems = append(outcome.Problems, problem)
}

const install = "install Rust with rustup (https://rustup.rs)"

// workspace is a project as cargo metadata describes it.
type workspace struct {
	project *toolchain.Project
	texts   map[string]string

	Root      string `json:"workspace_root"`
	TargetDir string `json:"target_directory"`
	Packages  []struct {
		Manifest string `json:"manifest_path"`
	}
}

// turns holds a channel for each workspace in use. Its steps take turns, as
// they share Cargo.lock and the programs in the target folder.
var turns sync.Map

// inWorkspace runs a step, and afterwards puts Cargo.lock back as it was.
func inWorkspace(ctx context.Context, project *toolchain.Project, tool string, step func(*workspace) toolchain.Outcome) toolchain.Outcome {
	w := &workspace{project: project, texts: map[string]string{}, Root: project.Abs(".")}
	result, blocked := w.run(ctx, nil, "cargo", "metadata", "--no-deps", "--format-version=1")
	if blocked != "" || result.ExitCode != 0 || json.Unmarshal([]byte(result.Stdout), w) != nil {
		outcome := toolchain.Outcome{Tool: tool, Blocked: blocked, Output: result.Stderr}
		if blocked == "" {
			w.explain(&outcome, result)
		}
		return outcome
	}
	stored, _ := turns.LoadOrStore(w.Root, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return toolchain.Outcome{Tool: tool, Blocked: ctx.Err().Error()}
	}
	defer keepFile(filepath.Join(w.Root, "Cargo.lock"))()
	outcome := step(w)
	outcome.Tool = cmp.Or(outcome.Tool, tool)
	return outcome
}

// keepFile gives a function that undoes whatever has happened to a file since.
func keepFile(name string) (restore func()) {
	before, err := contain.ReadFile(name)
	return func() {
		if os.IsNotExist(err) {
			_ = contain.Remove(name) // Cargo may not have made it.
		} else if after, _ := contain.ReadFile(name); err == nil && !bytes.Equal(before, after) {
			_ = contain.WriteFile(name, before, 0o600) // Cargo has just written to it.
		}
	}
}

// Settings of the user's that would change the output which is read here.
var plainOutput = []string{
	"CARGO_TERM_COLOR=never", "CARGO_TERM_QUIET=false", "CARGO_TERM_VERBOSE=false", "RUST_BACKTRACE=0", "RUST_TEST_NOCAPTURE=0",
}

func (w *workspace) run(ctx context.Context, env []string, args ...string) (result proc.Result, blocked string) {
	return w.project.Run(ctx, install, proc.Command{Args: args, Env: append(env, plainOutput...)})
}

// path turns a path that rustc printed, which starts at the workspace's root, into one of the code base.
func (w *workspace) path(printed string) string {
	if !filepath.IsAbs(printed) {
		printed = filepath.Join(w.Root, printed)
	}
	if name := w.project.Path(printed); w.project.Code.Has(name) {
		return name
	}
	return ""
}

// text gives a file of the code base, reading it once. It is empty for one that cannot be read.
func (w *workspace) text(name string) string {
	if _, known := w.texts[name]; !known {
		w.texts[name], _ = w.project.Code.Read(name)
	}
	return w.texts[name]
}
