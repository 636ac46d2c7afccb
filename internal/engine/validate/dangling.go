package validate

import (
	"fmt"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/check"
)

var referenceDangling = rules.Error("contract.reference-dangling", "A $ref leads nowhere.",
	"Tools cannot load the contract, and what the reference stands for is unchecked. Correct the `$ref` or add its target.")

// reportDangling reports the references that operations reach, or the others.
// Those with one cause, such as one missing file, are one defect.
func reportDangling(pass *check.Pass, j *job, reachedByOperations bool) {
	byCause := map[string]*pb.Finding{}
	for _, dangling := range j.contract.Dangling {
		if first := byCause[dangling.Cause]; first != nil {
			first.RelatedLocations = append(first.RelatedLocations, dangling.Ref.Location())
			continue
		}
		finding := &pb.Finding{
			Message:  fmt.Sprintf("The $ref %s does not resolve: %s.", dangling.Ref.Text(), dangling.Cause),
			Remedy:   "Correct the reference, or add what it names to the contract or to a file beside it.",
			Subjects: []string{dangling.Ref.Text()},
			Location: dangling.Ref.Location(),
		}
		if dangling.Operation != nil {
			finding.Message = dangling.Operation.Route() + ": " + finding.GetMessage()
			finding.Subjects = append(finding.Subjects, j.subjects(dangling.Operation)...)
		}
		// The references that operations reach come first, so step 4 gets a cause that both steps have.
		byCause[dangling.Cause] = finding
		if reachedByOperations == (dangling.Operation != nil) {
			pass.Report(referenceDangling, finding)
		}
	}
	for _, finding := range byCause {
		if others := len(finding.GetRelatedLocations()); others > 0 {
			finding.Message += fmt.Sprintf(" The same goes for %s.", check.Count(others, "more reference"))
		}
	}
}
