package tooltest

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
)

func run(tb testing.TB, dir string, args ...string) {
	tb.Helper()
	args[0] = testenv.Tool(tb, args[0])
	result, err := proc.Run(tb.Context(), proc.Command{Args: args, Dir: dir, Timeout: 5 * time.Minute})
	if must(tb, err); result.ExitCode != 0 {
		tb.Fatalf("%q: %s", args, result.Output())
	}
}

// WithComposer gives a copy of the PHP sample its autoloader.
func WithComposer(tb testing.TB, dir string) {
	tb.Helper()
	testenv.Tool(tb, "phpunit")
	run(tb, dir, "composer", "dump-autoload", "--no-interaction")
}

// WithTestKit packs testdata/dotnet-test-kit, and makes it the only package that dotnet can restore.
func WithTestKit(tb testing.TB, _ string) {
	tb.Helper()
	kit, feed := tb.TempDir(), tb.TempDir()
	must(tb, os.CopyFS(kit, os.DirFS(testenv.Root("testdata", "dotnet-test-kit"))))
	tb.Setenv("RestoreSources", feed)
	tb.Setenv("NUGET_PACKAGES", filepath.Join(tb.TempDir(), "packages"))
	tb.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	// Short runs end sooner so.
	for name, value := range map[string]string{"TC_CallCounting": "0", "gcServer": "0", "EnableWriteXorExecute": "0", "PROCESSOR_COUNT": "1"} {
		tb.Setenv("DOTNET_"+name, value)
	}
	tb.Setenv("RunAnalyzers", "false")
	run(tb, kit, "dotnet", "pack", "--disable-build-servers", "--output", feed)
}

// WithQuickJVM has each JVM do without its optimizing compiler and its verifier, which short runs never pay back.
func WithQuickJVM(tb testing.TB, _ string) {
	tb.Helper()
	tb.Setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote")
}

// Fork gives a project as a trial of all its tests has it, with some edits.
func Fork(tb testing.TB, project *toolchain.Project, edits ...Edit) *toolchain.Project {
	tb.Helper()
	fork, err := project.Code.Fork(tb.Context(), filepath.Join(tb.TempDir(), "fork"))
	must(tb, err)
	tb.Cleanup(func() { must(tb, fork.Close()) })
	Apply(tb, fork.Dir, edits...)
	forked := *project
	forked.Code, forked.Trial = fork.Codebase, &toolchain.Trial{}
	return &forked
}

// LacksTools checks that a toolchain blames the machine, which has none of its programs.
func LacksTools(tb testing.TB, chain toolchain.Toolchain, project *toolchain.Project) {
	tb.Helper()
	causes := chain.(toolchain.Surveyor).Survey(tb.Context(), project).Missing
	if causes == nil {
		tb.Error("the survey misses nothing")
	}
	for _, cause := range append(causes, chain.Build(tb.Context(), project).Blocked, chain.Test(tb.Context(), project).Blocked) {
		if !toolchain.SaysToolIsMissing(cause) {
			tb.Errorf("%q does not say that a tool is missing", cause)
		}
	}
}
