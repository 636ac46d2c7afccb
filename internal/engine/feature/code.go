package feature

import (
	"context"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/ties"
)

// openGate prepares the gate, and settles what the work is compared with.
func (j *job) openGate(ctx context.Context) (Gate, error) {
	code, err := codebase.Open(ctx, j.request.GetPath(), codebase.Options{Base: j.request.GetBase(), IsRead: features.IsOfFeature})
	if err != nil {
		return nil, err
	}
	defer code.Close()
	request := &pb.RunGateRequest{
		Workspace: &pb.RunGateRequest_Path{Path: j.request.GetPath()}, DebtFile: new(""),
		Exclude: j.request.GetExclude(), Accept: j.request.GetAccept(), NoCache: j.request.GetNoCache(),
	}
	if base := j.baseOf(ctx, code); base != "" {
		request.Scope = &pb.RunGateRequest_Base{Base: base}
	}
	// The check follows a feature's scenarios itself, and has more evidence on them.
	if !slices.ContainsFunc(code.Files, func(name string) bool { return strings.EqualFold(path.Base(name), "acceptance.md") }) {
		request.Skip = []string{"acceptance"}
	}
	return j.OpenGate(ctx, request)
}

// baseOf gives the last commit that passed here where the work has no commit of its own to start from, as on the default branch.
func (j *job) baseOf(ctx context.Context, code *codebase.Codebase) string {
	passed := j.record.GetPassedCommit()
	if j.request.GetBase() != "" || passed == "" || !code.Follows(ctx, passed) {
		return j.request.GetBase()
	}
	if head := code.Head(ctx); head != passed && (code.Change == nil || code.Change.Base == head) {
		return passed
	}
	return ""
}

// checkCode has the gate judge the change, and takes over what it found.
func checkCode(ctx context.Context, pass *check.Pass, j *job) error {
	if j.request.GetClaimed() && !slices.ContainsFunc(j.code.Files, j.code.IsSource) {
		pass.Skip("there is no code yet")
		return nil
	}
	report, err := j.gate.JudgeApart(ctx, relay(pass))
	if err != nil {
		return err
	}
	passed, stops := 0, map[pb.Status][]string{}
	for _, result := range report.GetChecks() {
		if result.GetId() == "smoke" && j.hasRoutes() {
			continue // An app that cannot start leaves unproven only what nothing else shows, which its own step says.
		}
		findings := lists.Filter(result.GetFindings(), j.isTheGatesOwn)
		for _, finding := range findings {
			j.regrade(finding)
			pass.Adopt(finding)
		}
		switch status := result.GetStatus(); {
		case status == pb.Status_STATUS_BLOCKED, slices.ContainsFunc(findings, check.Fails):
			if status != pb.Status_STATUS_BLOCKED {
				status = pb.Status_STATUS_FAIL
			}
			stops[status] = append(stops[status], strings.ToLower(result.GetTitle())+": "+result.GetEvidence())
			for _, attachment := range result.GetAttachments() {
				pass.Attach(attachment)
			}
		case status != pb.Status_STATUS_SKIP:
			passed++
		}
	}
	for _, omission := range report.GetAccount().GetOmissions() {
		pass.AdoptOmission(omission)
	}
	said := strings.Join(slices.Concat(stops[pb.Status_STATUS_FAIL], stops[pb.Status_STATUS_BLOCKED]), "; ")
	j.codeBlock = strings.Join(stops[pb.Status_STATUS_BLOCKED][:min(1, len(stops[pb.Status_STATUS_BLOCKED]))], "")
	switch {
	case stops[pb.Status_STATUS_BLOCKED] != nil:
		pass.Block("%s", said)
	case said != "":
		pass.Evidence("%s", said)
	default:
		pass.Evidence("%s passed on %s", check.Count(passed, "check"), j.code.Scope)
	}
	return nil
}

// regrade gives a finding of the gate the weight that it has for a feature.
func (j *job) regrade(finding *pb.Finding) {
	if finding.GetRule() == "parity.parameter-unread" && finding.GetSeverity() == check.Warning && j.isOfFeature(finding.GetLocation()) {
		finding.Severity = check.Error // A filter that the contract promises is a part of the feature, even if callers need not use it.
	}
	if finding.GetRule() == "parity.no-route" && j.ties.HandRouter != "" {
		finding.Severity = check.Warning // The route may be among those that are not read.
	}
}

// isTheGatesOwn leaves out a missing route. That is a fault only of a feature that is judged, which the contract's step reports.
// But where the source left it in doubt, only the gate knows, from the framework.
func (j *job) isTheGatesOwn(finding *pb.Finding) bool {
	wasInDoubt := func(o *ties.Operation) bool { return o.Doubt != "" && proto.Equal(o.At, finding.GetLocation()) }
	return finding.GetRule() != "parity.operation-unserved" || j.isOfFeature(finding.GetLocation()) &&
		slices.ContainsFunc(j.Features, func(f *features.Feature) bool { return slices.ContainsFunc(j.ties.SurfaceOf(f).Operations, wasInDoubt) })
}

// isClaimed reports whether a feature's tasks say that all of it is done.
func isClaimed(f *features.Feature) bool {
	return len(f.Tasks) > 0 && !slices.ContainsFunc(f.Tasks, (*features.Task).IsOwed)
}

// isOfFeature reports whether a place is in the contract of a feature that is claimed to be done.
func (j *job) isOfFeature(at *pb.Location) bool {
	return slices.ContainsFunc(j.Features, func(f *features.Feature) bool {
		return (!j.request.GetClaimed() || isClaimed(f)) &&
			slices.ContainsFunc(f.Contracts, func(c *features.Contract) bool { return c.Path == at.GetPath() })
	})
}
