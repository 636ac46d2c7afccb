// Package attempts counts a task's failures in a row, across processes.
package attempts

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/service/userstate"
)

// breakerRepeats is how many repeats of the same failure trip the circuit breaker.
const breakerRepeats = 3

// State is what is kept of a task between runs. The zero value is a task with no failure.
type State struct {
	Failures int `json:"failures"`
	// Repeats counts how often in a row the last failure has occurred.
	Repeats int `json:"repeats"`
	// Findings holds the fingerprints of the last failure, by check id.
	Findings map[string][]string `json:"findings"`
	// Runs holds the ids of the latest runs among the failures, where a server keeps runs.
	Runs []string `json:"runs,omitempty"`
}

// Store keeps the state of each task of each folder.
type Store interface {
	// Update changes a state and saves it, with no other update in between.
	Update(ctx context.Context, folder, task string, change func(*State)) error
}

// Record counts a run, whose id is empty unless a server keeps it.
// A blocked run says nothing of the work, so it counts for nothing. Nor does one that has called in a person already.
func (s *State) Record(report *pb.Report, runID string) {
	if needsReview(report) {
		return
	}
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
		s.countFailure(findings, runID)
	case pb.Verdict_VERDICT_PASS, pb.Verdict_VERDICT_CONDITIONAL_PASS:
		if rechecked {
			*s = State{}
		}
	}
}

func needsReview(report *pb.Report) bool {
	return report.GetGate().GetEscalation() == pb.Escalation_ESCALATION_REVIEW_NEEDED
}

func (s *State) countFailure(findings map[string][]string, runID string) {
	// A run starts over if its server dies between counting it and storing its end.
	if slices.Contains(s.Runs, runID) {
		return
	}
	if !maps.EqualFunc(findings, s.Findings, slices.Equal) {
		s.Repeats = 0
	}
	s.Failures, s.Repeats, s.Findings = s.Failures+1, s.Repeats+1, findings
	if runID != "" {
		const mostKept = 1000
		s.Runs = append(s.Runs[max(0, len(s.Runs)+1-mostKept):], runID)
	}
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

// Task is a piece of work in a folder or repository. Without a name, every run is a first attempt.
type Task struct {
	Store        Store
	Folder, Name string
}

// Attempt runs a gate, and adds to a failure's report its number and whether to escalate.
func (t Task) Attempt(ctx context.Context, runID string, gate func() (*pb.Report, error)) (*pb.Report, error) {
	// A store that cannot be used refuses the call before the work.
	if err := t.update(ctx, func(*State) {}); err != nil {
		return nil, err
	}
	report, err := gate()
	if err != nil {
		return nil, err
	}
	return report, t.update(ctx, func(state *State) {
		state.Record(report, runID)
		if details := report.GetGate(); details.GetFixRequest() != nil && !needsReview(report) {
			details.Attempt, details.FixRequest.GateRetry = int32(state.Failures), int32(state.Failures)
			details.Escalation = state.Escalation(int(details.GetMaxRetries()))
		}
	})
}

func (t Task) update(ctx context.Context, change func(*State)) error {
	if t.Name == "" {
		change(&State{})
		return nil
	}
	return t.Store.Update(ctx, t.Folder, t.Name, change)
}

// formatVersion changes only with a migration from the earlier ones.
const formatVersion = 1

// Files keeps each task's state in a file in the user's state folder.
type Files struct{}

type stateFile struct {
	Version int    `json:"version"`
	Folder  string `json:"folder"`
	Task    string `json:"task"`
	State
}

// Update implements Store.
func (Files) Update(ctx context.Context, folder, task string, change func(*State)) error {
	home, unlock, err := userstate.Lock(ctx, "attempts")
	if err != nil {
		return err
	}
	defer unlock()

	path := filepath.Join(home, fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(folder+"\x00"+task))))
	file := stateFile{Version: formatVersion, Folder: folder, Task: task}
	saved, err := workspace.Read(path)
	if err != nil && !workspace.IsMissing(err) {
		return err
	}
	if saved != nil && (json.Unmarshal(saved.GetData(), &file) != nil || file.Version != formatVersion) {
		return refusal.In(refusal.RequestInvalid, path, "is damaged or from a newer release; delete it to start the task's count afresh")
	}
	change(&file.State)
	if file.Failures == 0 {
		return os.RemoveAll(path)
	}
	content, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	return workspace.Write(path, string(content)+"\n")
}
