package rust

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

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
		problem.Line, _ = strconv.Atoi(match[3])
		problem.Column, _ = strconv.Atoi(match[4])
	}
	outcome.Problems = append(outcome.Problems, problem)
}
