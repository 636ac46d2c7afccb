package trace

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/ids"
	"github.com/specreferee/referee/internal/spec/openapi"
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

func (o outcomes) of(test *testcases.Test) []pb.Status {
	return o[[2]string{test.File.Path, redact.Text(test.FullName())}]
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

func checkTests(_ context.Context, pass *check.Pass, j *job) error {
	reported := j.outcomes()
	for _, r := range j.rows {
		sure, unsure := j.scan.Links.Of(r.source.Linked, r.asked.Names...)
		for _, mark := range links.Distinct(sure) {
			if mark.Test != nil {
				j.judgeTest(pass, r, mark, reported)
			}
		}
		switch {
		case len(r.Tests.GetEvidence()) > 0:
		case slices.ContainsFunc(unsure, func(mark links.Mark) bool { return mark.Test != nil }):
			note(r.Tests, notChecked, nil, "other specs have this id too, and no test or test file names only %s", r.source.Name)
		default:
			note(r.Tests, notChecked, nil, "no test names it")
		}
	}
	j.gates.account(pass)
	j.reportFailed(pass, j.gates)
	j.conclude(pass, func(r *row) *pb.Link { return r.Tests }, "of requirements have passing tests")
	return nil
}

func (j *job) judgeTest(pass *check.Pass, r *row, mark links.Mark, reported outcomes) {
	name, at := mark.Test.FullName(), &pb.Location{Path: mark.Path, Line: int32(mark.Test.Line), EndLine: int32(mark.Test.EndLine)}
	switch standing := links.Weigh(mark.Test, reported.of); {
	case standing == links.Passed:
		note(r.Tests, holds, at, "%s %s", name, standing)
	case standing == links.RanNoSubtest:
		note(r.Tests, notChecked, at, "%s %s", name, standing)
	case standing == links.NoResult && j.gates.whyNone("gate") != "":
		note(r.Tests, notChecked, at, "%s has no result; %s", name, j.gates.whyNone("gate"))
	case standing == links.NoResult:
		note(r.Tests, notChecked, at, "%s has no result in the gate report", name)
	default:
		note(r.Tests, broken, at, "%s %s", name, standing)
		message := fmt.Sprintf("The test %s, which names %s, %s.", name, r.GetId(), standing)
		pass.Report(testBroken, r.finding(at, message, "Make it run, assert and pass.", name))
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
	bySource, byRoute := j.bySource, newNamer(j.byID, func(r *row) []string { return lists.Map(r.operations, (*openapi.Operation).Route) })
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
				r := cmp.Or(bySource.meant(ids.Key(id), sources, sourcesInWhole), byRoute.meant(ids.Key(id), routes, routesInWhole))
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
	j.reportClaims(pass)
	j.behavior.account(pass)
	j.reportFailed(pass, j.behavior)
	j.conclude(pass, func(r *row) *pb.Link { return r.Behavior }, "of observable requirements were seen to work")
	return nil
}

func judgeClause(pass *check.Pass, r *row, o observation) {
	switch status := o.result.GetStatus(); {
	case status == pb.Status_STATUS_OUT_OF_SCOPE, status == pb.Status_STATUS_SKIP:
	case status == pb.Status_STATUS_FAIL:
		note(r.Behavior, broken, o.GetLocation(), "%s failed: %s", o.GetId(), o.result.GetEvidence())
		pass.Report(behaviorFailed,
			r.finding(r.GetLocation(), fmt.Sprintf("The clause %s, which cites %s, failed: %s", o.GetId(), r.GetId(), o.result.GetEvidence()),
				"Make this hold: "+o.GetText(), o.GetId()))
	case status != pb.Status_STATUS_PASS && status != pb.Status_STATUS_WARN:
		note(r.Behavior, notChecked, o.GetLocation(), "%s was blocked: %s", o.GetId(), o.result.GetEvidence())
	case slices.ContainsFunc(o.result.GetFindings(), isWarning) || status == pb.Status_STATUS_WARN:
		note(r.Behavior, notChecked, o.GetLocation(), "%s does not show it: %s", o.GetId(), whyWeak(o.result))
	default:
		r.wasTried = r.wasTried || slices.Contains(o.GetTriedIds(), r.asked.GetId())
		note(r.Behavior, holds, o.GetLocation(), "%s passed", o.GetId())
	}
}

func isWarning(finding *pb.Finding) bool { return finding.GetSeverity() == check.Warning }

// whyWeak says why a clause that did not fail is no evidence, as when it took the product's own word.
func whyWeak(result *pb.CheckResult) string {
	return cmp.Or(lists.Find(result.GetFindings(), isWarning).GetMessage(), result.GetEvidence())
}

// fileFinder finds the file that a path means, though the path may start in a folder above or below.
// A path that fits several files is of none.
func (j *job) fileFinder() func(path string) (name string, found bool) {
	byEnding := map[string][]string{}
	for _, name := range j.code.Files {
		for ending := range features.Endings(name) {
			byEnding[ending] = append(byEnding[ending], name)
		}
	}
	return func(path string) (name string, found bool) {
		if j.code.Has(path) {
			return path, true
		}
		fitting := len(byEnding[path])
		if fitting > 0 {
			name = byEnding[path][0]
		}
		for ending := range features.Endings(path) {
			if j.code.Has(ending) && strings.HasSuffix(filepath.ToSlash(j.code.Dir)+"/"+ending, "/"+path) {
				name, fitting = ending, fitting+1
			}
		}
		return name, fitting == 1
	}
}
