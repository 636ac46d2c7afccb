package golang

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// Test runs all tests once, with coverage over all packages.
func (Toolchain) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	run := newTestRun(project)
	var result proc.Result
	var blocked string
	var profiles []string
	specReports := map[string]string{}
	for i, b := range batchesOf(ctx, project) {
		profile := filepath.Join(project.Scratch, fmt.Sprintf("cover-%d.out", i))
		arguments := append(testArguments(project, profile), b.packages...)
		if profiles = append(profiles, profile); b.isGinkgo {
			specReports[b.packages[0]] = profile + ".json"
			_ = contain.Remove(profile + ".json") // An earlier run may have left one.
			arguments = append(arguments, "-ginkgo.no-color", "-ginkgo.json-report="+profile+".json")
		}
		command := goCommand(project, arguments...)
		command.Stream = run
		ended, obstacle := project.Run(ctx, installGo, command)
		result.ExitCode, result.Stderr = cmp.Or(result.ExitCode, ended.ExitCode), result.Stderr+ended.Stderr
		if blocked = obstacle; blocked != "" {
			break
		}
	}
	outcome := run.outcome()
	for _, suite := range slices.Sorted(maps.Keys(specReports)) {
		outcome.Tests = run.withSpecs(outcome.Tests, suite, specReports[suite])
	}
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
	var err error
	if outcome.Coverage, err = readProfiles(project, profiles); err != nil {
		outcome.NoCoverage = "go test left no coverage profile that can be read"
	}
	return conclude(project, outcome, result, complaints)
}

func readProfiles(project *toolchain.Project, names []string) ([]toolchain.FileCoverage, error) {
	var profiles []io.Reader
	for _, name := range names {
		file, err := contain.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		profiles = append(profiles, file)
	}
	return reports.GoProfile(project, io.MultiReader(profiles...))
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
	return args
}

func outerTest(test toolchain.TestResult) string {
	name, _, _ := strings.Cut(test.Name, "/")
	return name
}

var (
	loggedLine = lazy.Regexp(`(?m)^ +([^\s:]+\.go):(\d+): ?`)
	stackFrame = lazy.Regexp(`(?m)^\s+(\S.*\.go):(\d+)(?: \+0x\w+)?$`)
	crash      = lazy.Regexp(`(?m)^(?:panic: |fatal error: |WARNING: DATA RACE).*`)
)

// explain finds in a test's output why it failed, and where.
func (r *testRun) explain(folder, output string) (message, file string, line int) {
	output = strings.ToValidUTF8(output, "\ufffd")
	if at := crash().FindStringIndex(output); at != nil {
		message, _, _ = strings.Cut(output[at[0]:at[1]], " [recovered")
		for _, frame := range stackFrame().FindAllStringSubmatch(output[at[1]:], -1) {
			if file = cmp.Or(r.modules.Path(frame[1]), r.locator.File(frame[1])); file != "" {
				line, _ = strconv.Atoi(frame[2])
				break
			}
		}
		return message, file, line
	}
	// t.Log and t.Error print alike, so the source tells which line complained.
	start := 0
	sources := map[string][]string{}
	for _, at := range loggedLine().FindAllStringSubmatchIndex(output, -1) {
		printed := output[at[2]:at[3]]
		if file = path.Join(folder, printed); !r.project.Code.Has(file) {
			file = r.locator.File(printed)
		}
		if sources[file] == nil {
			text, _ := r.project.Code.Read(file) // Without the source, the first line is taken.
			sources[file] = strings.Split(text, "\n")
		}
		start = at[1]
		line, _ = strconv.Atoi(output[at[4]:at[5]])
		if lines := sources[file]; file != "" && (line < 1 || line > len(lines) || !strings.Contains(lines[line-1], ".Log")) {
			break
		}
	}
	if file == "" {
		line = 0
	}
	return unindent(output[start:]), file, line
}

func unindent(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line != "PASS" && line != "FAIL" && !strings.HasPrefix(line, "FAIL\t") {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// blameSubtests gives a failed test that said nothing the reason of its subtest
// or, since a subtest's panic is printed under its parent, of its parent.
func blameSubtests(tests []toolchain.TestResult) {
	failed := map[string]*toolchain.TestResult{}
	for i := range tests {
		if tests[i].Status == toolchain.Failed {
			failed[tests[i].Name] = &tests[i]
		}
	}
	for _, result := range slices.Backward(tests) {
		test := failed[result.Name]
		if test == nil {
			continue
		}
		top, _, _ := strings.Cut(test.Name, "/")
		if root := failed[top]; test.Message == "" && root != nil && crash().MatchString(root.Message) {
			test.Message, test.FailurePath, test.FailureLine = root.Message, root.FailurePath, root.FailureLine
		}
		test.Message = cmp.Or(test.Message, "the test failed and gave no reason")
		for name := path.Dir(test.Name); name != "." && name != "/"; name = path.Dir(name) {
			if parent := failed[name]; parent != nil && parent.Message == "" {
				parent.Message, parent.FailurePath, parent.FailureLine = "its subtest "+test.Name+" failed", test.FailurePath, test.FailureLine
			}
		}
	}
}
