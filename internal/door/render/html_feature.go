package render

import (
	"cmp"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
)

// pageStep is one thing to do next.
type pageStep struct {
	Heading, Problem, Remedy string
	Reproduction             []string
}

func (p *page) describeFeature(report *pb.Report) {
	details := report.GetFeature()
	p.Title, p.Tally = "Check", FeatureTally(details)
	if details.GetPartial() {
		p.fact("Partial", partialNote)
	}
	p.fact("Features", details.GetChosenBy())
	p.fact("Scope", details.GetScope())
	p.fact("Review", reviewRequest(report))
	p.Next = lists.Map(details.GetNextSteps(), func(step *pb.NextStep) pageStep {
		return pageStep{stepHeading(step), step.GetProblem(), stepRemedy(step), step.GetReproductionSteps()}
	})
	p.list("Accepted", acceptedLines(report))
	p.list(reliancesHeading, relianceLines(details))
	p.list("Tasks", lists.Map(details.GetTasks(), func(task *pb.TaskVerdict) string {
		return Word(task.GetStanding()) + ": " + task.GetId() + " " + task.GetText()
	}))
}

func featureMatrix(details *pb.FeatureDetails) *pageMatrix {
	const column = "Evidence"
	classes := map[string]string{"done": classGood, "broken": classBad, "not claimed": classIdle}
	m := &pageMatrix{}
	for _, spec := range details.GetSpecs() {
		for _, verdict := range requirementsOf(details, spec) {
			word, _ := standingWord(verdict)
			cell := matrixCell{badge: badge{cmp.Or(classes[word], classUnknown), word}, Column: column, Summary: verdict.GetSummary()}
			for _, seen := range verdict.GetEvidence() {
				shown := badge{linkBadge(seen.GetState()).Class, evidenceWord(seen.GetState())}
				cell.Evidence = append(cell.Evidence, matrixEvidence{shown, seen.GetText(), seen.GetLocation()})
			}
			aside := strings.Join(verdict.GetOperations(), ", ")
			if cell.Class != classGood {
				aside = verdict.GetSummary()
			}
			m.add(matrixRow{verdict.GetId(), verdict.GetText(), verdict.GetLocation(), cell.badge, aside, []matrixCell{cell}}, spec.GetTitle())
		}
	}
	m.total([]string{column})
	return m
}
