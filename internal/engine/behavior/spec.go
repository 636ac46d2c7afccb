package behavior

import (
	"cmp"
	"context"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/engine/behavior/mock"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/engine/behavior/script"
	"github.com/specreferee/referee/internal/engine/behavior/specprobes"
	"github.com/specreferee/referee/internal/engine/behavior/step"
)

var passesOnMock = rules.Note("behavior.passes-on-mock", "The steps of a scenario or requirement pass against a stateless mock too.",
	"They would pass on a product that keeps and checks nothing, so the statement counts as not tried. Read a fresh value back with "+
		"another request, or expect a refusal or a computed value.")

const (
	mockCause    = "its steps pass against a stateless mock too, so they prove nothing"
	nothingCause = "its steps expect nothing, so they prove nothing"
	writesCause  = "its steps may write, and the run is read-only"
)

// loadSpec puts the clauses of the spec's statements after the contract's.
func (j *job) loadSpec(ctx context.Context) (err error) {
	if j.spec == nil { // Drafting probes has read it already.
		if j.spec, err = scenarios.Load(ctx, j.request, j.api); err != nil {
			return err
		}
	}
	for _, c := range j.contract.Clauses {
		for _, statement := range j.spec.MarkedIn(c.GetText()) {
			if statement.GetId() != statement.GetOwnClauseId() && !slices.Contains(c.GetRequirementIds(), statement.GetId()) {
				c.RequirementIds = append(c.RequirementIds, statement.GetId())
			}
		}
	}
	for _, c := range j.spec.Clauses() {
		j.contract.Clauses = append(j.contract.Clauses, c)
		for _, line := range c.Steps {
			j.contract.Variables = append(j.contract.Variables, step.EnvNames(line.Text)...)
		}
	}
	j.contract.Variables = slices.Compact(slices.Sorted(slices.Values(j.contract.Variables)))
	if j.request.GetSteps() != nil {
		text, _ := workspace.Text(j.request.GetSteps()) // It has been parsed.
		j.setting.LearnTyped(text)
	}
	return nil
}

func (c *clause) isOfSpec() bool { return c.GetKind() == pb.ClauseKind_CLAUSE_KIND_SPEC }

func (c *clause) isOfRule() bool { return specprobes.IsOwn(c.GetId()) }

var draftedID = lazy.Regexp(`-[0-9a-f]{8}$`)

// claims gives the statements that a clause sets out to try. The ids in a clause that Referee wrote are only those of x-fr-id.
func (j *job) claims(c *clause) []*scenarios.Statement {
	switch {
	case c.isSetup():
		return nil
	case c.isOfSpec():
		return j.spec.FindAll(append([]string{c.GetId()}, c.GetRequirementIds()...)...)
	case draftedID().MatchString(c.GetId()) || j.request.GetContract() == nil:
		return j.spec.MarkedIn(c.GetText())
	}
	return j.spec.FindAll(c.GetRequirementIds()...)
}

// judgeForSpec judges a clause, and holds one that claims to try a statement against the mock.
func (j *job) judgeForSpec(ctx context.Context, pass *check.Pass, c *clause) error {
	if cause := j.whyNotRun(c); cause != "" {
		c.leaveUntried(pass, cause)
		j.runner.Skip(c.steps)
		return nil
	}
	if err := j.judge(ctx, pass, c); err != nil {
		return err
	}
	if j.passed[c.GetId()] && len(j.claims(c)) > 0 {
		c.Mock = mock.Rehearse(ctx, j.api, j.setting, c.steps)
	}
	var result *pb.CheckResult
	pass.Revise(func(own *pb.CheckResult) { result = own })
	switch {
	case c.isOfRule() && j.stop == "" && !c.isStalled && (result.GetStatus() == pb.Status_STATUS_BLOCKED || c.withheld != ""):
		// Nobody asked for the probe of a rule, so only a target that stalls can block it.
		cause := strings.TrimPrefix(cmp.Or(c.withheld, result.GetEvidence()), script.NotShownMark)
		result.Findings, c.isUnfit = nil, true
		c.leaveUntried(pass, cause)
	case c.isOfSpec() && c.GetMock() == pb.MockOutcome_MOCK_OUTCOME_PASSED:
		result.Findings = nil
		pass.Skip(mockCause)
		finding := c.finding(sentence("the steps pass against a stateless mock too, so they prove nothing"),
			"Read a fresh value back with another request, or expect a refusal or a computed value.")
		finding.Location = c.steps[0].At
		pass.Report(passesOnMock, finding)
	}
	return nil
}

// whyNotRun says why a statement's clause is not run. That leaves the statement untried, and the verdict as it is.
func (j *job) whyNotRun(c *clause) string {
	if !c.isOfSpec() || j.stop != "" {
		return ""
	}
	for _, id := range slices.Concat(c.follows, c.borrows) {
		if earlier := j.byID[id]; earlier != nil && earlier.isOfSpec() && !earlier.isJudged() {
			return "it needs " + id + ", which was not run"
		}
	}
	switch {
	case c.withheld != "":
		return "its steps are withheld: " + c.withheld
	case !step.Proves(c.steps):
		return nothingCause
	case j.setting.ReadOnly && j.setting.URL != nil && slices.ContainsFunc(c.steps, mayWrite):
		return writesCause
	}
	return ""
}

// mayWrite only spares a clause from being blocked. It is the runner that keeps a read-only run from writing.
func mayWrite(s *step.Step) bool {
	return s.Acts() && (s.Uses&step.Commands != 0 || s.IsUnsafe())
}

func (c *clause) leaveUntried(pass *check.Pass, cause string) {
	c.exclusion, c.withheld = cause, ""
	setStatus(pass, pb.Status_STATUS_OUT_OF_SCOPE)
	pass.Evidence("%s", cause)
}
