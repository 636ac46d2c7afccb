package golang

import (
	"slices"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzOutput(f *testing.F) {
	seeds := []string{
		"# shop\n./a.go:3:2: undefined: x\n\thave int\n",
		`{"Action":"output","Package":"shop","Test":"TestA/b","Output":"    a_test.go:4: got 1\n"}
{"Action":"fail","Package":"shop","Test":"TestA/b"}
{"Action":"fail","Package":"shop","Test":"TestA"}
{"Action":"output","Package":"shop/x","Output":"panic: no\n\ngoroutine 1 [running]:\n\t/a.go:3 +0x1\n"}
{"Action":"fail","Package":"shop/x"}
`,
		`{"Issues":[{"FromLinter":"errcheck","Text":"unchecked","Pos":{"Filename":"a.go","Line":1,"Column":2}}]}`,
	}
	tooltest.Fuzz(f, []string{"a.go", "a_test.go"}, seeds, func(project *toolchain.Project, output string) toolchain.Outcome {
		run := newTestRun(project)
		_, _ = run.Write([]byte(output))
		found := run.outcome()
		linted, _ := golangciProblems(project, project.Abs("."), []byte(output))
		found.Problems = slices.Concat(found.Problems, linted, diagnostics(project, output))
		return found
	})
}
