package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

const (
	// withheldMark starts the evidence of a clause that was not run for the target's safety.
	withheldMark = "withheld: "
	ownWordRule  = "behavior.own-word"
	noStepsRule  = "behavior.no-steps"
	// assistedOnly is the stop reason of a run that only had steps drafted.
	assistedOnly = "assisted"
)

// Unpassed lists the clauses of a behavior report that failed or were blocked.
func Unpassed(report *pb.Report) (ids []string) {
	for _, result := range report.GetChecks() {
		if status := result.GetStatus(); status == pb.Status_STATUS_FAIL || status == pb.Status_STATUS_BLOCKED {
			ids = append(ids, result.GetId())
		}
	}
	return ids
}

// Unproven lists the clauses of a behavior report that make a pass conditional.
func Unproven(report *pb.Report) (ids []string) {
	for _, result := range report.GetChecks() {
		if result.GetStatus() == pb.Status_STATUS_WARN {
			ids = append(ids, result.GetId())
		}
	}
	return ids
}

var targetNames = map[pb.TargetType]string{
	pb.TargetType_TARGET_TYPE_API: "API", pb.TargetType_TARGET_TYPE_CLI: "CLI",
	pb.TargetType_TARGET_TYPE_WEB_APP: "web app", pb.TargetType_TARGET_TYPE_ARTIFACT: "generated artifact",
}

// access says how a target was reached.
func access(target *pb.Target) string {
	if target.GetUrl() != "" && target.GetLaunch() != "" {
		return target.GetUrl() + ", started by " + target.GetLaunch()
	}
	return cmp.Or(target.GetUrl(), target.GetLaunch())
}

func describeTarget(target *pb.Target) string {
	return strings.TrimSuffix(targetNames[target.GetType()]+", "+access(target), ", ")
}

func describeContract(details *pb.BehaviorDetails) string {
	if details.GetContractDrafted() {
		return details.GetContract().GetPath() + " (written by Referee)"
	}
	return details.GetContract().GetPath()
}

func behaviorTally(report *pb.Report) string {
	statuses := statusCounts(report)
	tally := fmt.Sprintf("%d passed, %d failed, %d blocked, %d out of scope", statuses[pb.Status_STATUS_PASS],
		statuses[pb.Status_STATUS_FAIL], statuses[pb.Status_STATUS_BLOCKED], statuses[pb.Status_STATUS_OUT_OF_SCOPE])
	if unproven := statuses[pb.Status_STATUS_WARN]; unproven > 0 {
		tally += fmt.Sprintf(", %d not proven", unproven)
	}
	return tally
}

// probesOf gives the results of the anti-cheat probes.
func probesOf(report *pb.Report) []*pb.CheckResult {
	isProbe := map[string]bool{}
	for _, clause := range report.GetBehavior().GetClauses() {
		isProbe[clause.GetId()] = clause.GetKind() == pb.ClauseKind_CLAUSE_KIND_PROBE
	}
	return slices.DeleteFunc(slices.Clone(report.GetChecks()), func(result *pb.CheckResult) bool { return !isProbe[result.GetId()] })
}

// blocker is one cause, with all the clauses that it blocks.
type blocker struct {
	ids           []string
	cause, remedy string
	// skeleton holds steps to fill in, for clauses that have none.
	skeleton []string
}

func (b *blocker) describe(ids []string) string {
	if len(ids) == 0 {
		return b.cause
	}
	return strings.Join(ids, ", ") + ": " + b.cause
}

func blockersOf(report *pb.Report) (blockers []*blocker) {
	byCause := map[string]*blocker{}
	for _, result := range report.GetChecks() {
		if result.GetStatus() != pb.Status_STATUS_BLOCKED {
			continue
		}
		b := byCause[result.GetEvidence()]
		if b == nil {
			b = &blocker{cause: result.GetEvidence()}
			byCause[b.cause], blockers = b, append(blockers, b)
		}
		b.ids = append(b.ids, result.GetId())
		for _, finding := range result.GetFindings() {
			if b.remedy = cmp.Or(b.remedy, finding.GetRemedy()); finding.GetRule() == noStepsRule {
				b.skeleton = finding.GetReproductionSteps()
			}
		}
	}
	for _, notice := range report.GetNotices() {
		blockers = append(blockers, &blocker{cause: notice.GetMessage(), remedy: notice.GetRemedy()})
	}
	if blockers == nil && report.GetVerdict() == pb.Verdict_VERDICT_BLOCKED {
		blockers = []*blocker{{cause: "No task, behavior or probe was run, so nothing was shown to work."}}
	}
	return blockers
}

func transcriptOf(result *pb.CheckResult) (lines []string) {
	for _, attachment := range result.GetAttachments() {
		if text := strings.TrimSpace(attachment.GetDocument().GetText()); text != "" {
			lines = append(lines, strings.Split(text, "\n")...)
		}
	}
	return lines
}

func screenshotsOf(result *pb.CheckResult) (names []string) {
	for _, attachment := range result.GetAttachments() {
		if strings.HasPrefix(attachment.GetMediaType(), "image/") {
			names = append(names, attachment.GetDocument().GetPath())
		}
	}
	return names
}

// ending gives the last of some lines, each cut short, since a clause stops at the step that failed.
func ending(lines []string, most int) []string {
	const widest = 200
	var kept []string
	if left := len(lines) - most; left > 1 {
		kept, lines = []string{"… " + check.Count(left, "earlier line")}, lines[left:]
	}
	for _, line := range lines {
		kept = append(kept, check.Excerpt(line, widest))
	}
	return kept
}
