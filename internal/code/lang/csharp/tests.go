package csharp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// lenient lets a knock-out build, though it leaves code that cannot be reached.
var lenient = []string{
	"-p:TreatWarningsAsErrors=false", "-p:WarningsAsErrors=", "-p:MSBuildTreatWarningsAsErrors=false", "-p:RunAnalyzers=false",
	"-p:CollectCoverage=false",
}

var (
	platformRunner = lazy.Regexp(`"runner"\s*:\s*"Microsoft\.Testing\.Platform"`)
	platformBridge = lazy.Regexp(`(?i)<TestingPlatformDotnetTestSupport>\s*true|"(?:MSTest\.Sdk[^"]*|TUnit)"`)
	wantsVSTest    = lazy.Regexp(`(?i)<UseVSTest>\s*true`)
	lastName       = lazy.Regexp(`\w+$`)
)

// Test runs `dotnet test`, with VSTest or Microsoft.Testing.Platform as the projects ask, and reads its TRX and Cobertura files.
func (Toolchain) Test(ctx context.Context, base *toolchain.Project) toolchain.Outcome {
	p := open(base)
	folder, blocked := p.Fresh("tests", nil)
	if blocked != "" {
		return toolchain.Outcome{Blocked: blocked}
	}
	tested := lists.Filter(p.projects, p.isTest)
	// Each project of the newer platform takes only the options of its own extensions, so they run one by one.
	targets, isOneByOne := p.targets, slices.ContainsFunc(tested, p.usesPlatform)
	if isOneByOne {
		targets = tested
	}
	var parts []toolchain.Outcome
	for i, target := range targets {
		arguments := p.vstestArguments
		if isOneByOne && p.usesPlatform(target) {
			arguments = p.platformArguments
		}
		results := filepath.Join(folder, strconv.Itoa(i))
		parts = append(parts, p.test(ctx, arguments(target, results), results, slices.ContainsFunc(reach(p.Code, target), p.isTest)))
	}
	outcome := toolchain.Join(parts...)
	if p.Trial == nil && outcome.Tests != nil {
		outcome.Coverage, outcome.NoCoverage = p.coverage(folder)
	}
	return outcome
}

func (p *project) test(ctx context.Context, args []string, results string, hasTests bool) toolchain.Outcome {
	const badOption, noTests = 5, 8 // The exit codes of Microsoft.Testing.Platform.
	r := p.dotnet(ctx, args...)
	isPlatform, reports := !slices.Contains(args, "--logger"), toolchain.Written(results, ".trx")
	for _, report := range reports {
		p.readTRX(report, &r.Outcome)
	}
	switch {
	case r.Blocked != "":
	case isPlatform && reports == nil && (r.Result.ExitCode == badOption || strings.Contains(r.Output, "Unknown option")):
		r.Blocked = "the TRX reporter is not installed; add the package Microsoft.Testing.Extensions.TrxReport to each test project"
	case isPlatform && r.Result.ExitCode == noTests:
		r.Result.ExitCode = 0
	case r.Result.ExitCode == 0 && reports == nil && hasTests:
		r.Blocked = "dotnet test wrote no results; see that each test project has its runner's packages, and that no test ends the process"
	}
	return p.conclude(r)
}

func (p *project) hasPlatformRunner() bool {
	return platformRunner().MatchString(read(p.Code, p.Nearest("global.json")))
}

func (p *project) usesPlatform(file string) bool {
	return p.hasPlatformRunner() || platformBridge().MatchString(p.settings(file)) && !wantsVSTest().MatchString(p.settings(file))
}

// buildArguments say how `dotnet test` is to build.
func (p *project) buildArguments() []string {
	if _, isBuilt := p.built(); isBuilt {
		return []string{"--no-build"}
	} else if p.Trial != nil {
		return lenient
	}
	return nil
}

func (p *project) vstestArguments(target, results string) []string {
	args := append([]string{"test", p.argument(target), "--logger", "trx", "--results-directory", results}, p.buildArguments()...)
	hasCoverlet := func(file string) bool { return strings.Contains(p.settings(file), `"coverlet.collector"`) }
	// Classes are chosen, since runners name the cases of a method in their own ways.
	classes := p.Trial.Chosen(func(test toolchain.TestResult) string { return lastName().FindString(test.Suite) })
	switch tested := lists.Filter(reach(p.Code, target), p.isTest); {
	case classes != nil:
		return append(args, "--filter", strings.Join(lists.Prefixed("FullyQualifiedName~", classes), "|"))
	case p.Trial != nil:
		return args
	case tested != nil && lists.Count(tested, hasCoverlet) == len(tested):
		return append(args, "--collect", "XPlat Code Coverage")
	}
	return append(args, "--collect", "Code Coverage;Format=Cobertura") // It comes with Microsoft.NET.Test.Sdk.
}

// platformArguments choose no tests, since each framework has its own filters there.
func (p *project) platformArguments(target, results string) []string {
	args := slices.Concat([]string{"test", p.argument(target)}, p.buildArguments(), []string{"--"})
	if p.hasPlatformRunner() {
		args = append([]string{"test", "--project", p.argument(target)}, p.buildArguments()...)
	}
	settings, report := p.settings(target), ""
	if strings.Contains(settings, `"xunit.v3`) && !strings.Contains(settings, "Extensions.TrxReport") {
		report = "--report-xunit-trx"
	}
	switch args = append(args, "--results-directory", results, cmp.Or(report, "--report-trx")); {
	case p.Trial != nil:
	case strings.Contains(settings, `"coverlet.MTP"`):
		return append(args, "--coverlet", "--coverlet-output-format", "cobertura")
	case text.ContainsAny(settings, "Extensions.CodeCoverage", `"MSTest.Sdk`, `"MSTest"`, `"TUnit"`):
		return append(args, "--coverage", "--coverage-output-format", "cobertura")
	}
	return args
}
