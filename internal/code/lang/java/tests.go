package java

import (
	"context"
	"os"
	"path"
	"strings"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

const surefireReports = "TEST-*.xml"

var (
	// Told to go on after failures, older versions of surefire only log these.
	forkTrouble = lazy.Regexp(
		`(?m)^\[ERROR\].*(The forked VM terminated without|There was (?:an error|a timeout)\b.* in the fork|Error occurred in starting fork).*`)
	// These would have failed the build, though no report may have a failed test: flakes past their limit, another plugin's tests.
	ignoredFailure = lazy.Regexp(`(?m)^\[ERROR\] +(There (?:are|were) test failures|There (?:is|are) \d+ flakes?\b.*failOnFlakeCount).*`)
	testsRan       = lazy.Regexp(`Tests run: [1-9]`)
)

// Test runs surefire once, under JaCoCo's agent.
func (Toolchain) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	modules := readReactor(project.Code, project.Dir)
	if blocked := modules.clear(project, surefireReports, jacocoData, jacocoReport); blocked != "" {
		return toolchain.Outcome{Blocked: blocked}
	}
	args := modules.underJacoco("test")
	if project.Trial != nil {
		args = trialArguments(project.Trial)
	}
	args = append(args, "-Dmaven.test.failure.ignore=true", "-DdisableXmlReport=false", "-DtrimStackTrace=false")
	run := maven(ctx, project, nil, modules.withoutLinters(project, args...)...)

	outcome := toolchain.Outcome{Tool: "mvn test"}
	outcome.Tests, outcome.Blocked = modules.testResults(project)
	if trouble := forkTrouble().FindString(run.Stdout); trouble != "" {
		outcome.Problems = []toolchain.Problem{{Code: "surefire", Message: strings.TrimSpace(strings.TrimPrefix(trouble, "[ERROR]"))}}
	}
	if ignored := ignoredFailure().FindStringSubmatch(run.Stdout); ignored != nil && !outcome.HasFailure() && len(outcome.Tests) > 0 {
		outcome.Problems = []toolchain.Problem{{Code: outcome.Tool, Message: ignored[1]}}
	}
	if len(outcome.Tests) == 0 && outcome.Blocked == "" && testsRan().MatchString(run.Stdout) {
		outcome.Blocked = "surefire wrote no XML report under target; let it, or name the command and its reports in .referee.yaml"
	}
	outcome = run.conclude(outcome)
	outcome.DoesNotBuild = run.ExitCode != 0 && strings.Contains(run.Stdout, "Compilation failure")
	if run.ExitCode != 0 || outcome.Blocked != "" || project.Trial != nil {
		outcome.NoCoverage = "Maven did not finish the tests"
		return outcome
	}
	outcome.Coverage, outcome.NoCoverage = modules.coverage(ctx, project)
	return outcome
}

// trialArguments chooses whole classes, since a report may give a method by its display name.
func trialArguments(trial *toolchain.Trial) []string {
	args := []string{"test", "-Djacoco.skip=true", "-Dmaven.compiler.failOnWarning=false"}
	for _, plugin := range []string{"checkstyle", "pmd", "spotbugs", "spotless.check", "rat", "enforcer", "license"} {
		args = append(args, "-D"+plugin+".skip=true")
	}
	classes := trial.Chosen(func(test toolchain.TestResult) string {
		if test.Path == "" {
			return ""
		}
		return strings.TrimSuffix(path.Base(test.Path), ".java") + "*"
	})
	if classes != nil {
		args = append(args, "-Dtest="+strings.Join(classes, ","), "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
	}
	return args
}

func (r reactor) testResults(project *toolchain.Project) (all []toolchain.TestResult, blocked string) {
	for _, m := range r {
		locator := reports.NewLocator(m.within(project))
		for _, file := range m.outputs(project, surefireReports) {
			content, err := os.ReadFile(file)
			var tests []toolchain.TestResult
			if err == nil {
				tests, err = locator.JUnit(content)
			}
			if all = append(all, tests...); err != nil {
				blocked = project.Path(file) + " cannot be read: " + err.Error()
			}
		}
	}
	return all, blocked
}

// within narrows a project to a module, so that a class name means that module's file.
func (m *module) within(project *toolchain.Project) *toolchain.Project {
	narrowed := *project
	narrowed.Dir = m.dir
	return &narrowed
}
