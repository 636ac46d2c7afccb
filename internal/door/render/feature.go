package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

const partialNote = "This answer is partial: only what is ticked and what is broken was judged."

// standingWord names a standing so that it needs no colour. One that this release does not know is unproven.
func standingWord(verdict *pb.RequirementVerdict) (word, paintedAs string) {
	switch {
	case verdict.GetStanding() == pb.Standing_STANDING_DONE:
		return "done", "PASS"
	case verdict.GetStanding() == pb.Standing_STANDING_BROKEN:
		return "broken", "FAIL"
	case verdict.GetUnclaimed():
		return "not claimed", "SKIP"
	}
	return "unproven", "WARN"
}

// FeatureTally counts a check's requirements by their standing.
func FeatureTally(details *pb.FeatureDetails) string {
	counts := map[string]int{}
	for _, verdict := range details.GetRequirements() {
		word, _ := standingWord(verdict)
		counts[word]++
	}
	tally := fmt.Sprintf("%s: %d done, %d broken, %d unproven",
		check.Count(len(details.GetRequirements()), "requirement"), counts["done"], counts["broken"], counts["unproven"])
	if details.GetPartial() {
		tally += fmt.Sprintf(", %d not claimed", counts["not claimed"])
	}
	isOpen := func(task *pb.TaskVerdict) bool {
		return task.GetStanding() == pb.Standing_STANDING_OPEN && !task.GetOptional()
	}
	if open := lists.Count(details.GetTasks(), isOpen); open > 0 {
		tally += "; " + check.Count(open, "task") + " open"
	}
	return tally
}

func requirementsOf(details *pb.FeatureDetails, spec *pb.CheckedSpec) []*pb.RequirementVerdict {
	return lists.Filter(details.GetRequirements(), func(v *pb.RequirementVerdict) bool { return v.GetLocation().GetPath() == spec.GetPath() })
}

func evidenceWord(state pb.LinkState) string {
	return cmp.Or(map[pb.LinkState]string{pb.LinkState_LINK_STATE_HOLDS: "for", pb.LinkState_LINK_STATE_BROKEN: "against"}[state], "noted")
}

func evidenceLine(evidence *pb.LinkEvidence) string {
	return strings.TrimSuffix(evidenceWord(evidence.GetState())+": "+evidence.GetText()+" ("+refusal.Place(evidence.GetLocation())+")", " ()")
}

// stepHeading gives "Build FR-004 (store.go:41)".
func stepHeading(step *pb.NextStep) string {
	action := cmp.Or(Word(step.GetAction()), "see")
	heading := strings.TrimSpace(strings.ToUpper(action[:1]) + action[1:] + " " + strings.Join(step.GetSubjects(), ", "))
	return strings.TrimSuffix(heading+" ("+refusal.Place(step.GetLocation())+")", " ()")
}

func stepRemedy(step *pb.NextStep) string {
	if step.GetFingerprint() == "" {
		return step.GetRemedy()
	}
	return step.GetRemedy() + " Fingerprint: " + step.GetFingerprint()
}

func nextStepLines(report *pb.Report) []string {
	return lists.Map(report.GetFeature().GetNextSteps(), func(step *pb.NextStep) string {
		return Plain(stepHeading(step) + ": " + step.GetProblem() + " " + stepRemedy(step))
	})
}

func relianceLines(details *pb.FeatureDetails) []string {
	return lists.Map(details.GetReliances(), func(r *pb.Reliance) string { return placed(r.GetLocation(), r.GetText()) })
}

const reliancesHeading = "With nothing to compare with, the verdict rests on"

// sideFindings gives the warnings that ask for no next step.
func sideFindings(report *pb.Report) []*pb.Finding {
	isStep := lists.Set(lists.Map(report.GetFeature().GetNextSteps(), (*pb.NextStep).GetProblem))
	return lists.Filter(findingsOf(report, check.Warning), func(finding *pb.Finding) bool { return !isStep[finding.GetMessage()] })
}

func writeFeature(out *strings.Builder, report *pb.Report, options Options) {
	const fewWarnings = 5
	details := report.GetFeature()
	for _, spec := range details.GetSpecs() {
		writeRequirements(out, spec, requirementsOf(details, spec), options)
	}
	warnings, heading := sideFindings(report), "Warnings"
	if len(warnings) > fewWarnings && !options.Verbose {
		warnings, heading = warnings[:fewWarnings], fmt.Sprintf("Warnings (%d of %d; --verbose shows all)", fewWarnings, len(warnings))
	}
	writeFindings(out, heading, warnings)
	writeFindings(out, "Notices", report.GetNotices())
	writeLines(out, "Accepted", "  ", acceptedLines(report))
	writeLines(out, reliancesHeading, "  ", relianceLines(details))
	writeAccount(out, report, options)
	writeChecks(out, report, options)
	fmt.Fprintf(out, "\nVerdict: %s (%s)\n", options.paint(verdictName(report.GetVerdict())), FeatureTally(details))
	if details.GetPartial() {
		out.WriteString(partialNote + "\n")
	}
	if request := reviewRequest(report); request != "" {
		out.WriteString(request + "\n")
	}
	writeNextSteps(out, details.GetNextSteps(), options)
}

func writeRequirements(out *strings.Builder, spec *pb.CheckedSpec, verdicts []*pb.RequirementVerdict, options Options) {
	const widestID, textWidth = 28, 72
	wordWidth, idWidth := len("unproven"), 0
	for _, verdict := range verdicts {
		word, _ := standingWord(verdict)
		wordWidth = max(wordWidth, len(word))
		idWidth = min(max(idWidth, utf8.RuneCountInString(verdict.GetId())), widestID)
	}
	out.WriteString(Plain(spec.GetPath()) + "\n")
	for _, verdict := range verdicts {
		word, paintedAs := standingWord(verdict)
		text := verdict.GetText()
		if !options.Verbose && utf8.RuneCountInString(text) > textWidth {
			text = fmt.Sprintf("%.*s…", textWidth-1, text)
		}
		painted := strings.Replace(options.paint(paintedAs), paintedAs, fmt.Sprintf("%-*s", wordWidth, word), 1)
		fmt.Fprintf(out, "  %s  %-*s  %s\n", painted, idWidth, Plain(verdict.GetId()), Plain(text))
		if options.Verbose {
			for _, evidence := range verdict.GetEvidence() {
				out.WriteString("      " + Plain(evidenceLine(evidence)) + "\n")
			}
		}
	}
	out.WriteString("\n")
}

// NextSteps gives the end of a check's text: the list of what to do next.
func NextSteps(report *pb.Report) string {
	var out strings.Builder
	writeNextSteps(&out, report.GetFeature().GetNextSteps(), Options{})
	return out.String()
}

func writeNextSteps(out *strings.Builder, steps []*pb.NextStep, options Options) {
	const fewSteps, indent = 10, "     "
	if len(steps) > 0 {
		out.WriteString("\nNext\n")
	}
	for i, step := range steps {
		if i == fewSteps && !options.Verbose {
			rest := slices.Compact(lists.FlatMap(steps[i:], (*pb.NextStep).GetSubjects))
			fmt.Fprintf(out, "  and %d more, which --verbose shows: %s\n", len(steps)-i, Plain(check.Excerpt(strings.Join(rest, ", "), 300)))
			return
		}
		fmt.Fprintf(out, "%3d. %s\n%s%s\n", i+1, Plain(stepHeading(step)), indent, indented(step.GetProblem(), indent))
		// A pin starts at the margin, so that it can be pasted.
		if advice, pin, hasPin := strings.Cut(stepRemedy(step), ".yaml:\n"); hasPin {
			fmt.Fprintf(out, "%s-> %s.yaml:\n%s\n", indent, indented(advice, indent+"   "), indented(pin, ""))
		} else if advice != "" {
			fmt.Fprintf(out, "%s-> %s\n", indent, indented(advice, indent+"   "))
		}
		if len(step.GetReproductionSteps()) > 0 {
			writeLines(out, indent+"To see it:", indent+"  ", step.GetReproductionSteps())
		}
	}
}

func writeFeatureHead(out *strings.Builder, report *pb.Report, byLine string) {
	details := report.GetFeature()
	fmt.Fprintf(out, "# Check\n\n**Verdict:** %s (%s)\n**Checked by:** %s\n", verdictName(report.GetVerdict()), FeatureTally(details), byLine)
	for _, line := range []string{map[bool]string{true: partialNote}[details.GetPartial()], reviewRequest(report)} {
		if line != "" {
			out.WriteString("\n" + line + "\n")
		}
	}
	if len(details.GetNextSteps()) > 0 {
		out.WriteString("\n## Next\n\n")
	}
	for i, step := range details.GetNextSteps() {
		fmt.Fprintf(out, "%d. **%s** %s\n", i+1, markdown.Escape(stepHeading(step)), markdown.Escape(step.GetProblem()+" "+stepRemedy(step)))
		for _, line := range step.GetReproductionSteps() {
			out.WriteString("   - " + markdown.Escape(line) + "\n")
		}
	}
	for _, spec := range details.GetSpecs() {
		fmt.Fprintf(out, "\n## %s\n\n", markdown.Escape(spec.GetPath()))
		markdown.WriteTable(out, []string{"Id", "Standing", "Requirement", "Evidence"},
			lists.Map(requirementsOf(details, spec), func(verdict *pb.RequirementVerdict) []string {
				word, _ := standingWord(verdict)
				return []string{verdict.GetId(), word, verdict.GetText(), strings.Join(evidenceLines(verdict), "; ")}
			}))
	}
	writeList(out, "Accepted", acceptedLines(report))
	writeList(out, reliancesHeading, relianceLines(details))
}

// evidenceLines gives all the evidence on a requirement, after its summary where that says more.
func evidenceLines(verdict *pb.RequirementVerdict) []string {
	lines := lists.Map(verdict.GetEvidence(), evidenceLine)
	if slices.ContainsFunc(verdict.GetEvidence(), func(seen *pb.LinkEvidence) bool { return seen.GetText() == verdict.GetSummary() }) {
		return lines
	}
	return append([]string{verdict.GetSummary()}, lines...)
}

// asResult gives a requirement as a check, for a format that knows only those.
func asResult(verdict *pb.RequirementVerdict) *pb.CheckResult {
	word, _ := standingWord(verdict)
	statuses := map[string]pb.Status{"done": pb.Status_STATUS_PASS, "broken": pb.Status_STATUS_FAIL, "not claimed": pb.Status_STATUS_SKIP}
	return &pb.CheckResult{
		Id: verdict.GetLocation().GetPath() + " " + verdict.GetId(), Title: verdict.GetText(),
		Status: cmp.Or(statuses[word], pb.Status_STATUS_BLOCKED), Evidence: strings.Join(evidenceLines(verdict), "; "),
	}
}
