package feature

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

const (
	decide  = pb.NextAction_NEXT_ACTION_DECIDE
	fix     = pb.NextAction_NEXT_ACTION_FIX
	build   = pb.NextAction_NEXT_ACTION_BUILD
	unblock = pb.NextAction_NEXT_ACTION_UNBLOCK
	prove   = pb.NextAction_NEXT_ACTION_PROVE
)

// actionFor gives the work that a finding asks for, or nothing for one that stops no pass.
func actionFor(finding *pb.Finding) pb.NextAction {
	switch rule := finding.GetRule(); {
	case finding.GetReview() == pb.Review_REVIEW_NEEDED, rule == openQuestion.ID, rule == needsPerson.ID:
		return decide
	case rule == notShown.ID, rule == scenarioUntried.ID:
		return prove
	case rule == notFound.ID:
		return build
	case !check.Fails(finding):
		return pb.NextAction_NEXT_ACTION_UNSPECIFIED
	case slices.Contains([]string{notBuilt.ID, taskOpen.ID, taskUnmet.ID, operationUnserved.ID}, rule):
		return build
	case strings.HasPrefix(rule, "knockout."), strings.HasPrefix(rule, "coverage."), strings.HasPrefix(rule, "acceptance."):
		return prove
	}
	return fix
}

// nextSteps lists what stands between a report and a pass. Within a sort of work, what names a requirement comes first.
func nextSteps(report *pb.Report) (steps []*pb.NextStep) {
	hasRequirement, repeats := map[*pb.NextStep]bool{}, map[string]*pb.NextStep{}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			step := &pb.NextStep{
				Action: actionFor(finding), Subjects: finding.GetRequirementIds(), Problem: finding.GetMessage(), Remedy: finding.GetRemedy(),
				Location: finding.GetLocation(), ReproductionSteps: finding.GetReproductionSteps(),
			}
			if strings.HasPrefix(finding.GetRule(), "check.task-") {
				step.Subjects = append(finding.GetSubjects()[:1:1], step.GetSubjects()...)
			}
			if finding.GetReview() == pb.Review_REVIEW_NEEDED {
				step.Fingerprint = finding.GetFingerprint()
			}
			// One failure of the app may break several requirements.
			key := strings.Join(finding.GetReproductionSteps(), "\n")
			if earlier := repeats[key]; earlier != nil && finding.GetRule() == requirementBroken.ID {
				earlier.Subjects = slices.Concat(earlier.GetSubjects(), step.GetSubjects())
			} else if step.GetAction() != pb.NextAction_NEXT_ACTION_UNSPECIFIED {
				steps, hasRequirement[step] = append(steps, step), len(step.GetSubjects()) > 0
				if key != "" && finding.GetRule() == requirementBroken.ID {
					repeats[key] = step
				}
			}
		}
		if result.GetStatus() == pb.Status_STATUS_BLOCKED && result.GetId() != "requirements" && result.GetId() != "scenarios" {
			steps = append(steps, unblocking(report, result))
		}
	}
	rank := func(step *pb.NextStep) int { return map[bool]int{true: 0, false: 1}[hasRequirement[step]] }
	slices.SortStableFunc(steps, func(a, b *pb.NextStep) int { return cmp.Or(cmp.Compare(a.GetAction(), b.GetAction()), rank(a)-rank(b)) })
	return steps
}

// unblocking gives the step for a check that could not be done, with the remedy for the first thing that it could not read.
func unblocking(report *pb.Report, result *pb.CheckResult) *pb.NextStep {
	step := &pb.NextStep{Action: unblock, Problem: result.GetTitle() +
		" could not be checked: " + strings.TrimSuffix(result.GetEvidence(), ".") + "."}
	for _, omission := range report.GetAccount().GetOmissions() {
		if omission.GetDisposition() == pb.Disposition_DISPOSITION_UNREAD && slices.Contains(omission.GetCheckIds(), result.GetId()) {
			step.Remedy, step.Location = omission.GetRemedy(), omission.GetLocation()
			break
		}
	}
	return step
}
