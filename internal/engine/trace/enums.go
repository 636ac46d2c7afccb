package trace

import (
	"context"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
	"github.com/specreferee/referee/internal/code/agreement"
)

var enumDiffers = rules.Error("trace.enum-differs", "The spec, its data model and the contract list different values for a field.",
	"One side will refuse values that the other allows. Make the lists the same.")

func checkEnums(_ context.Context, pass *check.Pass, j *job) error {
	compared, unpaired := 0, ""
	for _, s := range j.sources {
		found := agreement.Enums(s.Feature)
		compared += found.Compared
		for _, difference := range found.Differences {
			switch r := lists.Find(s.rows, func(r *row) bool { return r.asked == difference.Requirement }); {
			case r == nil:
			case difference.IsUnsure:
				note(r.Operation, notChecked, difference.At, "%s", difference.What)
				unpaired = difference.Subjects[0]
			default:
				note(r.Operation, broken, difference.At, "%s", difference.What)
				finding := r.finding(difference.At, difference.Sentence(), "Make the two lists agree.", difference.Subjects...)
				finding.RelatedLocations = []*pb.Location{difference.Stated}
				pass.Report(enumDiffers, finding)
			}
		}
	}
	switch {
	case unpaired != "":
		pass.Block("%s has no value that is in both of its lists", unpaired)
	case compared == 0:
		pass.Skip("no field has its values listed twice")
	default:
		pass.Evidence("%s compared", check.Count(compared, "enum"))
	}
	return nil
}
