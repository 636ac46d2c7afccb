package csharp

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var (
	sideProject = lazy.Regexp(`(?i)(?:^|/)(?:samples?|examples?|tools|build|eng|perf)/|benchmark|\.AppHost\.`)
	webSDK      = lazy.Regexp(`Sdk="Microsoft\.NET\.Sdk\.Web"`)
	outputType  = lazy.Regexp(`(?i)<OutputType>\s*(\w+)`)
	frameworks  = lazy.Regexp(`<TargetFrameworks>[^<]*\b(net\d+\.\d+)\s*[;<]`)
	// neverEnds matches a host of background services, which neither listens nor knows --help.
	neverEnds = lazy.Regexp(`\bHost\.Create(?:Default|Application)Builder\(|\bnew HostBuilder\(|FunctionsApplication\.CreateBuilder\(`)
)

// isSideProject tells one that serves the developers, and is not the product.
func isSideProject(file string) bool { return sideProject().MatchString(file) }

// program is a project that can be started.
type program struct {
	file     string
	isServer bool
}

func (p *project) programs() (programs []program) {
	for _, file := range p.projects {
		settings := read(p.Code, file)
		kind := strings.ToLower(append(outputType().FindStringSubmatch(settings), "", "")[1])
		isHost := func(name string) bool { return neverEnds().MatchString(p.Text(p.Local(name))) }
		switch {
		case p.isTest(file), isSideProject(p.Local(file)):
		case webSDK().MatchString(settings) && kind != "library":
			programs = append(programs, program{file, true})
		case kind == "exe" && !slices.ContainsFunc(p.sources(file), isHost):
			programs = append(programs, program{file, false})
		}
	}
	return programs
}

// Smoke starts each web project as a server, and each console program with --help. A library that built passes.
func (Toolchain) Smoke(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	if p.programs() == nil {
		return toolchain.Outcome{Tool: "no web or console program, and it builds"}
	}
	return toolchain.Join(lists.Map(p.programs(), func(found program) toolchain.Outcome {
		outcome := p.start(ctx, found).At(found.file, 1)
		if cause := machineLacks().FindString(outcome.Output); cause != "" && outcome.HasFailure() {
			return toolchain.Outcome{Output: outcome.Output, Blocked: "the runtime of " + p.Local(found.file) + " is not installed: " + cause}
		}
		return outcome
	})...)
}

func (p *project) start(ctx context.Context, found program) toolchain.Outcome {
	command := proc.Command{
		Args: []string{"dotnet", "run", "--no-launch-profile", "--project", filepath.Join(p.Code.Dir, found.file)},
		Dir:  p.RunFolder(p.Local(path.Dir(found.file))), Env: dotnetVariables,
	}
	if p.Code.Origin == "" { // The build has passed.
		command.Args = append(command.Args, "--no-build")
	}
	if match := frameworks().FindStringSubmatch(p.settings(found.file)); match != nil {
		command.Args = append(command.Args, "--framework", match[1])
	}
	if !found.isServer {
		command.Args = append(command.Args, "--")
		return toolchain.ProbeHelp(ctx, p.Project, command)
	}
	command.Env = append(slices.Clip(command.Env), "ASPNETCORE_URLS=http://127.0.0.1:{port}",
		"ASPNETCORE_ENVIRONMENT="+cmp.Or(os.Getenv("ASPNETCORE_ENVIRONMENT"), "Development"))
	return toolchain.ProbeServer(ctx, p.Project,
		toolchain.Server{Command: command, HealthPaths: toolchain.HealthPaths(p.Project, p.sources(found.file))})
}

// Survey reads the project files.
func (Toolchain) Survey(_ context.Context, base *toolchain.Project) (survey toolchain.Survey) {
	p := open(base)
	survey.Need("dotnet", installSDK)
	for _, found := range p.programs() {
		survey.Start("dotnet run --project "+p.Local(found.file), found.isServer)
	}
	return survey
}

// Describe implements toolchain.Describer.
func (Toolchain) Describe(ctx context.Context, base *toolchain.Project) (found toolchain.Installation) {
	for _, option := range []string{"--list-sdks", "--list-runtimes"} {
		said := base.AskVersions(ctx, proc.Command{Args: []string{"dotnet", option}, Env: dotnetVariables})
		found.Versions, found.IsUnknown = found.Versions+said.Versions, found.IsUnknown || said.IsUnknown
	}
	found.Places = []string{
		cmp.Or(os.Getenv("NUGET_PACKAGES"), toolchain.InHome(".nuget/packages")), toolchain.InHome(".nuget/NuGet"),
		toolchain.InHome(".microsoft/usersecrets"),
	}
	if settings, err := os.UserConfigDir(); err == nil {
		found.Places = append(found.Places, filepath.Join(settings, "NuGet"))
	}
	return found
}
