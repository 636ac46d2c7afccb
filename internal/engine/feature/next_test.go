package feature

import (
	"fmt"
	"strings"
	"testing"

	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/check"
)

func TestNoKindOfStepHidesAnother(t *testing.T) {
	result := &pb.CheckResult{Id: "code", Title: "Code", Status: pb.Status_STATUS_FAIL}
	for _, rule := range []string{"file.too-long", needsPerson.ID, taskOpen.ID, notBuilt.ID} {
		for i := range 4 {
			result.Findings = append(result.Findings,
				&pb.Finding{Rule: rule, Severity: check.Error, Message: fmt.Sprint(rule[6:8], i), Subjects: []string{"T"}})
		}
	}
	steps := nextSteps(&pb.Report{Checks: []*pb.CheckResult{result}}, "no pytest")
	want := "ta0 ta1 ta2 no0 no1 no2 no3 Code could not be checked: no pytest. ne0 ne1 ne2 oo0 oo1 oo2 ne3 oo3 ta3"
	if got := strings.Join(lists.Map(steps, (*pb.NextStep).GetProblem), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
