package render

import (
	"fmt"
	"strings"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
)

// knockOutLines tells each experiment on one line.
func knockOutLines(report *pb.Report) []string {
	return lists.Map(report.GetGate().GetKnockOuts(), func(knockOut *pb.KnockOut) string {
		line := placed(&pb.Location{Path: knockOut.GetPath(), Line: knockOut.GetLine()}, knockOut.GetFunction())
		switch outcome := strings.ReplaceAll(Word(knockOut.GetOutcome()), "-", " "); {
		case outcome == "":
			line += ": not tried"
		case knockOut.GetConstant() == "":
			line += " returning at once: " + outcome
		default:
			line += " returning " + knockOut.GetConstant() + ": " + outcome
		}
		if tests := knockOut.GetNoticedBy(); len(tests) > 0 {
			line += "; noticed by " + testNames(tests)
		}
		if tests := knockOut.GetRunBy(); len(tests) > 0 {
			line += "; run by " + testNames(tests)
		}
		if excuse := knockOut.GetExcuse(); excuse != "" {
			line += "; excused: " + excuse
		}
		return line
	})
}

func testNames(tests []*pb.TestOutcome) string {
	const most = 5
	names := strings.Join(lists.Map(tests[:min(len(tests), most)], (*pb.TestOutcome).GetName), ", ")
	if len(tests) > most {
		names += fmt.Sprintf(" and %d more", len(tests)-most)
	}
	return names
}
