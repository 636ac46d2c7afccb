package golang

import (
	"cmp"
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// batch is one call of go test. A Ginkgo suite has its own, since no other package knows the flag for its report.
type batch struct {
	packages []string
	isGinkgo bool
}

func batchesOf(ctx context.Context, project *toolchain.Project) []batch {
	packages := project.Trial.Chosen(func(test toolchain.TestResult) string { return test.Suite })
	if packages == nil {
		packages = patterns(project)
	}
	usesGinkgo := func(name string) bool {
		if path.Base(name) != "go.mod" {
			return false
		}
		written, _ := project.Code.Read(name) // The build has read it.
		return strings.Contains(written, "github.com/onsi/ginkgo/v2")
	}
	if !slices.ContainsFunc(project.Files(), usesGinkgo) {
		return []batch{{packages: packages}}
	}
	const format = `-f={{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}}`
	listed, blocked := project.Run(ctx, installGo, goCommand(project, append([]string{"list", "-buildvcs=false", format}, packages...)...))
	if blocked != "" || listed.ExitCode != 0 || !strings.Contains(listed.Stdout, " github.com/onsi/ginkgo/v2") {
		return []batch{{packages: packages}} // If something is wrong, go test says what.
	}
	batches := []batch{{}}
	for line := range strings.Lines(listed.Stdout) {
		if names := strings.Fields(line); slices.Contains(names[1:], "github.com/onsi/ginkgo/v2") {
			batches = append(batches, batch{names[:1], true})
		} else {
			batches[0].packages = append(batches[0].packages, names[0])
		}
	}
	return slices.DeleteFunc(batches, func(b batch) bool { return b.packages == nil })
}

// spec is an entry of Ginkgo's report.
type spec struct {
	ContainerHierarchyTexts           []string
	LeafNodeType, LeafNodeText, State string
	NumAttempts, MaxFlakeAttempts     int
	Failure                           struct {
		Message, ForwardedPanic string
		Location                struct {
			FileName   string
			LineNumber int
		}
	}
}

// withSpecs puts a suite's specs in the place of the test that started them, as its subtests. That stays if it failed and none of them did.
func (r *testRun) withSpecs(tests []toolchain.TestResult, suite, report string) []toolchain.TestResult {
	var suites []struct{ SpecReports []spec }
	data, _ := contain.ReadFile(report) // There is none if no test started the specs, and then none of them has a result.
	starter := slices.IndexFunc(tests, func(test toolchain.TestResult) bool { return test.Suite == suite && r.startsSpecs(test) })
	if json.Unmarshal(data, &suites) != nil || len(suites) == 0 || starter < 0 {
		return tests
	}
	ran := lists.Filter(suites[0].SpecReports, func(s spec) bool { return s.LeafNodeType == "It" })
	results := lists.Map(ran, func(s spec) toolchain.TestResult { return r.resultOf(s, tests[starter]) })
	slices.SortStableFunc(results, func(a, b toolchain.TestResult) int { return strings.Compare(a.Name, b.Name) })
	if tests[starter].Status == toolchain.Failed && !(toolchain.Outcome{Tests: results}).HasFailure() {
		return append(tests, results...)
	}
	return slices.Replace(tests, starter, starter+1, results...)
}

func (r *testRun) startsSpecs(test toolchain.TestResult) bool {
	return slices.ContainsFunc(r.project.Files(), func(name string) bool {
		if path.Dir(name) != test.Path || !strings.HasSuffix(name, "_test.go") {
			return false
		}
		written, _ := r.project.Code.Read(name) // It was compiled.
		_, rest, _ := strings.Cut(written, "\nfunc "+test.Name+"(")
		body, _, _ := strings.Cut(rest, "\nfunc ")
		return strings.Contains(body, "RunSpecs(")
	})
}

func (r *testRun) resultOf(s spec, starter toolchain.TestResult) toolchain.TestResult {
	name := strings.Join(slices.Concat([]string{starter.Name}, s.ContainerHierarchyTexts, []string{s.LeafNodeText}), "/")
	result := toolchain.TestResult{Name: testcases.GoName(name), Suite: starter.Suite, Path: starter.Path, Status: toolchain.Failed}
	switch s.State {
	case "passed":
		result.Status, result.IsFlaky = toolchain.Passed, s.NumAttempts > 1 && s.MaxFlakeAttempts > 1
	case "skipped", "pending":
		result.Status = toolchain.Skipped
	default:
		result.Message = s.Failure.Message
		if s.Failure.ForwardedPanic != "" {
			result.Message = "panic: " + s.Failure.ForwardedPanic
		}
		at := filepath.ToSlash(s.Failure.Location.FileName)
		result.FailurePath, result.FailureLine = cmp.Or(r.modules.Path(at), r.locator.File(at)), s.Failure.Location.LineNumber
	}
	return result
}
