package trace

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/openapi"
	"github.com/specreferee/referee/internal/redact"
)

func checkTests(_ context.Context, pass *check.Pass, j *job) error {
	outcomes := map[string][]*pb.TestOutcome{}
	for _, report := range j.gates {
		for _, outcome := range report.GetGate().GetTests() {
			key := path.Base(outcome.GetPath()) + "\x00" + outcome.GetName()
			outcomes[key] = append(outcomes[key], outcome)
		}
	}
	fileWords := map[string]string{}
	for _, r := range j.rows {
		isAmbiguous := false
		for _, test := range j.scan.tests[idKey(r.GetId())] {
			name := test.file.Path
			isMeant := j.isMeant(r, func() string {
				if fileWords[name] == "" {
					text, _ := j.code.Read(name) // It was read a moment ago.
					fileWords[name] = words(name + " " + text)
				}
				return fileWords[name]
			})
			if isAmbiguous = isAmbiguous || !isMeant; isMeant {
				j.judgeTest(pass, r, test, outcomes[path.Base(name)+"\x00"+redact.Text(test.file.FullName(test.Test))])
			}
		}
		if len(r.Tests.GetEvidence()) == 0 && isAmbiguous {
			note(r.Tests, notChecked, nil, "other specs have this id too, and no test's file names %s", r.source.name())
		} else if len(r.Tests.GetEvidence()) == 0 {
			note(r.Tests, notChecked, nil, "no test names it")
		}
	}
	j.conclude(pass, func(r *row) *pb.Link { return r.Tests }, "of requirements have passing tests")
	return nil
}

func (j *job) judgeTest(pass *check.Pass, r *row, test namingTest, outcomes []*pb.TestOutcome) {
	seen := map[pb.Status]bool{}
	for _, outcome := range outcomes {
		// The gate may have run in a folder above or below.
		own, reported := "/"+test.file.Path, "/"+outcome.GetPath()
		seen[outcome.GetStatus()] = seen[outcome.GetStatus()] || strings.HasSuffix(own, reported) || strings.HasSuffix(reported, own)
	}
	name, flaw := test.file.FullName(test.Test), ""
	switch {
	case seen[pb.Status_STATUS_FAIL]:
		flaw = "failed"
	case test.Skip == testcases.AlwaysSkipped || seen[pb.Status_STATUS_SKIP] && !seen[pb.Status_STATUS_PASS]:
		flaw = "is skipped"
	case !test.Asserts:
		flaw = "asserts nothing"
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
	// around gives the words of the whole contract.
	around func() string
}

func (j *job) observations() map[string][]observation {
	byID := map[string][]observation{}
	for _, report := range j.behavior {
		document := report.GetBehavior().GetContract()
		around := sync.OnceValue(func() string { return words(document.GetPath() + " " + document.GetText()) })
		results := map[string]*pb.CheckResult{}
		for _, result := range report.GetChecks() {
			results[result.GetId()] = result
		}
		for _, clause := range report.GetBehavior().GetClauses() {
			for _, id := range clause.GetRequirementIds() {
				byID[idKey(id)] = append(byID[idKey(id)], observation{clause, results[clause.GetId()], around})
			}
		}
	}
	return byID
}

func checkBehavior(_ context.Context, pass *check.Pass, j *job) error {
	observed := j.observations()
	for _, r := range j.rows {
		for _, o := range observed[idKey(r.GetId())] {
			namesRoute := slices.ContainsFunc(r.operations, func(operation *openapi.Operation) bool { return strings.Contains(o.around(), words(operation.Route())) })
			if j.isMeant(r, o.around) || namesRoute {
				judgeClause(pass, r, o)
			}
		}
		switch {
		case r.Behavior.GetState() != notNeeded:
		case !r.isEndpoint:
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
	case status != pb.Status_STATUS_PASS:
		note(r.Behavior, notChecked, o.GetLocation(), "%s was blocked: %s", o.GetId(), o.result.GetEvidence())
	case takesItsWord:
		note(r.Behavior, notChecked, o.GetLocation(), "%s passed only on the product's own word", o.GetId())
	default:
		note(r.Behavior, holds, o.GetLocation(), "%s passed", o.GetId())
	}
}
