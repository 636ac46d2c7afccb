package csharp

import (
	"testing"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzOutput(f *testing.F) {
	seeds := []string{"A.cs(3,9): error CS0103: No such name [A.csproj]\n", "MSBUILD : error MSB1009: No such file\n"}
	tooltest.Fuzz(f, []string{"A.cs"}, seeds, func(project *toolchain.Project, output string) toolchain.Outcome {
		found := open(project).conclude(&toolchain.Run{Outcome: toolchain.Outcome{Output: output}, Result: proc.Result{ExitCode: 1}})
		if !found.HasFailure() && found.Blocked == "" {
			panic("a run that failed has passed")
		}
		return found
	})
}
