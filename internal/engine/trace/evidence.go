package trace

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/testcases"
)

var (
	testBroken = rules.Error("trace.test-broken", "A test that names a requirement failed, is skipped or asserts nothing.",
		"The test is no evidence that the requirement is met. Make it run, assert and pass, and make the gate report again.")
	behaviorFailed = rules.Error("trace.behavior-failed", "A behavior clause that cites a requirement failed.",
		"The running product does not meet the requirement. Reproduce the clause from the behavior report, fix the product and make the"+
			" report again.")
)

// outcomes holds the statuses that were reported for each file and test.
type outcomes map[[2]string][]pb.Status

func (o outcomes) of(file *testcases.Facts, test *testcases.Test) []pb.Status {
	return o[[2]string{file.Path, redact.Text(file.FullName(test))}]
}

func (j *job) outcomes() outcomes {
	all, find := outcomes{}, j.fileFinder()
	for _, report := range j.gates.fresh() {
		for _, outcome := range report.GetGate().GetTests() {
			if file, found := find(outcome.GetPath()); found {
				key := [2]string{file, outcome.GetName()}
				all[key] = append(all[key], outcome.GetStatus())
			}
		}
	}
	return all
}

// testsByRow gives each row the tests that name it, and the ids that a test names without saying whose.
func (j *job) testsByRow() (byRow map[*row][]namingTest, ambiguous map[string]bool) {
	byRow, ambiguous = map[*row][]namingTest{}, map[string]bool{}
	files := map[string]*passage{}
	for key := range j.byID {
		for _, test := range j.scan.tests[key] {
			name := test.file.Path
			if files[name] == nil {
				files[name] = &passage{namer: j.bySource, read: func() string {
					text, _ := j.code.Read(name) // It was read a moment ago.
					return text
				}}
			}
			r := j.bySource.meant(key, j.bySource.passage(test.text), j.bySource.passage(name), files[name])
			byRow[r], ambiguous[key] = append(byRow[r], test), ambiguous[key] || r == nil
		}
	}
	return byRow, ambiguous
}

func checkTests(_ context.Context, pass *check.Pass, j *job) error {
	reported := j.outcomes()
	tests, ambiguous := j.testsByRow()
	for _, r := range j.rows {
		for _, test := range tests[r] {
			j.judgeTest(pass, r, test, reported)
		}
		if len(r.Tests.GetEvidence()) == 0 && ambiguous[idKey(r.GetId())] {
			note(r.Tests, notChecked, nil, "other specs have this id too, and no test or test file names only %s", r.source.name())
		} else if len(r.Tests.GetEvidence()) == 0 {
			note(r.Tests, notChecked, nil, "no test names it")
		}
	}
	j.gates.account(pass)
	j.reportFailed(pass, j.gates)
	j.conclude(pass, func(r *row) *pb.Link { return r.Tests }, "of requirements have passing tests")
	return nil
}

func (j *job) judgeTest(pass *check.Pass, r *row, test namingTest, reported outcomes) {
	seen := map[pb.Status]bool{}
	for _, status := range reported.of(test.file, test.Test) {
		seen[status] = true
	}
	// Go passes a test all of whose subtests were skipped.
	isHollow := len(test.Children) > 0 && !slices.ContainsFunc(test.Children, func(child *testcases.Test) bool {
		return child.Skip != testcases.AlwaysSkipped && !slices.Equal(reported.of(test.file, child), []pb.Status{pb.Status_STATUS_SKIP})
	})
	name, flaw := test.file.FullName(test.Test), ""
	switch {
	case seen[pb.Status_STATUS_FAIL]:
		flaw = "failed"
	case test.Skip == testcases.AlwaysSkipped || seen[pb.Status_STATUS_SKIP] && !seen[pb.Status_STATUS_PASS]:
		flaw = "is skipped"
	case !test.Asserts:
		flaw = "asserts nothing"
	case isHollow:
		note(r.Tests, notChecked, test.location(), "%s ran none of its subtests", name)
	case seen[pb.Status_STATUS_PASS]:
		note(r.Tests, holds, test.location(), "%s passed", name)
	case j.gates.whyNone("gate") != "":
		note(r.Tests, notChecked, test.location(), "%s has no result; %s", name, j.gates.whyNone("gate"))
	default:
		note(r.Tests, notChecked, test.location(), "%s has no result in the gate report", name)
	}
	if flaw != "" {
		note(r.Tests, broken, test.location(), "%s %s", name, flaw)
		pass.Report(testBroken, r.finding(test.location(), fmt.Sprintf("The test %s, which names %s, %s.", name, r.GetId(), flaw), "Make it run, assert and pass.", name))
	}
}

// observation is a clause of a behavior report, with its result.
type observation struct {
	*pb.Clause
	result  *pb.CheckResult
	isStale bool
}

// observations gives each row the clauses that cite it.
func (j *job) observations() map[*row][]observation {
	byRow := map[*row][]observation{}
	bySource, byRoute := j.bySource, newNamer(j.byID, func(r *row) (names []string) {
		for _, operation := range r.operations {
			names = append(names, operation.Route())
		}
		return names
	})
	for _, report := range j.behavior {
		document := report.GetBehavior().GetContract()
		whole := document.GetPath() + " " + document.GetText()
		sourcesInWhole, routesInWhole := bySource.passage(whole), byRoute.passage(whole)
		results := map[string]*pb.CheckResult{}
		for _, result := range report.GetChecks() {
			results[result.GetId()] = result
		}
		for _, clause := range report.GetBehavior().GetClauses() {
			sources, routes := bySource.passage(clause.GetText()), byRoute.passage(clause.GetText())
			for _, id := range clause.GetRequirementIds() {
				r := cmp.Or(bySource.meant(idKey(id), sources, sourcesInWhole), byRoute.meant(idKey(id), routes, routesInWhole))
				byRow[r] = append(byRow[r], observation{clause, results[clause.GetId()], report.stale != ""})
			}
		}
	}
	return byRow
}

func checkBehavior(_ context.Context, pass *check.Pass, j *job) error {
	observed := j.observations()
	for _, r := range j.rows {
		for _, o := range observed[r] {
			if !o.isStale {
				judgeClause(pass, r, o)
			}
		}
		hasFailed := func(o observation) bool { return o.result.GetStatus() == pb.Status_STATUS_FAIL }
		switch {
		case r.Behavior.GetState() != notNeeded:
		case slices.ContainsFunc(observed[r], hasFailed):
			note(r.Behavior, notChecked, nil, "a clause that cites it failed before the files changed; run it again")
		case !r.isEndpoint && !r.isOffline:
			note(r.Behavior, notNeeded, nil, "a rule, which its tests show")
		case j.behavior.whyNone("behavior") != "":
			note(r.Behavior, notChecked, nil, "%s", j.behavior.whyNone("behavior"))
		default:
			note(r.Behavior, notChecked, nil, "no clause that was run cites it")
		}
	}
	j.behavior.account(pass)
	j.reportFailed(pass, j.behavior)
	j.conclude(pass, func(r *row) *pb.Link { return r.Behavior }, "of observable requirements were seen to work")
	return nil
}

func judgeClause(pass *check.Pass, r *row, o observation) {
	switch status := o.result.GetStatus(); {
	case status == pb.Status_STATUS_OUT_OF_SCOPE:
	case status == pb.Status_STATUS_FAIL:
		note(r.Behavior, broken, o.GetLocation(), "%s failed: %s", o.GetId(), o.result.GetEvidence())
		pass.Report(behaviorFailed, r.finding(r.GetLocation(), fmt.Sprintf("The clause %s, which cites %s, failed: %s", o.GetId(), r.GetId(), o.result.GetEvidence()),
			"Make this hold: "+o.GetText(), o.GetId()))
	case status != pb.Status_STATUS_PASS && status != pb.Status_STATUS_WARN:
		note(r.Behavior, notChecked, o.GetLocation(), "%s was blocked: %s", o.GetId(), o.result.GetEvidence())
	case slices.ContainsFunc(o.result.GetFindings(), isWarning) || status == pb.Status_STATUS_WARN:
		note(r.Behavior, notChecked, o.GetLocation(), "%s does not show it: %s", o.GetId(), whyWeak(o.result))
	default:
		note(r.Behavior, holds, o.GetLocation(), "%s passed", o.GetId())
	}
}

func isWarning(finding *pb.Finding) bool { return finding.GetSeverity() == check.Warning }

// whyWeak says why a clause that did not fail is no evidence, as when it took the product's own word.
func whyWeak(result *pb.CheckResult) string {
	if at := slices.IndexFunc(result.GetFindings(), isWarning); at >= 0 {
		return result.GetFindings()[at].GetMessage()
	}
	return result.GetEvidence()
}
