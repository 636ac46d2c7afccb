package reports

import (
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

func FuzzReports(f *testing.F) {
	seeds := []string{
		"mode: set\nshop/a.go:1.2,3.4 2 1\nshop/a.go:5.1,5.9 1 0\n",
		"TN:\nSF:a.go\nDA:1,1\nDA:2,0\nend_of_record\n",
		`<coverage><sources><source>.</source></sources><packages><package><classes><class ` +
			`filename="a.go"><lines><line number="1" hits="2"/></lines></class></classes></package></packages></coverage>`,
		`<report><group name="g"><package name="p"><sourcefile name="A.java"><line nr="3" ci="1"/></sourcefile></package></group></report>`,
		`<testsuite name="s"><testcase name="a" classname="p.A" line="2"><failure message="no">at ` +
			`p.A.a(A.java:3)</failure></testcase><testcase name="b"><skipped/></testcase></testsuite>`,
		`{"runs":[{"tool":{"driver":{"rules":[{"id":"R"}]}},"results":[{"ruleIndex":0,"level":"error",` +
			`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a.go"},"region":{"startLine":1}}}]}]}]}`,
	}
	tooltest.Fuzz(f, []string{"a.go", "p/A.java"}, seeds, func(project *toolchain.Project, output string) (found toolchain.Outcome) {
		found.Coverage, _ = Coverage(project, []byte(output))
		found.Tests, _ = JUnit(project, []byte(output))
		found.Problems, _ = SARIF(project, []byte(output))
		return found
	})
}
