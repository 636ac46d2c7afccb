// Package toolchain says what the gate needs from a language's tools. Each
// sub-package runs the real tools of one language, and reads what they write.
package toolchain

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/codebase"
)

// Toolchain builds, tests, lints and starts the projects of one language.
type Toolchain interface {
	// Name is the toolchain's name for people, such as "Go".
	Name() string
	// Detect gives the folders of the projects, with "." for the top. A member
	// that its workspace's commands cover is no project of its own.
	Detect(code *codebase.Codebase) []string
	// Build comes first. The other three run after it has passed.
	Build(ctx context.Context, project *Project) Outcome
	// Test runs the tests once, or those of the project's Trial, and gives their results and their coverage.
	Test(ctx context.Context, project *Project) Outcome
	Lint(ctx context.Context, project *Project) Outcome
	Smoke(ctx context.Context, project *Project) Outcome
}

// Outcome is what a step found. With nothing set, it passed.
type Outcome struct {
	// Tool says what ran, such as "go vet".
	Tool string
	// Skipped says why the step does not apply.
	Skipped string
	// Blocked says why the step, or part of it, could not be done, and how to mend that.
	Blocked string
	// Problems must hold an error whenever the tool failed and no test is marked failed.
	Problems []Problem
	// OwnCommandFailed says that a command which the project wrote failed, so its errors count in whatever file they lie.
	OwnCommandFailed bool
	// Output is the tool's own, kept as evidence if the step fails or is blocked.
	Output string

	// DoesNotBuild says that the tests, or some of them, could not be compiled.
	DoesNotBuild bool

	Tests    []TestResult
	Coverage []FileCoverage
	// NoCoverage says why tests that ran gave no coverage, and how to mend that.
	NoCoverage string
	// Tested holds the folders of the projects inside this one whose tests it has run.
	Tested []string
	// Delegates says that the project needs no tests of its own, since those of the projects inside it are its tests.
	Delegates bool
}

// HasFailure reports whether the step found an error or a failing test.
func (o Outcome) HasFailure() bool {
	return slices.ContainsFunc(o.Problems, func(problem Problem) bool { return !problem.Warning }) ||
		slices.ContainsFunc(o.Tests, func(test TestResult) bool { return test.Status == Failed })
}

// Problem is an error or a warning of a tool.
type Problem struct {
	// Path is a path of the code base, or empty if the tool named none.
	Path         string
	Line, Column int
	// Code is the tool's name for the kind of problem, such as TS2322 or F401.
	Code    string
	Message string
	Warning bool
	// IsUnasked says that it comes from a linter which the machine has and the project never asked for.
	IsUnasked bool
}

// TestStatus is how a test ended.
type TestStatus int

// The ways that a test ends.
const (
	Passed TestStatus = iota + 1
	Failed
	Skipped
)

// Proto gives the status as a report has it.
func (s TestStatus) Proto() pb.Status {
	switch s {
	case Passed:
		return pb.Status_STATUS_PASS
	case Failed:
		return pb.Status_STATUS_FAIL
	}
	return pb.Status_STATUS_SKIP
}

// TestResult is one test that the runner reported.
type TestResult struct {
	// Name is the test's own name as the runner gives it: "TestRefund/partial",
	// "test_refund[0]", "refunds an order", "refund_works", "refundsAnOrder".
	Name string
	// Suite is what holds it: a Go package's import path, a Python or Java class
	// with its module or package, describe titles joined by " > ", a Rust module path.
	Suite string
	// Path is the test's file in the code base, or its package's folder for Go
	// where the runner names no file. It is empty if unknown.
	Path   string
	Status TestStatus
	// Scenario is the place of the scenario or the example that it ran, where the runner tells.
	Scenario Place
	// IsFlaky says that it passed only when it was run again.
	IsFlaky bool
	// Project names the project that ran it. The gate sets it.
	Project string
	// Message, FailurePath and FailureLine say why and where it failed.
	Message     string
	FailurePath string
	FailureLine int
}

// Place is a line of a file of the code base.
type Place struct {
	Path string
	Line int
}

var crash = lazy.Regexp(`\b(?:Type|Reference|Import|ModuleNotFound|Attribute|Name|Key|Syntax)Error\b|NullPointerException|` +
	`NoSuch(?:Method|Field)|Cannot find|is not a function|is not defined|collection failure|failed on setup|panic: runtime error|` +
	`\b(?:NoMethod|Load|ArgumentCount)Error\b|wrong number of arguments|Call to undefined|NullReferenceException|MissingMethodException`)

// Crashed reports whether a test failed by using code wrongly, as after a change of signature, and not by a result that it refused.
func (t TestResult) Crashed() bool { return crash().MatchString(t.Message) }

// FileCoverage is the coverage of one file.
type FileCoverage struct {
	// Path is a path of the code base.
	Path string
	// Covered and Total count what the tool counts: statements for Go, else lines.
	Covered, Total int
	// Lines says, for each line with code, whether it ran.
	Lines map[int]bool
}

// Join makes one outcome of those of the parts of a step. It names each tool once, and is skipped only if every part is.
func Join(parts ...Outcome) (joined Outcome) {
	var tools, blocked, outputs []string
	for _, part := range parts {
		if !slices.Contains(tools, part.Tool) {
			tools = append(tools, part.Tool)
		}
		if part.HasFailure() || part.Blocked != "" {
			blocked, outputs = append(blocked, part.Blocked), append(outputs, part.Output)
		}
		joined.Problems = append(joined.Problems, part.Problems...)
		joined.Tests, joined.Coverage = append(joined.Tests, part.Tests...), append(joined.Coverage, part.Coverage...)
		joined.OwnCommandFailed = joined.OwnCommandFailed || part.OwnCommandFailed
		joined.DoesNotBuild = joined.DoesNotBuild || part.DoesNotBuild
		joined.NoCoverage = cmp.Or(joined.NoCoverage, part.NoCoverage)
	}
	joined.Tool, joined.Blocked, joined.Output = joinTexts(tools, ", "), joinTexts(slices.Compact(blocked), "; "), joinTexts(outputs, "\n")
	if len(parts) > 0 && !slices.ContainsFunc(parts, func(part Outcome) bool { return part.Skipped == "" }) {
		joined.Skipped = parts[0].Skipped
	}
	return joined
}

func joinTexts(texts []string, separator string) string {
	return strings.Join(lists.Filter(texts, func(text string) bool { return text != "" }), separator)
}

// BlockedByMissing turns a failure into BLOCKED if declared dependencies are missing.
func (o Outcome) BlockedByMissing(missing []string, remedy string) Outcome {
	const shown = 5
	if len(missing) == 0 {
		return o
	}
	names := strings.Join(missing[:min(len(missing), shown)], ", ")
	return Outcome{Tool: o.Tool, Output: o.Output, Blocked: "dependencies are not installed (" + names + "); " + remedy}
}
