// Package golang builds, tests, lints and starts Go modules and workspaces.
package golang

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

const installGo = "get it from https://go.dev/dl"

// Toolchain runs the go command.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return "Go" }

// Detect gives each workspace, and each module with Go files that is in none.
func (Toolchain) Detect(code *codebase.Codebase) []string {
	projects := map[string]bool{}
	isModule := func(folder string) bool { return code.Has(path.Join(folder, "go.mod")) }
	for _, name := range code.Files {
		if path.Ext(name) == ".go" {
			projects[lists.Find(toolchain.Upward(path.Dir(name)), isModule)] = true
		}
	}
	var folders []string
	for module := range projects {
		// The go command passes over folders whose names start with a dot or an underscore.
		if hidden := module != "." && (strings.Contains("/"+module, "/.") || strings.Contains("/"+module, "/_")); module == "" || hidden {
			continue
		}
		if work := workspaceAbove(code, module); work != "" && slices.Contains(members(code, work), module) {
			module = work
		}
		folders = append(folders, module)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func workspaceAbove(code *codebase.Codebase, folder string) string {
	return lists.Find(toolchain.Upward(folder), func(folder string) bool { return code.Exists(path.Join(folder, "go.work")) })
}

// members gives the modules of the code base that a folder's go.work uses. The go command reports a broken one.
func members(code *codebase.Codebase, folder string) (modules []string) {
	text, _ := code.Read(path.Join(folder, "go.work"))
	work, err := modfile.ParseWork("go.work", []byte(text), nil)
	if err != nil {
		return nil
	}
	for _, use := range work.Use {
		if module := code.Relative(folder, use.Path); module != "" && code.Has(path.Join(module, "go.mod")) {
			modules = append(modules, module)
		}
	}
	return modules
}

// patterns names all of a project's packages.
func patterns(project *toolchain.Project) []string {
	modules := members(project.Code, project.Dir)
	if len(modules) == 0 {
		return []string{"./..."}
	}
	return lists.Map(modules, func(module string) string { return "./" + path.Join(project.Local(module), "...") })
}

func environment(project *toolchain.Project) (env []string) {
	if flags := os.Getenv("GOFLAGS"); strings.Contains(flags, "-mod=mod") { // It would let go.mod be rewritten.
		env = append(env, "GOFLAGS="+strings.ReplaceAll(flags, "-mod=mod", "-mod=readonly"))
	}
	// The go command refuses a module that lies under a workspace and is not in it.
	if work := workspaceAbove(project.Code, project.Dir); work != "" && work != project.Dir && len(members(project.Code, work)) > 0 {
		env = append(env, "GOWORK=off")
	}
	return env
}

func goCommand(project *toolchain.Project, args ...string) proc.Command {
	return proc.Command{Args: append([]string{"go"}, args...), Env: environment(project)}
}

// Build compiles every package, and keeps no binary.
func (Toolchain) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return build(ctx, project, os.DevNull, patterns(project))
}

func build(ctx context.Context, project *toolchain.Project, output string, packages []string) toolchain.Outcome {
	result, blocked := project.Run(ctx, installGo,
		goCommand(project, append([]string{"build", "-buildvcs=false", "-o", output}, packages...)...))
	return conclude(project, toolchain.Outcome{Tool: "go build", Blocked: blocked, Output: result.Output()}, result, result.Stderr)
}

var (
	diagnostic = lazy.Regexp(`^\s*(?:vet: )?(\S.*?\.(?:go|s|c|h|mod|work)):(\d+)(?::(\d+))?: (.*)`)
	// outOfReach matches what the go command says when the machine, and not the code, is at fault.
	outOfReach = lazy.Regexp(`(?m)^.*(?:: (?:Get "|reading )(?:https?|file)://|module lookup disabled by|: unrecognized import path "|` +
		`: git ls-remote |: invalid version: unknown revision|toolchain not available|requires go >= .*\(running go|` +
		`cgo: C compiler "\S+" not found|: no space left on device).*$`)
)

// conclude adds what the go command complained of, and makes sure that a command which failed does not pass.
func conclude(project *toolchain.Project, outcome toolchain.Outcome, result proc.Result, complaints string) toolchain.Outcome {
	if result.ExitCode == 0 || outcome.Blocked != "" {
		return outcome
	}
	if cause := outOfReach().FindString(complaints); cause != "" {
		outcome.Blocked = "Go could not get a dependency or tool that it needs: " + strings.TrimSpace(cause)
		return outcome
	}
	if outcome.Problems = append(outcome.Problems, diagnostics(project, complaints)...); !outcome.HasFailure() {
		outcome.Problems = append(outcome.Problems, toolchain.Failure(outcome.Tool, proc.Result{ExitCode: result.ExitCode, Stderr: complaints}))
	}
	return outcome
}

// diagnostics reads lines of the form file:line:column: message, with the indented lines that go on from them.
func diagnostics(project *toolchain.Project, text string) (problems []toolchain.Problem) {
	seen, open := map[string]bool{}, false
	for line := range strings.Lines(text) {
		match := diagnostic().FindStringSubmatch(line)
		switch {
		case open && strings.HasPrefix(line, "\t"):
			problems[len(problems)-1].Message += "\n" + strings.TrimSpace(line)
		case match != nil && !seen[line]: // A package that is built with and without its tests complains twice.
			problems = append(problems, problemAt(project, match, "compile"))
			seen[line], open = true, true
		default:
			open = false
		}
	}
	return problems
}

func problemAt(project *toolchain.Project, match []string, code string) toolchain.Problem {
	problem := toolchain.Problem{Path: project.Path(match[1]), Code: code, Message: strings.TrimSpace(match[4])}
	if problem.Path == "" {
		problem.Message = strings.TrimSpace(match[0])
		return problem
	}
	problem.Line, problem.Column = toolchain.Number(match[2]), toolchain.Number(match[3])
	return problem
}
