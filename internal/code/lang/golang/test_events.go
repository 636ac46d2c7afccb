package golang

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// keptBytes is how much of the start, and of the end, of one test's output is kept.
const keptBytes = 32 << 10

// event is a line of go test -json.
type event struct{ Action, Package, Test, Output, FailedBuild string }

// testRun reads events as they come, and holds the output of unfinished and failed tests only.
type testRun struct {
	project     *toolchain.Project
	modules     reports.GoModules
	locator     *reports.Locator
	partial     []byte
	packages    map[string]*packageRun
	buildOutput strings.Builder
	buildFailed bool
	timedOut    []string
}

type packageRun struct {
	failed bool
	own    testCase
	tests  map[string]*testCase
}

type testCase struct {
	status     toolchain.TestStatus
	head, tail []byte
}

func newTestRun(project *toolchain.Project) *testRun {
	return &testRun{
		project: project, modules: reports.FindGoModules(project), locator: reports.NewLocator(project), packages: map[string]*packageRun{},
	}
}

func (r *testRun) Write(chunk []byte) (int, error) {
	for piece := range bytes.Lines(chunk) {
		if r.partial = append(r.partial, piece...); piece[len(piece)-1] == '\n' {
			var e event
			if json.Unmarshal(r.partial, &e) != nil { // Before Go 1.24, a build's failure is plain text.
				e = event{Action: "build-output", Output: string(r.partial)}
			}
			r.take(e)
			r.partial = r.partial[:0]
		}
	}
	return len(chunk), nil
}

func (r *testRun) take(e event) {
	if e.Package == "" {
		r.buildOutput.WriteString(e.Output)
		return
	}
	pkg := r.packages[e.Package]
	if pkg == nil {
		pkg = &packageRun{tests: map[string]*testCase{}}
		r.packages[e.Package] = pkg
	}
	test := &pkg.own
	if e.Test != "" {
		if test = pkg.tests[e.Test]; test == nil {
			test = &testCase{}
			pkg.tests[e.Test] = test
		}
	}
	switch {
	case e.Action == "output":
		test.write(e.Output)
	case e.Action == "fail" && e.Test == "":
		unbuilt := e.FailedBuild != "" || strings.Contains(test.output(), " [build failed]")
		pkg.failed, r.buildFailed = !unbuilt, r.buildFailed || unbuilt
	case e.Action == "fail":
		test.status = toolchain.Failed
	case test.status == toolchain.Failed: // With -cpu in GOFLAGS, a later pass does not undo it.
	case e.Action == "pass":
		*test = testCase{status: toolchain.Passed}
	case e.Action == "skip":
		test.status = toolchain.Skipped
	}
}

func (t *testCase) write(line string) {
	for _, frame := range []string{"=== ", "--- FAIL", "--- SKIP", "--- PASS", "coverage: "} {
		if strings.HasPrefix(strings.TrimLeft(line, " "), frame) {
			return
		}
	}
	if len(t.head) < keptBytes {
		t.head = append(t.head, line...)
	} else if t.tail = append(t.tail, line...); len(t.tail) > 2*keptBytes {
		t.tail = t.tail[len(t.tail)-keptBytes:]
	}
}

func (t *testCase) output() string { return string(t.head) + string(t.tail) }

const timeoutPanic = "panic: test timed out after "

// outcome gives the results in the order of their names, since packages and parallel tests end in any.
func (r *testRun) outcome() toolchain.Outcome {
	outcome := toolchain.Outcome{Tool: "go test"}
	var evidence strings.Builder
	for _, name := range slices.Sorted(maps.Keys(r.packages)) {
		pkg := r.packages[name]
		tests, hung := r.results(name, pkg, &evidence)
		outcome.Tests = append(outcome.Tests, tests...)
		if !pkg.failed {
			continue
		}
		evidence.WriteString(pkg.own.output())
		if hung != nil {
			r.timedOut = append(r.timedOut, strings.Join(append([]string{name}, hung...), " "))
		} else if !(toolchain.Outcome{Tests: tests}).HasFailure() { // As in TestMain or init.
			folder := r.modules.Path(name)
			message, file, line := r.explain(folder, pkg.own.output())
			outcome.Problems = append(outcome.Problems, toolchain.Problem{
				Path: cmp.Or(file, folder), Line: line, Code: name, Message: name + " failed outside its tests: " + message,
			})
		}
	}
	outcome.Output = strings.ToValidUTF8(evidence.String(), "\ufffd")
	return outcome
}

// results gives a package's tests and, if it ran out of time, those that had not ended.
func (r *testRun) results(name string, pkg *packageRun, evidence *strings.Builder) (tests []toolchain.TestResult, hung []string) {
	if pkg.ranOutOfTime() {
		hung = []string{}
	}
	folder := r.modules.Path(name)
	for _, testName := range slices.Sorted(maps.Keys(pkg.tests)) {
		test := pkg.tests[testName]
		result := toolchain.TestResult{Name: testName, Suite: name, Path: folder, Status: test.status}
		switch {
		case test.status == 0 && hung != nil:
			hung = append(hung, testName)
			continue
		case test.status == 0 && !pkg.failed: // The run was stopped, or this is a benchmark.
			continue
		case test.status == toolchain.Skipped:
			result.Message, _, _ = r.explain(folder, test.output())
		case test.status != toolchain.Passed:
			result.Status = toolchain.Failed
			result.Message, result.FailurePath, result.FailureLine = r.explain(folder, test.output())
			if test.status == 0 {
				result.Message = strings.TrimSuffix("the test binary ended during the test: "+result.Message, ": ")
			}
			evidence.WriteString("--- FAIL: " + testName + "\n" + check.Excerpt(test.output(), keptBytes) + "\n")
		}
		tests = append(tests, result)
	}
	blameSubtests(tests)
	return tests, hung
}

func (p *packageRun) ranOutOfTime() bool {
	for _, test := range p.tests {
		if test.status == 0 && strings.Contains(test.output(), timeoutPanic) {
			return true
		}
	}
	return strings.Contains(p.own.output(), timeoutPanic)
}
