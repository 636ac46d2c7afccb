package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/markdown"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/check"
)

// TrialTally counts a spec's statements by what came of them. It is empty for a run without a spec.
func TrialTally(trial *pb.SpecTrial) string {
	if trial == nil {
		return ""
	}
	counts := map[pb.TrialOutcome]int{}
	for _, statement := range trial.GetStatements() {
		counts[statement.GetOutcome()]++
	}
	return fmt.Sprintf("%d held, %d failed, %d not tried", counts[pb.TrialOutcome_TRIAL_OUTCOME_HELD],
		counts[pb.TrialOutcome_TRIAL_OUTCOME_FAILED], counts[pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED])
}

// ByUrgency gives the statements that failed, those whose steps showed nothing, those without steps, and then those that held.
func ByUrgency(trial *pb.SpecTrial) []*pb.StatementTrial {
	rank := func(s *pb.StatementTrial) int {
		return slices.Index([]bool{
			s.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_FAILED, s.GetReason() == pb.UntriedReason_UNTRIED_REASON_PROVES_NOTHING,
			s.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED, true,
		}, true)
	}
	return slices.SortedStableFunc(slices.Values(trial.GetStatements()), func(a, b *pb.StatementTrial) int { return rank(a) - rank(b) })
}

func specName(trial *pb.SpecTrial) string {
	return cmp.Or(trial.GetSourcePath(), strings.Join(trial.GetFeaturePaths(), ", "))
}

func outcomeWords(s *pb.StatementTrial) string {
	return strings.ReplaceAll(Word(s.GetOutcome()), "-", " ")
}

// trialDetail names the clauses that tried a statement, or says why none did.
func trialDetail(s *pb.StatementTrial) string {
	detail := cmp.Or(strings.Join(foldIDs(s.GetClauseIds()), ", "), s.GetCause())
	if s.GetDraftedBy() != "" {
		detail += " (steps by " + s.GetDraftedBy() + ")"
	}
	return detail
}

func staleLines(trial *pb.SpecTrial) []string {
	return lists.Map(trial.GetStaleSteps(), func(at *pb.Location) string {
		return refusal.Place(at) + ": these steps are stale and were not run, since the spec no longer has the wording above them. " +
			"Check them, and quote the new wording."
	})
}

func trialLines(trial *pb.SpecTrial) []string {
	return append(lists.Map(ByUrgency(trial), func(s *pb.StatementTrial) string {
		return fmt.Sprintf("%s %s: %s. %s", s.GetId(), outcomeWords(s), trialDetail(s), check.Excerpt(s.GetText(), 200))
	}), staleLines(trial)...)
}

func writeTrial(out *strings.Builder, trial *pb.SpecTrial, options Options) {
	const mostListed = 30
	if trial == nil {
		return
	}
	fmt.Fprintf(out, "Spec: %s (%s)\n", Plain(specName(trial)), TrialTally(trial))
	listed, width := ByUrgency(trial), 0
	if !options.Verbose {
		listed = listed[:min(len(listed), mostListed)]
	}
	for _, s := range listed {
		width = max(width, len(s.GetId()))
	}
	for _, s := range listed {
		fmt.Fprintf(out, "  %-*s  %-9s  %s", width, Plain(s.GetId()), outcomeWords(s), Plain(check.Excerpt(s.GetText(), 70)))
		if s.GetReason() == pb.UntriedReason_UNTRIED_REASON_NO_STEPS {
			out.WriteString(" (no steps)\n")
		} else {
			fmt.Fprintf(out, "\n    %s\n", Plain(trialDetail(s)))
		}
	}
	if rest := len(trial.GetStatements()) - len(listed); rest > 0 {
		fmt.Fprintf(out, "  … and %d more, which --verbose lists\n", rest)
	}
	for _, line := range staleLines(trial) {
		out.WriteString("  " + Plain(line) + "\n")
	}
	out.WriteString("\n")
}

func writeTrialMarkdown(out *strings.Builder, trial *pb.SpecTrial) {
	if trial == nil {
		return
	}
	fmt.Fprintf(out, "\n## Spec\n\n%s: %s.\n\n", markdown.Escape(specName(trial)), TrialTally(trial))
	markdown.WriteTable(out, []string{"Id", "Outcome", "Statement", "Tried by, or why not"},
		lists.Map(trial.GetStatements(), func(s *pb.StatementTrial) []string {
			return []string{s.GetId(), outcomeWords(s), check.Excerpt(s.GetText(), 200), trialDetail(s)}
		}))
	for _, line := range staleLines(trial) {
		out.WriteString("\n" + markdown.Escape(line) + "\n")
	}
}
