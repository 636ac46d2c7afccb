package mcp

import (
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/door/inputs"
)

// evidence keeps a session's gate and behavior results for its traces. A result stays
// until the same thing has been judged again, so that no unrelated pass erases a failure.
type evidence struct {
	mutex    sync.Mutex
	gates    []gateCall
	behavior []*pb.Report
}

type gateCall struct {
	request *pb.RunGateRequest
	report  *pb.Report
}

func isSameTree(a, b *pb.Report) bool { return a.GetTree().GetDigest() == b.GetTree().GetDigest() }

func (e *evidence) addGate(request *pb.RunGateRequest, report *pb.Report) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.gates = slices.DeleteFunc(e.gates, func(earlier gateCall) bool {
		if earlier.request.GetPath() != request.GetPath() {
			return !isSameTree(earlier.report, report) && earlier.report.GetTree().GetFolder() == report.GetTree().GetFolder()
		}
		isOutdone := earlier.report.GetVerdict() != pb.Verdict_VERDICT_FAIL && len(report.GetGate().GetTests()) > 0
		return isOutdone || !isSameTree(earlier.report, report) || proto.Equal(earlier.request, request)
	})
	e.gates = append(e.gates, gateCall{request, inputs.WithoutAttachments(report)})
}

func (e *evidence) addBehavior(report *pb.Report) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var kept []*pb.Report
	for _, earlier := range e.behavior {
		if rest := notSuperseded(earlier, report); len(rest.GetChecks()) > 0 {
			kept = append(kept, rest)
		}
	}
	kept = append(kept, inputs.WithoutAttachments(report))
	e.behavior = kept
}

// notSuperseded gives what a later behavior report leaves standing of an earlier one.
func notSuperseded(earlier, later *pb.Report) *pb.Report {
	texts, cited := map[string]bool{}, map[string]bool{}
	for clause, result := range clausesOf(later) {
		if status := result.GetStatus(); status == pb.Status_STATUS_PASS || status == pb.Status_STATUS_WARN || status == pb.Status_STATUS_FAIL {
			texts[clause.GetText()] = true
			for _, id := range clause.GetRequirementIds() {
				cited[id] = true
			}
		}
	}
	isSameContract := proto.Equal(earlier.GetBehavior().GetContract(), later.GetBehavior().GetContract())
	details := &pb.BehaviorDetails{Contract: earlier.GetBehavior().GetContract()}
	rest := &pb.Report{Engine: earlier.GetEngine(), Tree: earlier.GetTree(), Details: &pb.Report_Behavior{Behavior: details}}
	for clause, result := range clausesOf(earlier) {
		hasFailed, isRerun := result.GetStatus() == pb.Status_STATUS_FAIL, texts[clause.GetText()]
		isSuperseded := isRerun && (isSameContract || !hasFailed)
		if !isSameTree(earlier, later) {
			// Only a failure of other files matters, and only until its requirements have been tried again.
			isSuperseded = !hasFailed || !slices.ContainsFunc(clause.GetRequirementIds(), func(id string) bool { return !cited[id] })
		}
		if isSuperseded || result.GetStatus() == pb.Status_STATUS_OUT_OF_SCOPE {
			continue
		}
		details.Clauses, rest.Checks = append(details.Clauses, clause), append(rest.Checks, result)
		if hasFailed {
			rest.Verdict = pb.Verdict_VERDICT_FAIL
		}
	}
	return rest
}

func clausesOf(report *pb.Report) func(yield func(*pb.Clause, *pb.CheckResult) bool) {
	results := map[string]*pb.CheckResult{}
	for _, result := range report.GetChecks() {
		results[result.GetId()] = result
	}
	return func(yield func(*pb.Clause, *pb.CheckResult) bool) {
		for _, clause := range report.GetBehavior().GetClauses() {
			if result := results[clause.GetId()]; result != nil && !yield(clause, result) {
				return
			}
		}
	}
}

func (e *evidence) reports() []*pb.Report {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return append(lists.Map(e.gates, func(call gateCall) *pb.Report { return call.report }), e.behavior...)
}
