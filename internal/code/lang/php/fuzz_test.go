package php

import (
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzResults(f *testing.F) {
	seed := `<testsuites><testsuite><testcase name="a with data set #0" file="A.php"><error>A::a` +
		"\n/A.php:3</error></testcase></testsuite></testsuites>"
	tooltest.Fuzz(f, []string{"A.php"}, []string{seed}, func(project *toolchain.Project, output string) (found toolchain.Outcome) {
		found.Tests, _ = open(project).results([]byte(output))
		return found
	})
}
