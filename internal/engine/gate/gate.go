// Package gate decides whether a change to a code base may go on.
package gate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/edits"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/lab"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/syntax"
	"github.com/specreferee/referee/internal/engine/gate/acceptance"
	"github.com/specreferee/referee/internal/engine/gate/migrations"
)

const (
	defaultGate       = 2
	defaultMaxRetries = 3
	// DefaultDebtFile is where warnings are kept, inside the code base.
	DefaultDebtFile = codebase.DefaultDebtFile
)

// job is what the checks of one run share.
type job struct {
	request  *pb.RunGateRequest
	code     *codebase.Codebase
	settings settings
	chosen   map[string]bool
	checks   []check.Check[*job]
	criteria *acceptance.Criteria
	// scenarios stand in where there are no criteria.
	scenarios *acceptance.Scenarios
	tools     *tools
	facts     *facts.Store
	links     func() links.Links
	waivers   waiverLog
	tests     []*pb.TestOutcome
	// These are for a change. base is a job on the base, which only atBase may use.
	edits           func() *edits.Edits
	changedSettings func() []string
	scratch         string
	lab             *lab.Lab
	memory          *lab.Memory
	isBase          bool
	base            *job
	knockOuts       []*pb.KnockOut
	baseRun         struct {
		once   sync.Once
		result lab.Result
	}
	// tree is the files as the run found them.
	tree *codebase.Tree
}

// isReadBesideCode reports whether a check reads a file that is no source code.
func isReadBesideCode(path string) bool {
	return config.IsFile(path) || acceptance.IsCriteriaFile(path) || features.IsOfFeature(path) || migrations.IsSQLMigration(path)
}

func (j *job) readRequest() (err error) {
	if err := codebase.CheckExclusions(j.request.GetExclude()); err != nil {
		return err
	}
	if _, known := pb.GateMode_name[int32(j.request.GetMode())]; !known {
		return refusal.At(refusal.RequestInvalid, nil, "there is no mode %d", j.request.GetMode())
	}
	if j.request.GetMaxRetries() < 0 || j.request.GetGate() < 0 {
		return refusal.At(refusal.RequestInvalid, nil, "the gate's number and the most retries cannot be negative")
	}
	if file := j.debtFile(); file != "" && !filepath.IsLocal(file) {
		return refusal.In(refusal.RequestInvalid, file, "the debt file must be a relative path inside the code base")
	}
	if syntax.IsSource(j.debtFile()) {
		return refusal.In(refusal.RequestInvalid, j.debtFile(), "is source code, which the gate never edits; choose a text file for the debt")
	}
	j.chosen, err = choose(j.request.GetOnly(), j.request.GetSkip())
	return err
}

func (j *job) debtFile() string {
	if j.request.DebtFile == nil {
		return DefaultDebtFile
	}
	if j.request.GetDebtFile() == "" {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(j.request.GetDebtFile()))
}

func (j *job) prepare(ctx context.Context) (err error) {
	if j.settings, err = loadSettings(ctx, j.code, j.request); err != nil {
		return err
	}
	if j.code.Change == nil && len(j.request.GetOnly()) == 0 {
		maps.DeleteFunc(j.chosen, func(id string, _ bool) bool { return slices.Contains(changeIDs, id) })
	}
	j.settings.SetMode(j.request.GetMode())
	for _, folder := range slices.Sorted(maps.Keys(j.settings.Projects)) {
		if !j.code.Exists(folder) {
			return refusal.In(refusal.DocumentMalformed, j.settings.file, "projects names the folder %s, which does not exist", folder)
		}
	}
	j.code.Exclude(j.settings.file, j.settings.Exclude)
	j.code.Exclude("the request", j.request.GetExclude())
	if j.chosen[acceptanceCheck.ID] {
		j.criteria, err = acceptance.Load(ctx, j.code, acceptance.Choice{File: j.request.GetAcceptance(), Spec: j.request.GetSpec()})
		if j.criteria == nil && err == nil {
			j.scenarios = acceptance.LoadScenarios(ctx, j.code)
		}
	}
	return err
}

func (j *job) conclude(ctx context.Context, report *pb.Report) {
	// A caller who asks for one check, which turns out not to apply, has nothing to mend.
	if !slices.ContainsFunc(report.GetChecks(), func(result *pb.CheckResult) bool { return result.GetStatus() != pb.Status_STATUS_SKIP }) {
		report.Verdict = pb.Verdict_VERDICT_PASS
	}
	details := &pb.GateDetails{
		Gate: cmp.Or(j.request.GetGate(), defaultGate), MaxRetries: cmp.Or(j.request.GetMaxRetries(), defaultMaxRetries),
		Scope: j.code.Scope, Mode: j.settings.Mode, Waived: int32(len(j.waivers.used)), Tests: j.tests, KnockOuts: j.knockOuts,
	}
	if j.code.Change != nil {
		details.BaseCommit = j.code.Change.Base
	}
	report.Details = &pb.Report_Gate{Gate: details}
	report.Notices = check.Settle(append(j.idleWaivers(), j.keepDebt(ctx, report)...))
	report.Tree = j.tree.AfterRun(ctx).Stamp()
	if report.GetVerdict() == pb.Verdict_VERDICT_FAIL {
		details.FixRequest = fixRequest(report)
	}
	for _, result := range report.GetChecks() {
		if slices.ContainsFunc(result.GetFindings(), func(finding *pb.Finding) bool { return finding.GetReview() == pb.Review_REVIEW_NEEDED }) {
			details.Escalation = pb.Escalation_ESCALATION_REVIEW_NEEDED
		}
	}
}

func fixRequest(report *pb.Report) *pb.FixRequest {
	request := &pb.FixRequest{Type: "gate_fix"}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if check.Fails(finding) {
				request.Issues = append(request.Issues, &pb.FixIssue{
					File: finding.GetLocation().GetPath(), Line: finding.GetLocation().GetLine(), Issue: finding.GetMessage(),
					Action: finding.GetRemedy(), Check: result.GetId(), Subjects: finding.GetSubjects(),
				})
			}
		}
	}
	return request
}
