package rust

import (
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzOutput(f *testing.F) {
	seeds := []string{
		`{"message":{"level":"error","message":"no","spans":[{"file_name":"src/lib.rs","line_start":1,"is_primary":true}]}}`,
		"running 2 tests\ntest a::b ... ok\ntest c ... FAILED\n\nfailures:\n\n---- c stdout ----\n" +
			"thread 'c' panicked at src/lib.rs:3:5:\nno\n\nfailures:\n    c\n\ntest result: FAILED.\n",
		"running 1 test\ntest src/lib.rs - add (line 3) ... \n",
		"error: no\n --> Cargo.toml:1:2\n",
	}
	tooltest.Fuzz(f, []string{"src/lib.rs"}, seeds, func(project *toolchain.Project, output string) toolchain.Outcome {
		w := &workspace{project: project, texts: map[string]string{}, Root: project.Abs(".")}
		run := &cargoRun{result: proc.Result{ExitCode: 1, Stdout: output, Stderr: output}}
		w.readMessages(run)
		w.explain(&run.Outcome, run.result)
		for _, section := range readSections(output) {
			for _, test := range section.tests {
				run.Tests = append(run.Tests, w.place(test, "src/lib.rs"))
			}
		}
		return run.Outcome
	})
}
