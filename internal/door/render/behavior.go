package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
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
func Unpassed(report *pb.Report) []string {
	return lists.Map(withStatus(report.GetChecks(), pb.Status_STATUS_FAIL, pb.Status_STATUS_BLOCKED), (*pb.CheckResult).GetId)
}

// Unproven lists the clauses of a behavior report that make a pass conditional.
func Unproven(report *pb.Report) []string {
	return lists.Map(withStatus(report.GetChecks(), pb.Status_STATUS_WARN), (*pb.CheckResult).GetId)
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
	if unproven := statuses[pb.Status_STATUS_WARN] + statuses[pb.Status_STATUS_SKIP]; unproven > 0 {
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
	if left := len(lines) - most; left > 1 {
		lines = append([]string{"… " + check.Count(left, "earlier line")}, lines[left:]...)
	}
	return lists.Map(lines, func(line string) string { return check.Excerpt(line, widest) })
}

func writeBehavior(out *strings.Builder, report *pb.Report, options Options) {
	details := report.GetBehavior()
	fmt.Fprintf(out, "Target: %s\n", Plain(describeTarget(details.GetTarget())))
	if report.GetVerdict() != pb.Verdict_VERDICT_PASS || options.Verbose {
		fmt.Fprintf(out, "Contract: %s\n\n", Plain(describeContract(details)))
		writeClauses(out, report, options)
	}
	for _, result := range report.GetChecks() {
		for _, finding := range withoutNotes(result) {
			writeClauseFinding(out, result, finding, options)
		}
	}
	writeBlockers(out, blockersOf(report))
	writeLeftBehind(out, details.GetLeftBehind(), options)
	writeTrial(out, details.GetSpec(), options)
	writeAccount(out, report, options)
	if details.GetStopReason() == assistedOnly {
		fmt.Fprintf(out, "Verdict: %s (no step was run)\n", options.paint(verdictName(report.GetVerdict())))
		return
	}
	fmt.Fprintf(out, "Verdict: %s (%s; seed %d)\n", options.paint(verdictName(report.GetVerdict())), behaviorTally(report), details.GetSeed())
	const mostIDs = 12
	if ids := Unpassed(report); len(ids) > mostIDs {
		out.WriteString("To rerun what did not pass, keep the report of --format json and give it to --rerun-failed.\n")
	} else if len(ids) > 0 {
		fmt.Fprintf(out, "To rerun what did not pass, add: --only %s --seed %d\n", Plain(strings.Join(ids, ",")), details.GetSeed())
	}
}

func writeClauses(out *strings.Builder, report *pb.Report, options Options) {
	var idWidth, statusWidth int
	for _, result := range report.GetChecks() {
		idWidth, statusWidth = max(idWidth, len(result.GetId())), max(statusWidth, len(StatusName(result.GetStatus())))
	}
	for _, result := range report.GetChecks() {
		status := options.paint(fmt.Sprintf("%-*s", statusWidth, StatusName(result.GetStatus())))
		fmt.Fprintf(out, "  %-*s  %s  %s\n", idWidth, Plain(result.GetId()), status, Plain(result.GetTitle()))
	}
	if len(report.GetChecks()) > 0 {
		out.WriteString("\n")
	}
}

func writeClauseFinding(out *strings.Builder, result *pb.CheckResult, finding *pb.Finding, options Options) {
	label := "FAIL"
	if !check.Fails(finding) {
		label = "WARN"
	}
	fmt.Fprintf(out, "%s %s (%s): %s\n", options.paint(label), Plain(result.GetId()),
		Plain(refusal.Place(finding.GetLocation())), Plain(result.GetTitle()))
	fmt.Fprintf(out, "  %s\n", indented(finding.GetMessage(), "    "))
	steps, transcript := finding.GetReproductionSteps(), transcriptOf(result)
	if len(steps) == 0 {
		fmt.Fprintf(out, "  -> %s\n\n", Plain(finding.GetRemedy()))
		return
	}
	if !options.Verbose {
		transcript = ending(transcript, 4)
	}
	writeLines(out, "  Steps to reproduce:", "    ", steps)
	writeLines(out, "  Evidence:", "    ", transcript)
	if names := screenshotsOf(result); len(names) > 0 {
		fmt.Fprintf(out, "  Screenshots (--evidence DIR keeps them): %s\n", Plain(strings.Join(names, ", ")))
	}
	out.WriteString("\n")
}
