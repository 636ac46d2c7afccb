package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/refusal"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/door/inputs"
	"github.com/specreferee/referee/internal/door/outputs"
	"github.com/specreferee/referee/internal/door/render"
	"github.com/specreferee/referee/internal/engine/behavior"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// SpecOutcome says what a behavior run tried of a spec.
type SpecOutcome struct {
	Tally        string    `json:"tally"`
	StepsFile    string    `json:"steps_file" jsonschema:"where the steps of its statements are saved"`
	NotTried     []Untried `json:"not_tried,omitempty" jsonschema:"requirements and scenarios that nothing tried; give steps by their ids"`
	MoreNotTried int       `json:"more_not_tried,omitempty"`
	Stale        []Place   `json:"stale_steps,omitempty" jsonschema:"saved steps that were not run, since their statement was reworded"`
}

// Untried is a statement that nothing tried.
type Untried struct {
	ID string `json:"id"`
	Place
	Text       string   `json:"text"`
	Cause      string   `json:"cause"`
	Operations []string `json:"operations,omitempty" jsonschema:"the operations that it is about, where that is sure"`
}

func specOutcomeOf(report *pb.Report, stepsFile string) *SpecOutcome {
	trial := report.GetBehavior().GetSpec()
	if trial == nil {
		return nil
	}
	out := &SpecOutcome{Tally: render.TrialTally(trial), StepsFile: stepsFile}
	out.Stale, _ = bounded(trial.GetStaleSteps(), placeOf)
	untried := lists.Filter(render.ByUrgency(trial), func(s *pb.StatementTrial) bool { return len(s.GetClauseIds()) == 0 })
	out.NotTried, out.MoreNotTried = bounded(untried, func(s *pb.StatementTrial) Untried {
		operations, _ := bounded(s.GetOperations(), brief)
		return Untried{s.GetId(), placeOf(s.GetLocation()), brief(s.GetText()), brief(s.GetCause()), operations}
	})
	return out
}

func (r *behaviorResult) text() string {
	if r.Spec == nil {
		return r.Outcome.text()
	}
	return fmt.Sprintf("%s\nSpec: %s.", r.Outcome.text(), r.Spec.Tally)
}

// saveSteps checks and saves the steps that are for statements of the spec, and gives those that are for the contract's clauses.
func (s *session) saveSteps(ctx context.Context, call *inputs.BehaviorCall, steps map[string][]string) (map[string][]string, error) {
	var drafts []drafting.Draft
	rest := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(steps)) {
		if call.StepsPath == "" || call.GetContract() != nil && text.HasAnyPrefix(id, "setup-", "task-", "behavior-", "probe-") {
			rest[id] = steps[id]
		} else {
			drafts = append(drafts, drafting.Draft{Clause: id, Model: author, Steps: lists.Map(steps[id], strings.TrimSpace)})
		}
	}
	if len(rest) > 0 && call.GetContract() == nil {
		return nil, refusal.Invalid("steps go with contract or contract_text, or with a source")
	}
	if len(drafts) == 0 {
		return rest, nil
	}
	if err := behavior.CheckSteps(ctx, call.ValidateBehaviorRequest, drafts); err != nil {
		return nil, err
	}
	s.savingSteps.Lock()
	defer s.savingSteps.Unlock()
	return rest, outputs.SaveSteps(ctx, call.StepsPath, call.ValidateBehaviorRequest, drafts)
}
