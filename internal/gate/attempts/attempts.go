// Package attempts counts a task's failures in a row, across processes.
package attempts

import (
	"context"
	"maps"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

// breakerRepeats is how often running the same failure trips the circuit breaker.
const breakerRepeats = 3

// State is what is kept of a task between runs. The zero value is a task with no failure.
type State struct {
	Failures int `json:"failures"`
	// Repeats counts how often running the last failure has occurred.
	Repeats int `json:"repeats"`
	// Findings holds the fingerprints of the last failure, by check id.
	Findings map[string][]string `json:"findings"`
}

// Store keeps the state of each task of each folder.
type Store interface {
	// Update changes a state and saves it, with no other update in between.
	Update(ctx context.Context, folder, task string, change func(*State)) error
}

// Record counts a run. A blocked run says nothing of the work, so it counts for nothing.
func (s *State) Record(report *pb.Report) {
	findings, rechecked := map[string][]string{}, true
	for _, result := range report.GetChecks() {
		for _, finding := range result.GetFindings() {
			if check.Fails(finding) {
				findings[result.GetId()] = append(findings[result.GetId()], finding.GetFingerprint())
			}
		}
		slices.Sort(findings[result.GetId()])
		rechecked = rechecked && (len(s.Findings[result.GetId()]) == 0 || result.GetEvidence() != NotChosen)
	}
	switch report.GetVerdict() {
	case pb.Verdict_VERDICT_FAIL:
		if !maps.EqualFunc(findings, s.Findings, slices.Equal) {
			s.Repeats = 0
		}
		*s = State{Failures: s.Failures + 1, Repeats: s.Repeats + 1, Findings: findings}
	case pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS:
		if rechecked {
			*s = State{}
		}
	}
}

// NotChosen is the evidence of a check that the caller left out. A pass that
// leaves out what failed last time resets no count.
const NotChosen = "not chosen"

// Escalation says whether a person must take over.
func (s *State) Escalation(maxRetries int) pb.Escalation {
	switch {
	case s.Repeats >= breakerRepeats:
		return pb.Escalation_ESCALATION_CIRCUIT_BREAKER
	case s.Failures >= maxRetries:
		return pb.Escalation_ESCALATION_RETRIES_EXHAUSTED
	}
	return pb.Escalation_ESCALATION_UNSPECIFIED
}
