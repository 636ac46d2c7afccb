package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var (
	buildError = rules.Error("build.error", "The project does not build.",
		"Code that does not build cannot be tested or run. Fix the first error, since the others often follow from it.")
	lintError = rules.Error("lint.error", "The linter or type checker reports an error.",
		"The project's own standards are broken. Fix the code as the tool's message says.")
	lintWarning = rules.Warning("lint.warning", "The linter or type checker reports a warning.",
		"It does not block the change, and is kept as debt. Fix it as the tool's message says.")
	smokeFailed = rules.Error("smoke.failed", "An entry point does not start or answer.",
		"Tests can pass on a program that does not start. Fix the start-up, or name the right smoke command in `.referee.yaml`.")
	smokeUnsure = rules.Warning("smoke.unconfirmed", "A server starts, and has no health path to confirm that it works.",
		"A server can listen and still not work. Add a health route, or name a smoke command in `.referee.yaml`.")
)

func checkBuild(ctx context.Context, pass *check.Pass, j *job) error {
	built := j.tools.step(ctx, pass, buildID)
	built.conclude(pass, built.reportErrors(pass, buildError, "Mend the error, so that the project builds."))
	return nil
}

func checkSmoke(ctx context.Context, pass *check.Pass, j *job) error {
	const remedy = "Make the entry point start and answer, or say how to try it under smoke in .referee.yaml."
	started := j.tools.step(ctx, pass, smokeID)
	for _, o := range started {
		for _, problem := range o.Problems {
			if problem.Warning {
				pass.Report(smokeUnsure, o.finding(problem, remedy))
			}
		}
	}
	started.conclude(pass, started.reportErrors(pass, smokeFailed, remedy))
	return nil
}

// reportErrors gives a count of them for the evidence, if there are any.
func (all outcomes) reportErrors(pass *check.Pass, rule check.Rule, remedy string) string {
	count := 0
	for _, o := range all {
		for _, problem := range o.Problems {
			if !problem.Warning {
				count++
				pass.Report(rule, o.finding(problem, remedy))
			}
		}
	}
	if count == 0 {
		return ""
	}
	return check.Count(count, "error")
}

func checkLint(ctx context.Context, pass *check.Pass, j *job) error {
	linted := j.tools.step(ctx, pass, lintID)
	counts := map[check.Rule]int{}
	for _, o := range linted {
		for _, problem := range j.lintProblems(o) {
			rule := lintError
			if problem.Warning {
				rule = lintWarning
			}
			counts[rule]++
			pass.Report(rule, o.finding(problem, "Change the code as the linter asks."))
		}
	}
	summary := ""
	if len(counts) > 0 {
		summary = check.Count(counts[lintError], "error") + ", " + check.Count(counts[lintWarning], "warning")
	}
	linted.conclude(pass, summary)
	return nil
}

// lintProblems leaves out those in files that are not judged, unless the project's own command failed for them alone.
func (j *job) lintProblems(o outcome) []toolchain.Problem {
	judged := toolchain.Outcome{Problems: slices.DeleteFunc(slices.Clone(o.Problems), func(problem toolchain.Problem) bool {
		file, _ := j.scan().file(problem.Path)
		return file.generator != "" || j.isLeftOut(problem.Path)
	})}
	if o.OwnCommandFailed && !judged.HasFailure() {
		return o.Problems
	}
	return judged.Problems
}

// isLeftOut reports whether a file that a tool named is ignored, vendored or excluded.
func (j *job) isLeftOut(path string) bool {
	if path == "" || j.code.Has(path) {
		return false
	}
	_, notAFile := j.code.Document(path)
	return notAFile == nil
}

func checkTests(ctx context.Context, pass *check.Pass, j *job) error {
	tested := j.tools.step(ctx, pass, testsID)
	tested.reportErrors(pass, testFailed, "Mend it, so that the tests can run to their end.")
	total := map[toolchain.TestStatus]int{}
	for _, o := range tested {
		ran := 0
		for _, test := range o.Tests {
			if total[test.Status]++; test.Status != toolchain.Skipped {
				ran++
			}
			if test.Status == toolchain.Failed {
				pass.Report(testFailed, failedTest(test))
			}
		}
		if ran == 0 && o.Blocked == "" && !o.HasFailure() && !o.Delegates {
			pass.Report(noTests, &pb.Finding{
				Message: fmt.Sprintf("No test ran (%s).", o.label()), Remedy: "Write tests for the project, or take the skips off those that it has.",
				Subjects: []string{o.label()}, Location: &pb.Location{Path: o.unit.home},
			})
		}
	}
	summary := ""
	if ran := total[toolchain.Passed] + total[toolchain.Failed]; ran > 0 {
		pass.Measure(total[toolchain.Passed], ran)
		summary = strings.TrimSuffix(fmt.Sprintf("%d/%d passed, %d skipped", total[toolchain.Passed], ran, total[toolchain.Skipped]), ", 0 skipped")
	}
	tested.conclude(pass, summary)
	j.tests = outcomesOf(j.scan().tests(), tested.tests())
	j.accountForTests(pass, tested)
	return testcases.CheckHygiene(ctx, pass, j.code, j.scan().tests())
}

// haveTested reports whether an outer project of the same toolchain has run a unit's tests.
func (all outcomes) haveTested(u *unit) bool {
	return slices.ContainsFunc(all, func(o outcome) bool {
		return o.unit.toolchain.Name() == u.toolchain.Name() && slices.Contains(o.Tested, u.project.Dir)
	})
}

func failedTest(test toolchain.TestResult) *pb.Finding {
	return &pb.Finding{
		Message:     strings.TrimSuffix(test.Name+" failed: "+test.Message, ": "),
		Remedy:      "Mend the code, or the test if it is the one that is wrong.",
		Subjects:    []string{test.Name},
		Location:    &pb.Location{Path: cmp.Or(test.FailurePath, test.Path), Line: int32(test.FailureLine)},
		Fingerprint: test.Suite,
	}
}
