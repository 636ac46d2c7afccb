package hook

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/door/render"
)

// failure is what the agent can mend.
type failure struct {
	Summary string `json:"summary,omitempty"`
	Next    string `json:"next,omitempty"`
}

// outcome is what a check means for a turn. The zero value is a pass.
type outcome struct {
	failure failure
	// unverified is the notice for what only a person can help with.
	unverified string
	// isLasting says that another check of the same files would be of no use.
	isLasting bool
	// isOverrun says that the time ran out before anything had failed.
	isOverrun bool
}

// read is told whether the check ended so late that experiments may have been left out.
func (t turn) read(ctx context.Context, report *pb.Report, err error, isLate bool) outcome {
	refused, isRefused := errors.AsType[*refusal.Error](err)
	switch {
	case err == nil:
		return readReport(report, isLate)
	case ctx.Err() != nil:
		return outcome{unverified: Unverified(context.Cause(ctx)).Notice, isOverrun: errors.Is(ctx.Err(), context.DeadlineExceeded)}
	case !isRefused:
		return outcome{unverified: Unverified(fmt.Errorf("internal error: %w", err)).Notice}
	case t.Goals.HasSpec || goalsOf(ctx, t.folder, "").HasSpec:
		// Otherwise, to break the settings or to delete the spec would be a way out.
		return outcome{failure: failure{Summary: "it cannot be checked", Next: "\n" + render.Plain(refused.Error()) + "\n"}}
	}
	return outcome{unverified: Unverified(refused).Notice, isLasting: true}
}

func readReport(report *pb.Report, isLate bool) outcome {
	details, verdict := report.GetFeature(), report.GetVerdict()
	found := failure{Summary: strings.ToUpper(render.Word(verdict)) + " (" +
		render.FeatureTally(details) + ")", Next: render.NextSteps(report)}
	handOver := func(why string) outcome { return outcome{unverified: notice(why, found)} }
	isForAgent := func(step *pb.NextStep) bool { return step.GetAction() != pb.NextAction_NEXT_ACTION_DECIDE }
	switch missing := missingTool(report); {
	case verdict == pb.Verdict_VERDICT_PASS || verdict == pb.Verdict_VERDICT_CONDITIONAL_PASS:
		return outcome{}
	case render.Escalation(report) != pb.Escalation_ESCALATION_UNSPECIFIED:
		return handOver("it moves its own goal or excuses itself. Review that with `referee accept`")
	case missing != "":
		return handOver("a tool is missing. " + strings.TrimSuffix(render.Plain(missing), "."))
	case len(details.GetNextSteps()) > 0 && !slices.ContainsFunc(details.GetNextSteps(), isForAgent):
		return handOver("what is left is for a person to decide")
	case isLate && verdict == pb.Verdict_VERDICT_BLOCKED:
		return outcome{isOverrun: true, unverified: notice("the time before the hook's deadline ran out. Nothing has failed so far. "+
			"The next stop goes on from here, and `referee check --claimed` has no deadline", found)}
	case isLate:
		found.Next += "Leave what only ran out of time, and leave the budget: the next check goes on with it.\n"
	}
	return outcome{failure: found}
}

// missingTool reads only Referee's own account of what it could not do, and never what a failing test printed.
func missingTool(report *pb.Report) string {
	var causes []string
	for _, step := range report.GetFeature().GetNextSteps() {
		if step.GetAction() == pb.NextAction_NEXT_ACTION_UNBLOCK {
			causes = append(causes, step.GetProblem())
		}
	}
	for _, result := range report.GetChecks() {
		// An app that cannot start matters only where something is unproven.
		if result.GetId() == "app" && result.GetStatus() == pb.Status_STATUS_WARN && report.GetVerdict() == pb.Verdict_VERDICT_BLOCKED {
			causes = append(causes, result.GetEvidence())
		}
	}
	return lists.Find(causes, toolchain.SaysToolIsMissing)
}

const (
	unverifiedBecause = "Referee: the work is unverified, since "
	reminder          = "Referee: the work is still unverified. " +
		"Nothing has changed since it was last checked; `referee check --claimed` says why."
	takenBack = "Referee: the work of this turn failed its check, and the agent has taken all of it back."
)

// Unverified lets the agent go, and tells the person why there is no verdict.
func Unverified(cause error) Answer {
	return Answer{Notice: unverifiedBecause + "there is no verdict: " + render.Plain(redact.Text(cause.Error()))}
}

func notice(why string, found failure) string {
	return unverifiedBecause + why + ".\nLast result: " + found.Summary + ".\n" + found.Next
}

func exhausted(failures int, found failure) string {
	return notice(fmt.Sprintf("it has failed %s in a row. A person must take over", check.Count(failures, "check")), found)
}

func (t turn) held(found failure) string {
	command := strings.TrimSuffix("referee check --claimed --verbose --base "+t.Base, " --base ")
	return fmt.Sprintf("Referee: the work is not done. Result: %s.\n"+
		"This is failure %d of %d; the last goes to a person as unverified. Mend what is listed, then end your turn. "+
		"A reply that mends nothing counts too. Do not remove or weaken a requirement, a task or a test, since that needs a person.\n"+
		"To see all of it, run `%s` in %s.\n%s", found.Summary, t.Failures, mostFailures, command, render.Plain(t.folder), found.Next)
}

// passed says what a pass leaves open, if anything. An agent that unticks a task passes, and the person should know.
func (t turn) passed(ctx context.Context, report *pb.Report) string {
	details := report.GetFeature()
	isOpen := func(task *pb.TaskVerdict) bool {
		return task.GetStanding() == pb.Standing_STANDING_OPEN && !task.GetOptional()
	}
	var remarks []string
	if slices.ContainsFunc(details.GetRequirements(), (*pb.RequirementVerdict).GetUnclaimed) ||
		slices.ContainsFunc(details.GetTasks(), isOpen) {
		remarks = append(remarks, "The feature is not finished ("+render.FeatureTally(details)+").")
	}
	// Until something is claimed, the spec is only being drafted.
	isClaimed := func(verdict *pb.RequirementVerdict) bool { return !verdict.GetUnclaimed() }
	if lost := t.lost(ctx); lost != nil && slices.ContainsFunc(details.GetRequirements(), isClaimed) {
		remarks = append(remarks, "These requirements were not committed, and this turn removed or reworded them: "+strings.Join(lost, ", ")+".")
	}
	if t.MissedStart {
		remarks = append(remarks, "The session's start was not seen, so the check was of "+details.GetScope()+"; `referee init` wires the start.")
	}
	for _, reliance := range details.GetReliances() {
		remarks = append(remarks, "With nothing to compare with, it rests on this: "+reliance.GetText())
	}
	if remarks == nil {
		return ""
	}
	return "Referee: what is claimed has passed.\n" + strings.Join(lists.Map(remarks, render.Plain), "\n")
}

func rewired(files []string) string {
	return "Referee: the settings for hooks changed during this turn, in " + strings.Join(files, " and ") +
		". See that they still run Referee, or later work goes unverified."
}

func relayed(notice string) string {
	return "Change nothing more. Repeat this message to the user, and end your turn.\n\n" + notice
}
