package trace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/redact"
)

// outcomes holds the statuses that were reported for each file and test.
type outcomes map[[2]string][]pb.Status

func (o outcomes) of(file *testcases.Facts, test *testcases.Test) []pb.Status {
	return o[[2]string{file.Path, redact.Text(file.FullName(test))}]
}

func (j *job) outcomes() outcomes {
	all, byBase := outcomes{}, j.filesByBase()
	for _, report := range j.gates {
		for _, outcome := range report.GetGate().GetTests() {
			files := []string{outcome.GetPath()}
			// The gate may have run in a folder above or below. A path that fits several files is of none.
			if !j.code.Has(outcome.GetPath()) {
				files = slices.DeleteFunc(slices.Clone(byBase[path.Base(outcome.GetPath())]), func(name string) bool {
					return !strings.HasSuffix(filepath.ToSlash(j.code.Dir)+"/"+name, "/"+outcome.GetPath())
				})
			}
			if len(files) == 1 {
				key := [2]string{files[0], outcome.GetName()}
				all[key] = append(all[key], outcome.GetStatus())
			}
		}
	}
	return all
}

func (j *job) filesByBase() map[string][]string {
	byBase := map[string][]string{}
	for _, name := range j.code.Files {
		byBase[path.Base(name)] = append(byBase[path.Base(name)], name)
	}
	return byBase
}

func checkTests(_ context.Context, pass *check.Pass, j *job) error {
	reported, fileWords := j.outcomes(), map[string]string{}
	owners := map[namingTest]*row{}
	for _, r := range j.rows {
		isAmbiguous := false
		for _, test := range j.scan.tests[idKey(r.GetId())] {
			name := test.file.Path
			if _, isKnown := owners[test]; !isKnown {
				owners[test] = j.meant(test.id, sourceName, wordsOf(test.text), wordsOf(name), func() string {
					if fileWords[name] == "" {
						text, _ := j.code.Read(name) // It was read a moment ago.
						fileWords[name] = words(text)
					}
					return fileWords[name]
				})
			}
			if isAmbiguous = isAmbiguous || owners[test] == nil; owners[test] == r {
				j.judgeTest(pass, r, test, reported)
			}
		}
		if len(r.Tests.GetEvidence()) == 0 && isAmbiguous {
			note(r.Tests, notChecked, nil, "other specs have this id too, and no test or test file names only %s", r.source.name())
		} else if len(r.Tests.GetEvidence()) == 0 {
			note(r.Tests, notChecked, nil, "no test names it")
		}
	}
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
	case len(j.gates) == 0:
		note(r.Tests, notChecked, test.location(), "%s has no result; give a gate report", name)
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
	result *pb.CheckResult
}

// observations gives each row the clauses that cite it.
func (j *job) observations() map[*row][]observation {
	byRow := map[*row][]observation{}
	routes := func(r *row) (names []string) {
		for _, operation := range r.operations {
			names = append(names, operation.Route())
		}
		return names
	}
	for _, report := range j.behavior {
		document := report.GetBehavior().GetContract()
		whole := wordsOf(document.GetPath() + " " + document.GetText())
		results := map[string]*pb.CheckResult{}
		for _, result := range report.GetChecks() {
			results[result.GetId()] = result
		}
		for _, clause := range report.GetBehavior().GetClauses() {
			own := wordsOf(clause.GetText())
			for _, id := range clause.GetRequirementIds() {
				r := cmp.Or(j.meant(idKey(id), sourceName, own, whole), j.meant(idKey(id), routes, own, whole))
				byRow[r] = append(byRow[r], observation{clause, results[clause.GetId()]})
			}
		}
	}
	return byRow
}

func checkBehavior(_ context.Context, pass *check.Pass, j *job) error {
	observed := j.observations()
	for _, r := range j.rows {
		for _, o := range observed[r] {
			judgeClause(pass, r, o)
		}
		switch {
		case r.Behavior.GetState() != notNeeded:
		case !r.isEndpoint && !r.isOffline:
			note(r.Behavior, notNeeded, nil, "a rule, which its tests show")
		case len(j.behavior) == 0:
			note(r.Behavior, notChecked, nil, "give a behavior report")
		default:
			note(r.Behavior, notChecked, nil, "no clause that was run cites it")
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Behavior }, "of observable requirements were seen to work")
	return nil
}

func judgeClause(pass *check.Pass, r *row, o observation) {
	takesItsWord := slices.ContainsFunc(o.result.GetFindings(), func(finding *pb.Finding) bool { return finding.GetSeverity() == check.Warning })
	switch status := o.result.GetStatus(); {
	case status == pb.Status_STATUS_OUT_OF_SCOPE:
	case status == pb.Status_STATUS_FAIL:
		note(r.Behavior, broken, o.GetLocation(), "%s failed: %s", o.GetId(), o.result.GetEvidence())
		pass.Report(behaviorFailed, r.finding(r.GetLocation(), fmt.Sprintf("The clause %s, which cites %s, failed: %s", o.GetId(), r.GetId(), o.result.GetEvidence()),
			"Make this hold: "+o.GetText(), o.GetId()))
	case status != pb.Status_STATUS_PASS && status != pb.Status_STATUS_WARN:
		note(r.Behavior, notChecked, o.GetLocation(), "%s was blocked: %s", o.GetId(), o.result.GetEvidence())
	case takesItsWord || status == pb.Status_STATUS_WARN:
		note(r.Behavior, notChecked, o.GetLocation(), "%s passed only on the product's own word", o.GetId())
	default:
		note(r.Behavior, holds, o.GetLocation(), "%s passed", o.GetId())
	}
}
