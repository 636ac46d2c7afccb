// Package csharp reads C#, and builds and tests its projects.
package csharp

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var tools toolchain.Toolchain = Toolchain{}

const installSDK = "install it with your system's package of the .NET SDK, or from https://dot.net"

// Toolchain runs the .NET SDK.
type Toolchain struct{}

// Name implements toolchain.Toolchain.
func (Toolchain) Name() string { return ".NET" }

// dotnetVariables ask for plain English, and for no server that would outlive a command. MSBuild takes variables as properties.
var dotnetVariables = []string{
	"DOTNET_NOLOGO=1", "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_UI_LANGUAGE=en", "DOTNET_GENERATE_ASPNET_CERTIFICATE=false",
	"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true", "DOTNET_CLI_USE_MSBUILD_SERVER=0", "MSBUILDDISABLENODEREUSE=1",
	"MSBUILDTERMINALLOGGER=off", "UseSharedCompilation=false", "UseRazorBuildServer=false", "TESTINGPLATFORM_TELEMETRY_OPTOUT=1",
}

func (p *project) dotnet(ctx context.Context, args ...string) *toolchain.Run {
	for _, file := range p.projects {
		for _, output := range []string{"bin", "obj"} {
			toolchain.HideOutput(filepath.Join(p.Code.Dir, path.Dir(file), output))
		}
	}
	return p.RunAs(ctx, "dotnet "+args[0], installSDK, proc.Command{Args: append([]string{"dotnet"}, args...), Env: dotnetVariables})
}

// Build compiles every project, the tests too.
func (Toolchain) Build(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	outcome, _ := open(base).build(ctx, base.IsLinted)
	return outcome
}

// build gives what the compiler printed too. That has all warnings only if it is whole, since a project that is up to date has none.
func (p *project) build(ctx context.Context, isWhole bool) (outcome toolchain.Outcome, printed string) {
	_ = contain.Remove(p.buildLog()) // There may be none.
	outcome = toolchain.Join(lists.Map(p.targets, func(target string) toolchain.Outcome {
		args := []string{"build", p.argument(target)}
		if isWhole {
			args = append(args, "-p:NonExistentFile=referee-compiles-again") // The compiler's target has this among its outputs.
		}
		r := p.dotnet(ctx, args...)
		printed += r.Output + "\n"
		return p.conclude(r)
	})...)
	if !outcome.HasFailure() && outcome.Blocked == "" && isWhole {
		_ = contain.WriteFile(p.buildLog(), []byte(printed), 0o600) // Without it, later steps build again.
	}
	return outcome, printed
}

func (p *project) buildLog() string { return filepath.Join(p.Scratch, "build.log") }

// built gives what this run's build printed. A fork changes between steps, so it is always built again.
func (p *project) built() (printed string, isBuilt bool) {
	content, err := contain.ReadFile(p.buildLog())
	return string(content), err == nil && p.Code.Origin == ""
}

// Lint gives the warnings of the compiler and of the project's analyzers. What the project makes an error has failed the build.
func (Toolchain) Lint(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p, outcome := open(base), toolchain.Outcome{}
	printed, isBuilt := p.built()
	if !isBuilt {
		outcome, printed = p.build(ctx, true)
	}
	inSource := func(problem toolchain.Problem) bool { return path.Ext(problem.Path) == ".cs" }
	outcome.Tool, outcome.Problems = "the compiler and its analyzers",
		append(outcome.Problems, lists.Filter(p.messages(printed, "warning"), inSource)...)
	return outcome
}

var (
	buildMessage = lazy.Regexp(
		`(?m)^\s*(\S.*?)(?:\((\d+),(\d+)[\d,]*\))? ?: (error|warning) ([A-Za-z]+\d+): (.*?)(?: \[[^\]]*proj[^\]]*\])?\r?$`)
	// machineLacks matches the errors for a package, an SDK, a runtime or a workload that cannot be had.
	machineLacks = lazy.Regexp(`(?m)\berror (?:NU110[0-3]|NU130\d|NETSDK(?:1045|1100|1147|1178)|MSB(?:3644|4236)): [^\[\r\n]*|` +
		`A compatible \.NET SDK was not found|No \.NET SDKs were found|You must install or update \.NET|Could not resolve SDK "[^"]*"`)
)

// messages reads MSBuild's of one level, which it prints twice, and once more for each framework.
func (p *project) messages(printed, level string) (problems []toolchain.Problem) {
	for _, match := range buildMessage().FindAllStringSubmatch(printed, -1) {
		problem := toolchain.Problem{Code: match[5], Message: match[6], Warning: level == "warning"}
		if file := p.Path(match[1]); p.Code.Has(file) {
			problem.Path, problem.Line, problem.Column = file, toolchain.Number(match[2]), toolchain.Number(match[3])
		}
		if match[4] == level && !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return problems
}

// conclude adds what MSBuild complained of, and makes sure that a run which failed does not pass.
func (p *project) conclude(r *toolchain.Run) toolchain.Outcome {
	switch cause := machineLacks().FindString(r.Output); {
	case r.Blocked != "", r.Result.ExitCode == 0:
	case cause != "":
		r.Blocked = "dotnet could not get a dependency or tool that it needs: " + strings.TrimSpace(cause)
	default:
		errors := p.messages(r.Output, "error")
		r.Problems, r.DoesNotBuild = append(r.Problems, errors...), errors != nil
	}
	return r.Finish()
}
