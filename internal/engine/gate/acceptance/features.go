package acceptance

import (
	"context"
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/facts"
	"github.com/specreferee/referee/internal/code/features"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/ties"
)

// Scenarios holds those of the features that are being worked on, which are the criteria where no file of criteria is.
type Scenarios struct {
	reader   ties.Reader
	set      *features.Set
	features []*features.Feature
}

// LoadScenarios chooses as a check does, but that a change which points to no feature has none. It gives nil if there is no scenario.
func LoadScenarios(ctx context.Context, code *codebase.Codebase) *Scenarios {
	set, err := features.Find(ctx, code)
	if err != nil {
		return nil // A check says which specs cannot be read.
	}
	choice, _ := set.Choose(ctx, "") // Only an argument can be refused.
	chosen := lists.Filter(choice.Features, func(f *features.Feature) bool { return len(f.Scenarios) > 0 })
	if chosen == nil || choice.IsAll && code.Change != nil {
		return nil
	}
	return &Scenarios{ties.NewReader(set), set, chosen}
}

// Facts are those that Check needs in the store.
func (s *Scenarios) Facts() []check.Fact {
	if s == nil {
		return nil
	}
	return append(s.reader.Facts(), ties.TestWords)
}

// Check wants a passing test about each scenario. Each feature must reach the threshold by itself.
func (s *Scenarios) Check(ctx context.Context, pass *check.Pass, in Input, store *facts.Store) error {
	s.set.FindContracts(ctx)
	code := s.reader.From(ctx, in.Code, store)
	results, blocked := in.Results()
	run, total := testcases.NewRun(results), 0
	var missing []string
	isShort := false
	for _, f := range s.features {
		var open []*pb.Finding
		for _, scenario := range f.Scenarios {
			name, at := f.Name+" "+scenario.ID, scenario.GetLocation()
			pass.Judged(check.Item{Kind: check.Scenario, Name: scenario.ID, Location: at})
			if test, lacking := code.TestOf(f, scenario, run); test != nil {
				pass.Report(covered, &pb.Finding{
					Message: fmt.Sprintf("%s is covered by the passing test %s", name, test.FullName()), Subjects: []string{name},
					Location: &pb.Location{Path: test.File.Path, Line: int32(test.Line)}, RelatedLocations: []*pb.Location{at},
				})
			} else {
				steps := strings.Join(lists.Map(scenario.GetSteps(), (*pb.ScenarioStep).GetText), ", ")
				missing, open = append(missing, name), append(open, &pb.Finding{
					Message: fmt.Sprintf("%s (%s) is not covered: %s", name, check.Excerpt(steps, 80), lacking),
					Remedy:  "Write a test of it.", Subjects: []string{scenario.ID}, RequirementIds: []string{scenario.ID}, Location: at,
				})
			}
		}
		total += len(f.Scenarios)
		rule, isReached := uncovered, in.isReached(len(f.Scenarios)-len(open), len(f.Scenarios))
		if isShort = isShort || !isReached; isReached || blocked != "" {
			rule.Severity = check.Warning
		}
		for _, finding := range open {
			pass.Report(rule, finding)
		}
	}
	if !isShort || blocked == "" {
		sumUp(pass, total, missing, "")
	} else {
		sumUp(pass, total, missing, "the tests could not be run: "+blocked)
	}
	return ctx.Err()
}
