package java

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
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

// Test runs Surefire once, and Failsafe where a pom has it, under JaCoCo's agent.
func (Toolchain) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	modules := readReactor(project.Code, project.Dir)
	if blocked := modules.clear(project, surefireReports, failsafeSummary, jacocoData, jacocoReport); blocked != "" {
		return toolchain.Outcome{Blocked: blocked}
	}
	args := modules.underJacoco(modules.lastTestPhase())
	if project.Trial != nil {
		args = modules.trialArguments(project.Trial)
	}
	args = append(args, "-Dmaven.test.failure.ignore=true", "-DdisableXmlReport=false", "-DtrimStackTrace=false")
	run := maven(ctx, project, nil, modules.withoutLinters(project, args...)...)

	outcome := toolchain.Outcome{Tool: "mvn test"}
	outcome.Tests, outcome.Blocked = modules.testResults(project)
	if trouble := forkTrouble().FindString(run.Stdout); trouble != "" {
		outcome.Problems = []toolchain.Problem{{Code: "surefire", Message: strings.TrimSpace(strings.TrimPrefix(trouble, "[ERROR]"))}}
	}
	if outcome.Problems == nil {
		outcome.Problems = modules.failsafeTrouble(project)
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

func (r reactor) testResults(project *toolchain.Project) (all []toolchain.TestResult, blocked string) {
	for _, m := range r {
		locator := reports.NewLocator(m.within(project))
		for _, file := range m.outputs(project, surefireReports) {
			content, err := contain.ReadFile(file)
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

const (
	jacocoPlugin  = "org.jacoco:jacoco-maven-plugin"
	jacocoVersion = "0.8.14"
	jacocoData    = "*.exec"
	jacocoReport  = "jacoco.xml"
)

// mayHaveJacoco reports whether a pom, or a parent that we cannot see, may choose JaCoCo's version.
func (r reactor) mayHaveJacoco() bool {
	return r.mentions("jacoco-maven-plugin") || r[0].Parent.Group != "" && r[0].Parent.Group != "org.springframework.boot"
}

// jacoco names a goal. Two agents of different versions crash a JVM, so a pom's own version is kept.
func (r reactor) jacoco(goal string) string {
	if r.mayHaveJacoco() {
		return jacocoPlugin + ":" + goal
	}
	return jacocoPlugin + ":" + jacocoVersion + ":" + goal
}

// underJacoco gives the arguments that run a phase with coverage.
func (r reactor) underJacoco(phase string) []string {
	args := []string{r.jacoco("prepare-agent"), phase, "-Djacoco.skip=false"}
	if len(r) == 1 {
		args = append(args, r.jacoco("report"))
	}
	// A pom's own argLine takes the place of the agent's, so the agent goes in by surefire's other way to add JVM options.
	if !r.mentions("prepare-agent") && !r.mentions("{argLine}") && slices.ContainsFunc(r, func(m *module) bool {
		return setting(r.uses(m, "maven-surefire-plugin"), func(s *settings) string { return s.ArgLine }) != ""
	}) {
		args = append(args, "-Djacoco.propertyName=maven.surefire.debug")
	}
	return args
}

// coverage reads the run's report. Where there are several modules, or the pom
// keeps its data elsewhere, reports are made from all the data, so that a module
// counts whether its own tests ran it, another's did, or none.
func (r reactor) coverage(ctx context.Context, project *toolchain.Project) (files []toolchain.FileCoverage, missing string) {
	var data []byte // JaCoCo's data files can simply be joined.
	for _, m := range r {
		for _, file := range m.outputs(project, jacocoData) {
			content, err := contain.ReadFile(file)
			if err != nil {
				return nil, "JaCoCo's data cannot be read: " + err.Error()
			}
			data = append(data, content...)
		}
	}
	if len(data) == 0 {
		return nil, "no test ran under JaCoCo's agent; let surefire fork, and start its argLine with @{argLine}"
	}
	if len(r) > 1 || len(r[0].outputs(project, jacocoReport)) == 0 {
		if missing = r.report(ctx, project, data); missing != "" {
			return nil, missing
		}
	}
	for _, m := range r {
		for _, report := range m.outputs(project, jacocoReport) {
			content, err := contain.ReadFile(report)
			var found []toolchain.FileCoverage
			if err == nil {
				found, err = reports.Coverage(m.within(project), content)
			}
			if files = append(files, found...); err != nil {
				return nil, project.Path(report) + " cannot be read: " + err.Error()
			}
		}
	}
	if len(files) == 0 {
		return nil, "JaCoCo wrote no XML report under target"
	}
	slices.SortStableFunc(files, func(a, b toolchain.FileCoverage) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), b.Covered-a.Covered)
	})
	return slices.CompactFunc(files, func(a, b toolchain.FileCoverage) bool { return a.Path == b.Path }), ""
}

func (r reactor) report(ctx context.Context, project *toolchain.Project, data []byte) (missing string) {
	joined := filepath.Join(project.Scratch, "jacoco.exec")
	if err := contain.WriteFile(joined, data, 0o600); err != nil {
		return "there is no room for JaCoCo's data: " + err.Error()
	}
	run := maven(ctx, project, nil, r.jacoco("report"), "-Djacoco.skip=false", "-Djacoco.dataFile="+joined)
	outcome := run.conclude(toolchain.Outcome{Tool: "jacoco:report"})
	if outcome.HasFailure() {
		return outcome.Problems[0].Message
	}
	return outcome.Blocked
}
