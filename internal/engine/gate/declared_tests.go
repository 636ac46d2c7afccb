package gate

import (
	pb "github.com/specreferee/referee/gen/referee/v1"
	"github.com/specreferee/referee/internal/base/redact"
	"github.com/specreferee/referee/internal/code/testcases"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// outcomesOf says how each declared test ended, for a trace to take as evidence.
// A test with several cases fails if one does, and is skipped only if all are.
func outcomesOf(files []*testcases.Facts, results []toolchain.TestResult) (outcomes []*pb.TestOutcome) {
	run := testcases.NewRun(results)
	for _, file := range files {
		for _, test := range file.Tests {
			seen := map[toolchain.TestStatus]bool{}
			for _, result := range run.Of(file, test) {
				seen[result.Status] = true
			}
			outcome := &pb.TestOutcome{Path: file.Path, Name: redact.Text(file.FullName(test)), Status: pb.Status_STATUS_SKIP}
			if seen[toolchain.Failed] {
				outcome.Status = pb.Status_STATUS_FAIL
			} else if seen[toolchain.Passed] {
				outcome.Status = pb.Status_STATUS_PASS
			}
			if !test.IsGroup && len(seen) > 0 {
				outcomes = append(outcomes, outcome)
			}
		}
	}
	return outcomes
}
