package python

import (
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzOutput(f *testing.F) {
	seeds := []string{
		`[{"filename":"a.py","code":"F401","message":"unused","location":{"row":1,"column":2}}]`,
		`{"generalDiagnostics":[{"file":"a.py","severity":"error","message":"no","rule":"r","range":{"start":{"line":0,"character":1}}}]}`,
		"a.py:1:2: error: no  [arg-type]\na.py:3:1: E501 too long\n",
		"<testsuites><testsuite><testcase name=\"a\"><error message=\"collection failure\">a.py:1\n" +
			"E   no</error></testcase></testsuite></testsuites>",
	}
	tooltest.Fuzz(f, []string{"a.py"}, seeds, func(base *toolchain.Project, output string) (found toolchain.Outcome) {
		for _, read := range []func(string) ([]toolchain.Problem, error){ruffProblems, pyrightProblems, mypyProblems, flake8Problems} {
			problems, _ := read(output)
			for _, problem := range problems {
				problem.Path = base.Path(problem.Path)
				found.Problems = append(found.Problems, problem)
			}
		}
		found.Tests, _ = (&project{Project: base}).results([]byte(output))
		return found
	})
}
