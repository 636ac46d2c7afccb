package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

var testsCheck = check.Check[*job]{
	Step: "2", ID: testsID, Title: "Tests", Run: checkTests,
	Needs: []string{buildID}, Facts: []check.Fact{facts.Tests}, Waivable: true,
}

var (
	testFailed = rules.Error("tests.failed", "A test fails, or the tests could not be run to their end.",
		"The code and its tests disagree. Run the named test, and fix whichever is wrong.")
	testFlaky = rules.Warning("tests.flaky", "A test failed, and passed when its runner tried it again.",
		"A fault that shows only at times may be in the code as well as in the test. Find what differs between the runs.")
	noTests = rules.Error("tests.none", "A project ran no test.",
		"With no test, nothing shows that the code works. Add tests, or correct the test command in `.referee.yaml`.")
)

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
			} else if test.IsFlaky {
				pass.Report(testFlaky, &pb.Finding{
					Message: strings.TrimSuffix(test.Name+" passed only when it was run again: "+test.Message, ": "),
					Remedy:  "Find what makes it fail at times.", Subjects: []string{test.Name},
					Location: &pb.Location{Path: cmp.Or(test.Path, o.unit.home)}, Fingerprint: test.Suite,
				})
			}
		}
		if ran == 0 && o.Blocked == "" && !o.HasFailure() && !o.Delegates {
			pass.Report(noTests, &pb.Finding{
				Message: fmt.Sprintf("No test ran (%s).", o.label()), Remedy: "Write tests for the project, or take the skips off those that it has.",
				Subjects: []string{o.label()}, Location: &pb.Location{Path: o.unit.home},
			})
		}
	}
	j.excuseUntestedProjects(pass, tested)
	summary := ""
	if ran := total[toolchain.Passed] + total[toolchain.Failed]; ran > 0 {
		pass.Measure(total[toolchain.Passed], ran)
		summary = strings.TrimSuffix(fmt.Sprintf("%d/%d passed, %d skipped",
			total[toolchain.Passed], ran, total[toolchain.Skipped]), ", 0 skipped")
	}
	tested.conclude(pass, summary)
	j.tests = outcomesOf(facts.Tests.All(j.facts), tested.tests())
	j.accountForTests(pass, tested)
	return testcases.CheckHygiene(ctx, pass, j.code, facts.Tests.All(j.facts), !j.chosen[baseTestsID])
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

// accountForTests says what became of each test file. The tests' own runner judges those that are not parsed.
func (j *job) accountForTests(pass *check.Pass, tested outcomes) {
	hasRun := map[string]bool{}
	for _, test := range j.tests {
		hasRun[test.GetPath()] = true
	}
	// Projects copy generated scenarios to where their runner looks.
	run, ranWording := testcases.NewRun(tested.tests()), map[string]bool{}
	for _, test := range lists.FlatMap(facts.Tests.All(j.facts), (*testcases.Facts).Runnable) {
		ranWording[test.Wording] = ranWording[test.Wording] || test.Wording != "" && len(run.Of(test)) > 0
	}
	isOwed := func(test *testcases.Test) bool { return !test.IsExample && !ranWording[test.Wording] }
	// A configured command may name its tests in any way, and a run that broke says so itself.
	isComplete := len(j.tests) > 0 && !slices.ContainsFunc(tested, func(o outcome) bool { return o.unit.isCustom() || o.Blocked != "" })
	for _, file := range j.inScope() {
		switch item := check.FileItem(file.Path); {
		case !file.IsTest && !testcases.MayHoldTests(file.Path), leaveOutIfGenerated(pass, file):
		case file.Foreign != "":
			pass.Forgone(item, pb.Reason_REASON_LANGUAGE, "Referee does not parse "+file.Foreign, codebase.HowToExclude)
		case blockIfUnparsed(pass, file):
		case isComplete && !hasRun[file.Path] && slices.ContainsFunc(facts.Tests.Of(file).Runnable(), isOwed):
			pass.Forgone(item, pb.Reason_REASON_NOT_REACHED, "the project's test command ran none of its tests",
				"Have the command run them. "+codebase.HowToExclude)
		default:
			pass.Judged(item)
		}
	}
}

// outcomesOf says how each declared test ended, for a trace to take as evidence.
// A test with several cases fails if one does, and is skipped only if all are.
func outcomesOf(files []*testcases.Facts, results []toolchain.TestResult) (outcomes []*pb.TestOutcome) {
	run := testcases.NewRun(results)
	for _, file := range files {
		for _, test := range file.Tests {
			var ended []pb.Status
			for _, result := range run.Of(test) {
				ended = append(ended, result.Status.Proto())
			}
			for _, status := range []pb.Status{pb.Status_STATUS_FAIL, pb.Status_STATUS_PASS, pb.Status_STATUS_SKIP} {
				if !test.IsGroup && slices.Contains(ended, status) {
					outcomes = append(outcomes, &pb.TestOutcome{Path: file.Path, Name: redact.Text(test.FullName()), Status: status})
					break
				}
			}
		}
	}
	return outcomes
}
