package behavior

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/engine/behavior/expected"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
)

// concludeSpec says in a report what each clause judged, and what became of each statement.
func (j *job) concludeSpec(report *pb.Report) *pb.Report {
	details, results := report.GetBehavior(), map[string]*pb.CheckResult{}
	details.Disposable = j.request.GetDisposable()
	for _, result := range report.GetChecks() {
		results[result.GetId()] = result
	}
	for _, c := range j.all {
		c.Operations = lists.Map(expected.Operations(expected.Actions(c.steps)), j.setting.Secrets.Known)
		for _, statement := range j.claims(c) {
			j.enter(statement, c, results[c.GetId()])
		}
	}
	if !scenarios.IsAsked(j.request) {
		return report
	}
	details.Spec = &pb.SpecTrial{
		SourcePath: j.request.GetSource().GetPath(), FeaturePaths: lists.Map(j.request.GetFeatures(), (*pb.Document).GetPath),
		StepsPath: j.request.GetSteps().GetPath(), StaleSteps: j.spec.Stale,
	}
	for _, statement := range j.spec.Statements {
		j.enterProbes(statement, results)
		details.Spec.Statements = append(details.Spec.Statements, j.closeTrial(statement))
	}
	showsSomething := func(c *clause) bool {
		return !c.isSetup() && j.passed[c.GetId()] && results[c.GetId()].GetStatus() != pb.Status_STATUS_SKIP
	}
	if report.GetVerdict() != pb.Verdict_VERDICT_FAIL && !slices.ContainsFunc(j.clauses, showsSomething) {
		report.Verdict = pb.Verdict_VERDICT_BLOCKED
	}
	return report
}

// enter notes that a clause tried a statement, or why it did not. A clause that was not chosen has no result.
func (j *job) enter(statement *scenarios.Statement, c *clause, result *pb.CheckResult) {
	reason, cause := j.whyUntried(c, result)
	if cause != "" {
		if c.isOfRule() && reason != pb.UntriedReason_UNTRIED_REASON_PROVES_NOTHING {
			statement.Gap = cmp.Or(statement.Gap, c.GetId()+": "+cause)
		}
		if c.GetId() != statement.GetOwnClauseId() {
			cause = c.GetId() + ": " + cause
		}
		if statement.GetCause() == "" || c.GetId() == statement.GetOwnClauseId() {
			statement.Reason, statement.Cause = reason, cause
		}
		return
	}
	if slices.Contains(statement.GetClauseIds(), c.GetId()) {
		return
	}
	statement.ClauseIds, c.TriedIds = append(statement.ClauseIds, c.GetId()), append(c.TriedIds, statement.GetId())
	statement.Outcome = cmp.Or(statement.GetOutcome(), pb.TrialOutcome_TRIAL_OUTCOME_HELD)
	if result.GetStatus() == pb.Status_STATUS_FAIL {
		statement.Outcome = pb.TrialOutcome_TRIAL_OUTCOME_FAILED
	}
	c.Actions = expected.Actions(c.steps)
	for _, action := range c.GetActions() {
		action.Operation, action.Step = j.setting.Secrets.Known(action.GetOperation()), masked(action.GetStep(), j.setting.Secrets)
		for _, value := range action.GetValues() {
			value.Subject, value.Value = masked(value.GetSubject(), j.setting.Secrets), masked(value.GetValue(), j.setting.Secrets)
		}
	}
}

func (j *job) whyUntried(c *clause, result *pb.CheckResult) (pb.UntriedReason, string) {
	expectsNothing := slices.ContainsFunc(result.GetFindings(), func(f *pb.Finding) bool { return f.GetRule() == provesNothing.ID })
	switch status := result.GetStatus(); {
	case result == nil:
		return pb.UntriedReason_UNTRIED_REASON_LEFT_OUT, "other clauses were chosen"
	case c.GetMock() == pb.MockOutcome_MOCK_OUTCOME_PASSED:
		return pb.UntriedReason_UNTRIED_REASON_PROVES_NOTHING, mockCause
	case c.exclusion == nothingCause, expectsNothing:
		return pb.UntriedReason_UNTRIED_REASON_PROVES_NOTHING, nothingCause
	case c.isOfRule() && c.isUnfit:
		return pb.UntriedReason_UNTRIED_REASON_BLOCKED, c.exclusion
	case !c.isJudged(), c.withheld != "":
		return pb.UntriedReason_UNTRIED_REASON_LEFT_OUT, cmp.Or(c.exclusion, c.withheld)
	case status == pb.Status_STATUS_FAIL, status == pb.Status_STATUS_PASS && len(result.GetFindings()) == 0:
		return pb.UntriedReason_UNTRIED_REASON_UNSPECIFIED, ""
	case j.passed[c.GetId()] && len(result.GetFindings()) > 0:
		return pb.UntriedReason_UNTRIED_REASON_PROVES_NOTHING, result.GetFindings()[0].GetMessage()
	}
	return pb.UntriedReason_UNTRIED_REASON_BLOCKED, cmp.Or(result.GetEvidence(), "it was not run")
}

// enterProbes lets the probes of storage try a requirement that only asks for its operations, if each of those has one.
func (j *job) enterProbes(statement *scenarios.Statement, results map[string]*pb.CheckResult) {
	if !statement.Link.IsPlain || statement.GetKind() != pb.ItemKind_ITEM_KIND_REQUIREMENT {
		return
	}
	var probes []*clause
	for _, operation := range statement.GetOperations() {
		own := lists.Filter(j.clauses, func(c *clause) bool {
			_, cause := j.whyUntried(c, results[c.GetId()])
			return cause == "" && showsWorkOf(c, operation)
		})
		if len(own) == 0 {
			return
		}
		probes = append(probes, own...)
	}
	for _, c := range probes {
		j.enter(statement, c, results[c.GetId()])
	}
}

// showsWorkOf reports whether a clause is the probe which shows that an operation does its work.
func showsWorkOf(c *clause, operation string) bool {
	method, _, _ := strings.Cut(operation, " ")
	probes := map[string][]string{
		http.MethodPost: {"probe-read-back-", "probe-effect-"}, http.MethodGet: {"probe-read-back-", "probe-listing-"},
		http.MethodPut: {"probe-update-", "probe-effect-"}, http.MethodPatch: {"probe-update-", "probe-effect-"},
		http.MethodDelete: {"probe-deletion-"},
	}
	return text.HasAnyPrefix(c.GetId(), probes[method]...) && slices.Contains(c.GetOperations(), operation)
}

func (j *job) closeTrial(statement *scenarios.Statement) *pb.StatementTrial {
	trial := statement.StatementTrial
	switch {
	case statement.Gap != "" && trial.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_HELD && len(statement.Saved) == 0:
		trial.Outcome, trial.ClauseIds = pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED, nil
		trial.Reason, trial.Cause = pb.UntriedReason_UNTRIED_REASON_BLOCKED, "only a part of it was tried; "+statement.Gap
	case len(trial.GetClauseIds()) > 0:
		trial.Reason, trial.Cause = pb.UntriedReason_UNTRIED_REASON_UNSPECIFIED, ""
	case trial.GetCause() == "":
		trial.Reason, trial.Cause = pb.UntriedReason_UNTRIED_REASON_NO_STEPS, "it has no steps, and no probe tried it"
	}
	trial.Outcome = cmp.Or(trial.GetOutcome(), pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED)
	trial.Text, trial.Cause = masked(trial.GetText(), j.setting.Secrets), masked(trial.GetCause(), j.setting.Secrets)
	trial.Operations = lists.Map(trial.GetOperations(), j.setting.Secrets.Known)
	trial.DraftedBy = masked(trial.GetDraftedBy(), j.setting.Secrets)
	return trial
}
