package render

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
)

// BehaviorFormat names the format that only a behavior report has.
const BehaviorFormat = "behavior-json"

// BehaviorSummary is the shape that existing orchestrators read, so its names are fixed.
type BehaviorSummary struct {
	OverallBehavior   string          `json:"overall_behavior"`
	OverallConfidence float64         `json:"overall_confidence"`
	Target            targetSummary   `json:"target"`
	Checks            []clauseSummary `json:"checks"`
	AntiCheatProbes   []probeSummary  `json:"anti_cheat_probes"`
	Blockers          []string        `json:"blockers"`
}

type targetSummary struct {
	Type   string `json:"type"`
	Access string `json:"access"`
}

type clauseSummary struct {
	// ContractClause is the clause's id, a colon and its prose.
	ContractClause    string   `json:"contract_clause"`
	Status            string   `json:"status"`
	Severity          *string  `json:"severity"`
	Evidence          string   `json:"evidence"`
	ReproductionSteps []string `json:"reproduction_steps"`
	Confidence        float64  `json:"confidence"`
}

type probeSummary struct {
	Probe  string `json:"probe"`
	Result string `json:"result"`
}

const satisfiesContract = "satisfies_contract"

// BehaviorJSON gives a behavior report as a BehaviorSummary.
func BehaviorJSON(report *pb.Report, _ Options) (string, error) {
	target := report.GetBehavior().GetTarget()
	summary := BehaviorSummary{
		OverallBehavior: "blocked", Target: targetSummary{targetNames[target.GetType()], access(target)},
		Checks: []clauseSummary{}, AntiCheatProbes: []probeSummary{}, Blockers: []string{},
	}
	weakestPass := 1.0
	for _, result := range report.GetChecks() {
		summary.Checks = append(summary.Checks, summarize(result))
		weakestPass = min(weakestPass, confidence(result))
	}
	switch report.GetVerdict() {
	case pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS:
		summary.OverallBehavior, summary.OverallConfidence = satisfiesContract, weakestPass
	case pb.Verdict_VERDICT_FAIL:
		summary.OverallBehavior, summary.OverallConfidence = "violates_contract", 1
	}
	for _, result := range probesOf(report) {
		probe := summarize(result)
		summary.AntiCheatProbes = append(summary.AntiCheatProbes, probeSummary{probe.ContractClause, probe.Status + ": " + probe.Evidence})
	}
	for _, b := range blockersOf(report) {
		summary.Blockers = append(summary.Blockers, b.describe(b.ids))
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(summary)
	return inertJSON(out.String()), err
}

func summarize(result *pb.CheckResult) clauseSummary {
	clause := clauseSummary{
		ContractClause: result.GetId() + ": " + result.GetTitle(), Status: summaryStatus(result),
		Evidence: result.GetEvidence(), ReproductionSteps: []string{}, Confidence: confidence(result),
	}
	for _, finding := range result.GetFindings() {
		if finding.GetRule() != noStepsRule {
			clause.ReproductionSteps = append(clause.ReproductionSteps, finding.GetReproductionSteps()...)
		}
	}
	if findings := withoutNotes(result); len(findings) > 0 {
		gravest := slices.MinFunc(findings, func(a, b *pb.Finding) int { return cmp.Compare(a.GetSeverity(), b.GetSeverity()) })
		clause.Severity = new(severityName(gravest.GetSeverity()))
	}
	return clause
}

// summaryStatus keeps to the four statuses that orchestrators know.
func summaryStatus(result *pb.CheckResult) string {
	switch {
	case result.GetStatus() == pb.Status_STATUS_SKIP:
		return "out_of_scope"
	case result.GetStatus() != pb.Status_STATUS_WARN:
		return strings.ToLower(StatusName(result.GetStatus()))
	case strings.HasPrefix(result.GetEvidence(), withheldMark):
		return "out_of_scope"
	}
	return "pass"
}

// confidence is no estimate: it says whether a status was observed, taken on the target's word, or not reached.
func confidence(result *pb.CheckResult) float64 {
	onItsWord := slices.ContainsFunc(result.GetFindings(), func(finding *pb.Finding) bool { return finding.GetRule() == ownWordRule })
	switch status := result.GetStatus(); {
	case status == pb.Status_STATUS_BLOCKED:
		return 0
	case status == pb.Status_STATUS_PASS && onItsWord, status == pb.Status_STATUS_WARN:
		return 0.5
	}
	return 1
}

// Statuses gives back each clause's id and status, and the verdict if it is a pass.
func (s BehaviorSummary) Statuses() *pb.Report {
	report := &pb.Report{}
	if s.OverallBehavior == satisfiesContract {
		report.Verdict = pb.Verdict_VERDICT_PASS
	}
	for _, clause := range s.Checks {
		id, _, _ := strings.Cut(clause.ContractClause, ":")
		status := pb.Status(pb.Status_value["STATUS_"+strings.ToUpper(clause.Status)])
		if status == pb.Status_STATUS_OUT_OF_SCOPE && strings.HasPrefix(clause.Evidence, withheldMark) {
			status = pb.Status_STATUS_WARN
		}
		report.Checks = append(report.Checks, &pb.CheckResult{Id: id, Status: status})
	}
	return report
}
