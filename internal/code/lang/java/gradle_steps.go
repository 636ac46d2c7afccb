package java

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

var (
	gradleStatuses = map[string]toolchain.TestStatus{"SUCCESS": toolchain.Passed, "SKIPPED": toolchain.Skipped}
	failedCompile  = lazy.Regexp(`Execution failed for task '[^']*:(?:compile|kapt|ksp)\w*'`)
	className      = lazy.Regexp(`^[\w.]+`)
)

// Test runs the test tasks once, under JaCoCo's agent. Results come from a listener, so none is an earlier run's.
func (Gradle) Test(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	tasks := []string{"refereeTest", "refereeCoverage"}
	if project.Trial != nil {
		tasks = []string{"refereeTrial"}
	}
	classes := project.Trial.Chosen(func(test toolchain.TestResult) string { return className().FindString(test.Suite) })
	r := gradle(ctx, project, "gradle test", classes, tasks...)
	r.readTests()
	outcome := r.conclude()
	if outcome.DoesNotBuild = failedCompile().MatchString(r.Output) && r.Result.ExitCode != 0; project.Trial == nil {
		outcome.Coverage, outcome.NoCoverage = r.coverage()
	}
	return outcome
}

// within narrows the project to the module of an event, so that a class name means that module's file.
func (r *gradleRun) within(e gradleEvent) *toolchain.Project {
	return (&module{dir: cmp.Or(r.project.Path(e.Module), r.project.Dir)}).within(r.project)
}

func (r *gradleRun) readTests() {
	locators := map[string]*reports.Locator{}
	for _, e := range r.of("test") {
		if locators[e.Module] == nil {
			locators[e.Module] = reports.NewLocator(r.within(e))
		}
		test := toolchain.TestResult{
			Name: e.Name, Suite: e.Suite, Path: locators[e.Module].Class(e.Suite),
			Status: cmp.Or(gradleStatuses[e.Status], toolchain.Failed), Message: e.Message,
		}
		if test.Status == toolchain.Failed {
			test.FailurePath, test.FailureLine = locators[e.Module].Place(e.Trace, test.Path)
		}
		r.Tests = append(r.Tests, test)
	}
	for _, e := range r.of("error") {
		r.Problems = append(r.Problems, toolchain.Problem{Code: r.Tool, Message: e.Message})
	}
}

func (r *gradleRun) coverage() (files []toolchain.FileCoverage, missing string) {
	for _, e := range r.of("coverage") {
		content, err := contain.ReadFile(filepath.Join(r.folder, filepath.Base(e.Name)))
		var found []toolchain.FileCoverage
		if err == nil {
			found, err = reports.Coverage(r.within(e), content)
		}
		if files = append(files, found...); err != nil {
			return nil, "JaCoCo's report cannot be read: " + err.Error()
		}
	}
	switch {
	case r.Result.ExitCode != 0:
		return nil, "Gradle did not finish the tests"
	case files == nil && r.Tests != nil:
		return nil, "no test ran under JaCoCo, which needs the java plugin; name the command and its coverage report in .referee.yaml"
	}
	return reports.Merged(files), ""
}

var (
	javacError  = lazy.Regexp(`(?m)^ *(\S.*\.java):(\d+)(): error: (.*)`)
	kotlinError = lazy.Regexp(`(?m)^(?:e:|\[ERROR\]) +(?:file://)?(.+?\.kts?):(?: \()?(\d+)(?::|, )(\d+)(?:\):?|:)? (.*)`)
	// lintLine is how Checkstyle, PMD, detekt and ktlint print a finding.
	lintLine = lazy.Regexp(`(?m)^(?:\[ant:\w+\] +)?(?:\[\w+\] +|[ew]: )?(?:file://)?(\S.*?\.(?:java|kts?)):(\d+)(?::(\d+))?:?\s+(\S.*)`)
	ruleName = lazy.Regexp(`[\[(]([\w:-]+)[\])]$|^(\w+):\s`)
)

func compileErrors(project *toolchain.Project, output string) []toolchain.Problem {
	return placed(project, "compiler",
		slices.Concat(javacError().FindAllStringSubmatch(output, -1), kotlinError().FindAllStringSubmatch(output, -1)))
}

// placed makes problems of matches that hold a file, a line, a column and a message. Tools print some twice.
func placed(project *toolchain.Project, code string, matches [][]string) (problems []toolchain.Problem) {
	locator := reports.NewLocator(project)
	for _, match := range matches {
		unescaped, _ := url.PathUnescape(match[1]) // Kotlin prints an address, and the others a path.
		problem := toolchain.Problem{Path: cmp.Or(locator.File(match[1]), locator.File("file://"+unescaped)), Code: code}
		if problem.Message = strings.TrimSpace(match[4]); problem.Path == "" {
			problem.Message = path.Base(match[1]) + ": " + problem.Message
		} else {
			problem.Line, problem.Column = toolchain.Number(match[2]), toolchain.Number(match[3])
		}
		if !slices.Contains(problems, problem) {
			problems = append(problems, problem)
		}
	}
	return problems
}

var namesLinter = lazy.Regexp(`(?i)checkstyle|\bpmd\b|spotbugs|detekt|ktlint|kotlinter|spotless`)

// Lint runs the linters that the build applies. What they print is an error if it fails their task.
func (Gradle) Lint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	none := toolchain.Outcome{Skipped: "the build applies no linter"}
	if !slices.ContainsFunc(project.Files(), func(name string) bool {
		return (text.HasAnySuffix(name, ".gradle", ".gradle.kts") || isBuildLogic(name)) &&
			namesLinter().MatchString(project.Text(project.Local(name)))
	}) {
		return none
	}
	r := gradle(ctx, project, "gradle lint", nil, "refereeLint")
	r.readFindings(r.Output)
	outcome := r.conclude()
	names := lists.DistinctBy(lists.Map(r.of("linter"), func(e gradleEvent) string { return e.Name }), strings.ToLower)
	if names == nil && outcome.Blocked == "" && !outcome.HasFailure() {
		return none
	}
	outcome.Tool = strings.TrimSpace("gradle " + strings.Join(names, " "))
	return outcome
}

func (r *gradleRun) readFindings(output string) {
	for _, match := range lintLine().FindAllStringSubmatch(output, -1) {
		problem := placed(r.project, "lint", [][]string{match})[0]
		if rule := ruleName().FindStringSubmatch(problem.Message); rule != nil {
			problem.Code = rule[1] + rule[2]
		}
		problem.Warning = r.Result.ExitCode == 0 || text.ContainsAny(match[0], "[WARN]", "warning:") || strings.HasPrefix(match[0], "w: ")
		if problem.Path != "" && !slices.Contains(r.Problems, problem) {
			r.Problems = append(r.Problems, problem)
		}
	}
}

// gradleEntryPoints gives the main classes that a module's build file names or, if it names none, all of them.
func gradleEntryPoints(project *toolchain.Project) []entryPoint {
	modules := reactor(lists.Map(gradleModules(project), func(folder string) *module {
		m := &module{dir: folder}
		m.text = m.within(project).Text(m.within(project).First(gradleBuilds...)) + project.Text("gradle/libs.versions.toml")
		return m
	}))
	return lists.FlatMap(modules, func(m *module) []entryPoint { return modules.entryPoints(project, m) })
}

// Smoke starts each main class, as a server or with --help. A library that built passes.
func (Gradle) Smoke(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	entries := gradleEntryPoints(project)
	if len(entries) == 0 {
		return toolchain.Outcome{Tool: "a library, and it builds"}
	}
	r := gradle(ctx, project, "gradle runtimeClasspath", nil, "refereeClasspath")
	if resolved := r.conclude(); resolved.HasFailure() || resolved.Blocked != "" {
		return resolved
	}
	return toolchain.Join(lists.Map(entries, func(entry entryPoint) toolchain.Outcome {
		found := lists.Find(r.of("classpath"), func(e gradleEvent) bool { return project.Path(e.Module) == entry.module.dir })
		if found.Name == "" {
			return toolchain.Outcome{Blocked: entry.class + " is in no module with the java plugin; name the smoke command in .referee.yaml"}
		}
		return entry.start(ctx, project, found.Name)
	})...)
}
