package custom_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/config"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/dev/testenv"
	"github.com/specreferee/referee/internal/engine/gate/custom"
)

const (
	passingJUnit = `<testsuite><testcase name="adds"/></testsuite>`
	failingJUnit = `<testsuite><testcase name="adds" file="sum.rb" line="2"><failure message="got 4"/></testcase></testsuite>`
	lintSARIF    = `{"version": "2.1.0", "runs": [{"results": [{"ruleId": "R1", "level": "error", "message": {"text": "odd"},
		"locations": [{"physicalLocation": {"artifactLocation": {"uri": "sum.rb"}, "region": {"startLine": 1}}}]}]}]}`
)

// runStep runs one command in a project that lies in the folder api.
func runStep(t *testing.T, step string, command config.Command) toolchain.Outcome {
	t.Helper()
	testenv.Tool(t, "sh")
	tree := testenv.NewTree(t, "api/sum.rb", "a\nb\n", "api/pass.xml", passingJUnit, "api/fail.xml", failingJUnit,
		"api/lint.sarif", lintSARIF, "api/lcov", "SF:sum.rb\nDA:1,1\nDA:2,0\nend_of_record\n", "api/out/old.xml", failingJUnit)
	if err := os.Chtimes(filepath.Join(tree.Dir, "api/out/old.xml"), time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	code, err := codebase.Open(t.Context(), tree.Dir, codebase.Options{All: true})
	if err != nil {
		t.Fatal(err)
	}
	defer code.Close()
	chain := custom.Toolchain{Commands: map[string]config.Command{step: command}}
	project := &toolchain.Project{Code: code, Dir: "api", Scratch: t.TempDir(), Timeout: time.Minute}
	switch step {
	case "build":
		return chain.Build(t.Context(), project)
	case "tests":
		return chain.Test(t.Context(), project)
	case "lint":
		return chain.Lint(t.Context(), project)
	}
	return chain.Smoke(t.Context(), project)
}

func describe(o toolchain.Outcome) string {
	var parts []string
	if o.Skipped != "" {
		parts = append(parts, "skipped")
	}
	if o.Blocked != "" {
		parts = append(parts, "blocked")
	}
	for _, problem := range o.Problems {
		parts = append(parts, fmt.Sprintf("problem@%s:%d", problem.Path, problem.Line))
	}
	for _, test := range o.Tests {
		parts = append(parts, map[toolchain.TestStatus]string{toolchain.Passed: "passed", toolchain.Failed: "failed@" + test.Path}[test.Status])
	}
	for _, file := range o.Coverage {
		parts = append(parts, fmt.Sprintf("%s=%d/%d", file.Path, file.Covered, file.Total))
	}
	return strings.Join(parts, " ")
}

func TestSteps(t *testing.T) {
	for name, c := range map[string]struct{ step, run, kind, pattern, want string }{
		"build in the project's folder": {step: "build", run: "test -f sum.rb"},
		"build fails":                   {step: "build", run: "exit 1", want: "problem@:0"},
		"program missing":               {step: "build", run: "no-such-compiler", want: "blocked"},
		"no build command":              {step: "build", want: "skipped"},
		"no tests command":              {step: "tests", want: "blocked"},
		"no lint command":               {step: "lint", want: "blocked"},
		"no smoke command":              {step: "smoke", want: "skipped"},
		"reports by variable": {
			step: "tests", run: "cp pass.xml $REFEREE_JUNIT; cp lcov $REFEREE_COVERAGE", want: "passed api/sum.rb=1/2",
		},
		"failing test is not told twice": {step: "tests", run: "cp fail.xml $REFEREE_JUNIT; exit 1", want: "failed@api/sum.rb"},
		"exit code outweighs the report": {step: "tests", run: "cp pass.xml $REFEREE_JUNIT; exit 1", want: "problem@:0 passed"},
		"no report":                      {step: "tests", run: "true", want: "blocked"},
		"broken report":                  {step: "tests", run: "echo broken > $REFEREE_JUNIT", want: "blocked"},
		"only new reports are read":      {"tests", "cp pass.xml out/a.xml; cp pass.xml out/b.xml", "junit", "out/*.xml", "passed passed"},
		"rewritten report is read":       {"tests", "cp pass.xml out/old.xml", "junit", "out/*.xml", "passed"},
		"stale report alone":             {"tests", "true", "junit", "pass.xml", "blocked"},
		"SARIF outweighs the exit code":  {step: "lint", run: "cp lint.sarif $REFEREE_SARIF", want: "problem@api/sum.rb:1"},
		"lint by exit code":              {step: "lint", run: "exit 3", want: "problem@:0"},
		"promised SARIF is missing":      {"lint", "true", "sarif", "out/lint.sarif", "blocked"},
		"smoke passes":                   {step: "smoke", run: "true"},
		"smoke fails":                    {step: "smoke", run: "exit 2", want: "problem@:0"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := runStep(t, c.step, config.Command{Run: c.run, Reports: map[string]string{c.kind: c.pattern}})
			if got := describe(outcome); got != c.want {
				t.Errorf("got %q, want %q: %+v", got, c.want, outcome)
			}
		})
	}
}
