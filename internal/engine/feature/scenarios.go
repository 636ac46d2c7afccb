package feature

import (
	"context"
	"fmt"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/links"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/spec/ids"
)

var scenarioUntried = rules.Warning("check.scenario-untried", "Neither a test nor the running app tries a scenario.",
	"A scenario may ask for what no requirement does. Write a test of it, or steps for the running app.")

// checkScenarios is for those that stand under no requirement, as Spec Kit's do. The others count for their requirements.
func checkScenarios(_ context.Context, pass *check.Pass, j *job) error {
	bench := j.gate.Bench()
	run, total, missing, isShort := testcases.NewRun(bench.Results), 0, 0, false
	for _, f := range j.Features {
		own := lists.Filter(f.Scenarios, func(s links.Scenario) bool { return len(s.GetRequirementIds()) == 0 && j.isOwedScenario(f, s) })
		var untried []*pb.Finding
		for _, scenario := range own {
			pass.Judged(check.Item{Kind: check.Scenario, Name: scenario.ID, Location: scenario.GetLocation()})
			if test, lacking := j.ties.TestOf(f, scenario, run); test == nil && !j.wasTried(f, scenario) {
				untried = append(untried, scenarioUntried.Finding(&pb.Finding{
					Message: fmt.Sprintf("Nothing tries the scenario %s: %s.", scenario.ID, lacking), Location: scenario.GetLocation(),
					Remedy:   "Write a test of it, and build what that shows to be missing.",
					Subjects: []string{scenario.ID}, RequirementIds: []string{scenario.ID},
				}))
			}
		}
		total, missing = total+len(own), missing+len(untried)
		isReached := float64(len(own)-len(untried))*100 >= bench.Config.Acceptance*float64(len(own))
		isShort = isShort || !isReached
		pass.Revise(func(result *pb.CheckResult) { result.Findings = append(result.Findings, untried...) })
	}
	switch {
	case total == 0:
		pass.Skip("none stands by itself")
	case isShort:
		pass.Block("%s are tried", pass.Measure(total-missing, total))
	default:
		pass.Evidence("%s are tried", pass.Measure(total-missing, total))
	}
	return nil
}

// isOwedScenario leaves out, for work in progress, a scenario whose story has an open task or no ticked one.
func (j *job) isOwedScenario(f *features.Feature, scenario links.Scenario) bool {
	own := lists.Filter(f.Tasks, func(t *features.Task) bool {
		return t.Story != "" && ids.Key(t.Story) == ids.Key(scenario.GetStoryId())
	})
	return !j.request.GetClaimed() || isClaimed(f) || own != nil && !slices.ContainsFunc(own, (*features.Task).IsOwed)
}

// wasTried reports whether a scenario was run on the app. If it failed there, the app's own step has said so.
func (j *job) wasTried(f *features.Feature, scenario links.Scenario) bool {
	return slices.ContainsFunc(j.trials[f].GetBehavior().GetSpec().GetStatements(), func(statement *pb.StatementTrial) bool {
		return statement.GetLocation().GetLine() == scenario.GetLocation().GetLine() && statement.GetKind() == check.Scenario &&
			statement.GetOutcome() != pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED
	})
}
