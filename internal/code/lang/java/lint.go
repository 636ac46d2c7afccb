package java

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

// linter is a Maven plugin with a check goal and an XML report.
type linter struct {
	name, group, artifact string
	// goOn lets the next linter run after this one has found something.
	goOn, report string
	problems     func(report lintReport, locator *reports.Locator, declarations []plugin) []toolchain.Problem
}

var linters = []linter{
	{"checkstyle", "org.apache.maven.plugins", "maven-checkstyle-plugin", "-Dcheckstyle.failOnViolation=false", "checkstyle-result.xml", checkstyleProblems},
	{"pmd", "org.apache.maven.plugins", "maven-pmd-plugin", "-Dpmd.failOnViolation=false", "pmd.xml", pmdProblems},
	{"spotbugs", "com.github.spotbugs", "spotbugs-maven-plugin", "-Dspotbugs.failOnError=false", "spotbugsXml.xml", spotbugsProblems},
}

// Lint runs the linters that the pom configures, all in one invocation, or else javac's own checks.
func (Toolchain) Lint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	modules := readReactor(project.Code, project.Dir)
	var chosen []linter
	var names []string
	args := []string{"compile", "--fail-at-end"}
	for _, l := range linters {
		goal := l.goal(modules)
		if goal == "" {
			continue
		}
		if blocked := modules.clear(project, l.report); blocked != "" {
			return toolchain.Outcome{Blocked: blocked}
		}
		chosen, names, args = append(chosen, l), append(names, l.name), append(args, goal, l.goOn)
	}
	if len(chosen) == 0 {
		return modules.xlint(ctx, project)
	}
	run := maven(ctx, project, nil, args...)
	outcome := toolchain.Outcome{Tool: strings.Join(names, ", ")}
	for _, l := range chosen {
		problems, found := l.read(project, modules)
		if outcome.Problems = append(outcome.Problems, problems...); !found && run.ExitCode == 0 {
			outcome.Blocked = l.name + " left no readable " + l.report + " under target; see whether the pom skips it or moves its report"
		}
	}
	return run.conclude(outcome)
}

// goal is empty if no module uses the linter. Settings inside an execution hold only if the goal names that.
func (l linter) goal(modules reactor) (goal string) {
	for _, m := range modules {
		for _, declared := range modules.uses(m, l.artifact) {
			goal = l.group + ":" + l.artifact + ":check"
			for _, execution := range declared.Executions {
				if execution.Settings != nil && slices.Contains(execution.Goals, "check") {
					return goal + "@" + cmp.Or(execution.ID, "default")
				}
			}
		}
	}
	return goal
}

// read leaves out the modules that do not use the linter, where Maven ran it with its default rules.
func (l linter) read(project *toolchain.Project, modules reactor) (problems []toolchain.Problem, found bool) {
	for _, m := range modules {
		declarations := modules.uses(m, l.artifact)
		content, err := os.ReadFile(m.target(project, l.report))
		if len(declarations) == 0 || err != nil {
			continue
		}
		var report lintReport
		if reports.DecodeXML(content, &report) != nil {
			return problems, false
		}
		problems, found = append(problems, l.problems(report, reports.NewLocator(m.within(project)), declarations)...), true
	}
	return problems, found
}

// Left out: checks of the class path and of processors, which are not about the source, and serial, which flags every exception class.
const xlintOptions = "JDK_JAVAC_OPTIONS=-Xlint:all,-path,-options,-processing,-classfile,-serial"

// xlint compiles again through Maven, which knows the class path and the annotation processors.
func (r reactor) xlint(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	if r.mentions("-Werror") || r.mentions("failOnWarning>true") {
		return toolchain.Outcome{Tool: "javac, whose warnings fail the build"}
	}
	for _, m := range r { // javac says nothing of classes that are up to date.
		if err := removeClasses(project, m); err != nil {
			return toolchain.Outcome{Blocked: "old classes cannot be removed: " + err.Error()}
		}
	}
	args := r.withoutLinters(project, "compile", "-Dmaven.compiler.fork=true", "-Dmaven.compiler.showWarnings=true")
	run := maven(ctx, project, []string{xlintOptions}, args...)
	warnings := slices.DeleteFunc(run.compilerProblems("WARNING"), func(problem toolchain.Problem) bool { return problem.Path == "" })
	return run.conclude(toolchain.Outcome{Tool: "javac -Xlint", Problems: warnings})
}

// removeClasses follows no link out of the code base.
func removeClasses(project *toolchain.Project, m *module) error {
	root, err := os.OpenRoot(project.Code.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.RemoveAll(filepath.Join(m.dir, "target", "classes"))
}
