package golang

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// Test runs all tests once, with coverage over all packages.
func (Toolchain) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	profile := filepath.Join(project.Scratch, "cover.out")
	run, command := newTestRun(project), goCommand(project, testArguments(project, profile)...)
	command.Stream = run
	result, blocked := project.Run(ctx, installGo, command)

	outcome := run.outcome()
	if len(run.timedOut) > 0 {
		blocked = fmt.Sprintf("the tests passed their time limit in %s; raise timeout in .referee.yaml if they need longer",
			strings.Join(run.timedOut, ", "))
	}
	complaints := run.buildOutput.String() + result.Stderr
	outcome.Blocked, outcome.Output = blocked, strings.TrimSpace(complaints+"\n"+outcome.Output)
	outcome.DoesNotBuild = run.buildFailed
	if project.Trial != nil {
		return conclude(project, outcome, result, complaints)
	}
	// Some toolchains that the go command downloads lack the tool that measures packages with no tests.
	if strings.Contains(complaints, `no such tool "covdata"`) && !outcome.HasFailure() && !run.buildFailed {
		outcome.NoCoverage = "this Go toolchain has no covdata tool; install the version that go.mod names: " + installGo
		return outcome
	}
	file, err := os.Open(profile)
	if err == nil {
		defer file.Close()
		outcome.Coverage, err = reports.GoProfile(project, file)
	}
	if err != nil {
		outcome.NoCoverage = "go test left no coverage profile that can be read"
	}
	return conclude(project, outcome, result, complaints)
}

func testArguments(project *toolchain.Project, profile string) []string {
	// A cached result knows nothing of a change to a program or service that its test uses.
	args, packages := []string{"test", "-json", "-count=1"}, patterns(project)
	// Go's own limit comes first, so that it names the test that hangs.
	if !strings.Contains(os.Getenv("GOFLAGS"), "-timeout") {
		args = append(args, "-timeout="+(project.Timeout*9/10).String())
	}
	// A finding of vet keeps a package's tests from running. Lint reports it too, unless a configuration turns it off.
	if project.Trial != nil || project.IsLinted && golangciFolder(project) == "" {
		args = append(args, "-vet=off")
	}
	if project.Trial == nil {
		args = append(args, "-coverpkg="+strings.Join(packages, ","), "-coverprofile="+profile)
	}
	if names := project.Trial.Chosen(outerTest); names != nil {
		args = append(args, "-run=^("+strings.Join(names, "|")+")$")
	}
	if chosen := project.Trial.Chosen(func(test toolchain.TestResult) string { return test.Suite }); chosen != nil {
		packages = chosen
	}
	return append(args, packages...)
}

func outerTest(test toolchain.TestResult) string {
	name, _, _ := strings.Cut(test.Name, "/")
	return name
}
