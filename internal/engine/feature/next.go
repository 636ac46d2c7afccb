package feature

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/text"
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

// nextSteps lists what stands between a report and a pass. codeBlock is what the gate could not check, if anything.
func nextSteps(report *pb.Report, codeBlock string) (steps []*pb.NextStep) {
	ruleOf, repeats := map[*pb.NextStep]string{}, map[string]*pb.NextStep{}
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			step := &pb.NextStep{
				Action: actionFor(finding), Subjects: finding.GetRequirementIds(), Problem: finding.GetMessage(), Remedy: finding.GetRemedy(),
				Location: finding.GetLocation(), ReproductionSteps: finding.GetReproductionSteps(),
			}
			if strings.HasPrefix(finding.GetRule(), "check.task-") {
				step.Subjects = slices.Concat(finding.GetSubjects()[:1], step.GetSubjects())
			}
			if finding.GetReview() == pb.Review_REVIEW_NEEDED {
				step.Fingerprint = finding.GetFingerprint()
			}
			// One failure of the app may break several requirements.
			key := strings.Join(finding.GetReproductionSteps(), "\n")
			if earlier := repeats[key]; earlier != nil && finding.GetRule() == requirementBroken.ID {
				earlier.Subjects = slices.Concat(earlier.GetSubjects(), step.GetSubjects())
			} else if step.GetAction() != pb.NextAction_NEXT_ACTION_UNSPECIFIED {
				steps, ruleOf[step] = append(steps, step), finding.GetRule()
				if key != "" && finding.GetRule() == requirementBroken.ID {
					repeats[key] = step
				}
			}
		}
		switch id := result.GetId(); {
		case id == "code" && codeBlock != "": // Even if something else fails it.
			steps = append(steps, unblocking(report, result, codeBlock))
		case result.GetStatus() == pb.Status_STATUS_BLOCKED && id != "requirements" && id != "scenarios":
			steps = append(steps, unblocking(report, result, result.GetEvidence()))
		}
	}
	return inOrder(steps, ruleOf)
}

// inOrder sorts steps by their sort of work, with those that name a requirement first. So that a long run of one kind hides
// no other, all but its first few wait until the end. So do sign-offs, which are of finished work, and matters of style.
func inOrder(steps []*pb.NextStep, ruleOf map[*pb.NextStep]string) []*pb.NextStep {
	const (
		few                  = 3
		now, later, leftOver = 0, 1, 2
	)
	turns, counts := map[*pb.NextStep]int{}, map[string]int{}
	for _, step := range steps {
		rule := ruleOf[step]
		counts[rule]++
		switch {
		case step.GetFingerprint() != "", text.OneOf(rule, "", requirementBroken.ID, notBuilt.ID):
			turns[step] = now
		case counts[rule] > few:
			turns[step] = leftOver
		case rule == needsPerson.ID, text.HasAnyPrefix(rule, "file.", "lint."):
			turns[step] = later
		}
	}
	slices.SortStableFunc(steps, func(a, b *pb.NextStep) int {
		return cmp.Or(turns[a]-turns[b], cmp.Compare(a.GetAction(), b.GetAction()), min(len(b.GetSubjects()), 1)-min(len(a.GetSubjects()), 1))
	})
	return steps
}

// unblocking gives the step for a check that could not be done, with the remedy for the first thing that it could not read.
func unblocking(report *pb.Report, result *pb.CheckResult, cause string) *pb.NextStep {
	step := &pb.NextStep{Action: unblock, Problem: result.GetTitle() + " could not be checked: " + strings.TrimSuffix(cause, ".") + "."}
	for _, omission := range report.GetAccount().GetOmissions() {
		if result.GetId() == "code" && !strings.Contains(cause, omission.GetLocation().GetPath()) {
			continue // The gate has several checks, and this stopped another.
		}
		if omission.GetDisposition() == pb.Disposition_DISPOSITION_UNREAD && slices.Contains(omission.GetCheckIds(), result.GetId()) {
			step.Remedy, step.Location = omission.GetRemedy(), omission.GetLocation()
			break
		}
	}
	return step
}
