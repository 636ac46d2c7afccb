package java

import (
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzOutput(f *testing.F) {
	seeds := []string{
		"[ERROR] A.java:[3,9] cannot find symbol\n  symbol: class B\n[ERROR] Failed to execute goal x -> [Help 1]\n",
		"[FATAL] Non-parseable POM @ line 3, column 1\n",
		`<r><file name="A.java"><error line="1" severity="error" source="a.BCheck"/><violation beginline="2" priority="1">no</violation></file>` +
			`<BugInstance type="NP"><SourceLine sourcepath="A.java" start="4"/></BugInstance></r>`,
	}
	tooltest.Fuzz(f, []string{"A.java"}, seeds, func(project *toolchain.Project, output string) toolchain.Outcome {
		found := mavenRun{Result: proc.Result{ExitCode: 1, Stdout: output}, project: project}.conclude(toolchain.Outcome{})
		if !found.HasFailure() && found.Blocked == "" {
			panic("a run that failed has passed")
		}
		var report lintReport
		if locator := reports.NewLocator(project); reports.DecodeXML([]byte(output), &report) == nil {
			found.Problems = slices.Concat(found.Problems,
				checkstyleProblems(report, locator, nil), pmdProblems(report, locator, nil), spotbugsProblems(report, locator, nil))
		}
		return found
	})
}
