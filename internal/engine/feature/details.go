package feature

import (
	"context"
	"slices"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/agreement"
)

var detailsDiffer = rules.Error("check.details-differ", "The spec, the data model, the contract and the code disagree on a detail.",
	"One side lists a value, names a query parameter or gives a default that another does not. Make them agree.")

func checkDetails(_ context.Context, pass *check.Pass, j *job) error {
	compared := 0
	for _, f := range j.Features {
		found := agreement.Enums(f)
		for _, r := range lists.Filter(j.rows, func(r *row) bool { return r.asked.Feature == f }) {
			found.Add(agreement.Parameters(r.asked, r.tie))
		}
		if !j.request.GetClaimed() || isClaimed(f) {
			found.Add(agreement.WithCode(f, j.code))
		}
		compared += found.Compared
		for _, difference := range lists.Filter(found.Differences, func(d agreement.Difference) bool { return !d.IsUnsure }) {
			at := slices.IndexFunc(j.rows, func(r *row) bool { return r.asked == difference.Requirement && r.GetLocation() == difference.Stated })
			finding := &pb.Finding{
				Message: difference.Sentence(), Remedy: "Make them agree.", Subjects: difference.Subjects, Location: difference.At,
				RelatedLocations: []*pb.Location{difference.Stated},
			}
			if at >= 0 {
				finding.RequirementIds = []string{j.rows[at].GetId()}
				j.rows[at].contradiction = j.rows[at].note(speaksAgainst, difference.At, "%s", difference.What)
			}
			pass.Report(detailsDiffer, finding)
		}
	}
	if compared == 0 {
		pass.Skip("no list of values, query parameter or default is stated twice")
	} else {
		pass.Evidence("%s of values, query parameters and defaults", check.Count(compared, "comparison"))
	}
	return nil
}
