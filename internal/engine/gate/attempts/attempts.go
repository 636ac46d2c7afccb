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
	// Runs holds the ids of the latest runs among the failures, where a server keeps runs.
	Runs []string `json:"runs,omitempty"`
	// run is the id of the run that is being recorded, if it has one.
	run string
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
		// A pass that leaves out what failed last time resets no count.
		rechecked = rechecked && (len(s.Findings[result.GetId()]) == 0 || result.GetSkipReason() != pb.SkipReason_SKIP_REASON_NOT_CHOSEN)
	}
	switch report.GetVerdict() {
	case pb.Verdict_VERDICT_FAIL:
		s.countFailure(findings)
	case pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS:
		if rechecked {
			*s = State{}
		}
	}
}

func (s *State) countFailure(findings map[string][]string) {
	// A run starts over if its server dies between counting it and storing its end.
	if slices.Contains(s.Runs, s.run) {
		return
	}
	if !maps.EqualFunc(findings, s.Findings, slices.Equal) {
		s.Repeats = 0
	}
	s.Failures, s.Repeats, s.Findings = s.Failures+1, s.Repeats+1, findings
	if s.run != "" {
		const mostKept = 1000
		s.Runs = append(s.Runs[max(0, len(s.Runs)+1-mostKept):], s.run)
	}
}

// OncePerRun gives a store that counts a run once, however often it starts over.
func OncePerRun(store Store, run string) Store { return runStore{store, run} }

type runStore struct {
	store Store
	run   string
}

func (r runStore) Update(ctx context.Context, folder, task string, change func(*State)) error {
	return r.store.Update(ctx, folder, task, func(state *State) {
		state.run = r.run
		change(state)
	})
}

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
