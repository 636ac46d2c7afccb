package outputs

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/workspace"
	"github.com/specreferee/referee/internal/engine/behavior/scenarios"
	"github.com/specreferee/referee/internal/spec/drafting"
)

// SaveSteps puts drafts into the steps file of a request's spec, which it reads again, since someone may have edited it meanwhile.
func SaveSteps(ctx context.Context, path string, request *pb.ValidateBehaviorRequest, drafts []drafting.Draft) (err error) {
	if len(drafts) == 0 {
		return nil
	}
	if request.Steps, err = workspace.ReadOptional(path); err != nil {
		return err
	}
	text, err := scenarios.WithSteps(ctx, request, drafts)
	if err != nil {
		return err
	}
	request.Steps = workspace.TextDocument(path, text)
	return workspace.Write(path, text)
}

// DraftsIn gives the steps that a model drafted in a run.
func DraftsIn(report *pb.Report) (drafts []drafting.Draft) {
	for _, s := range report.GetBehavior().GetSpec().GetStatements() {
		if len(s.GetDraftedSteps()) > 0 {
			drafts = append(drafts, drafting.Draft{Clause: s.GetOwnClauseId(), Model: s.GetDraftedBy(), Steps: s.GetDraftedSteps()})
		}
	}
	return drafts
}

// Skeleton gives a draft without steps for each statement that a run did not try.
func Skeleton(report *pb.Report) (drafts []drafting.Draft) {
	for _, s := range report.GetBehavior().GetSpec().GetStatements() {
		if s.GetOutcome() == pb.TrialOutcome_TRIAL_OUTCOME_NOT_TRIED && s.GetOwnClauseId() != "" {
			drafts = append(drafts, drafting.Draft{Clause: s.GetOwnClauseId()})
		}
	}
	return drafts
}
