package java

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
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

const apachePlugins = "org.apache.maven.plugins"

var linters = []linter{
	{
		"checkstyle", apachePlugins, "maven-checkstyle-plugin", "-Dcheckstyle.failOnViolation=false", "checkstyle-result.xml", checkstyleProblems,
	},
	{"pmd", apachePlugins, "maven-pmd-plugin", "-Dpmd.failOnViolation=false", "pmd.xml", pmdProblems},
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
		content, err := contain.ReadFile(m.target(project, l.report))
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

// lintReport has the fields of the reports of Checkstyle, PMD and SpotBugs.
type lintReport struct {
	Files []struct {
		Name   string `xml:"name,attr"`
		Errors []struct {
			Line     int    `xml:"line,attr"`
			Column   int    `xml:"column,attr"`
			Severity string `xml:"severity,attr"`
			Message  string `xml:"message,attr"`
			Source   string `xml:"source,attr"`
		} `xml:"error"`
		Violations []struct {
			Line     int    `xml:"beginline,attr"`
			Column   int    `xml:"begincolumn,attr"`
			Rule     string `xml:"rule,attr"`
			Priority int    `xml:"priority,attr"`
			Message  string `xml:",chardata"`
		} `xml:"violation"`
	} `xml:"file"`
	Bugs []struct {
		Type        string       `xml:"type,attr"`
		Message     string       `xml:"LongMessage"`
		Lines       []sourceLine `xml:"SourceLine"`
		MethodLines []sourceLine `xml:"Method>SourceLine"`
		ClassLines  []sourceLine `xml:"Class>SourceLine"`
	} `xml:"BugInstance"`
}

type sourceLine struct {
	Path string `xml:"sourcepath,attr"`
	Line int    `xml:"start,attr"`
}

func checkstyleProblems(report lintReport, locator *reports.Locator, declarations []plugin) (problems []toolchain.Problem) {
	failsFrom := setting(declarations, func(s *settings) string { return s.ViolationSeverity })
	for _, file := range report.Files {
		for _, found := range file.Errors {
			fails := found.Severity == "error" || found.Severity == failsFrom || found.Severity == "warning" && failsFrom == "info"
			if name := locator.File(file.Name); name != "" && (fails || found.Severity == "warning") {
				problems = append(problems, toolchain.Problem{
					Path: name, Line: found.Line, Column: found.Column, Message: found.Message, Warning: !fails,
					Code: strings.TrimSuffix(found.Source[strings.LastIndex(found.Source, ".")+1:], "Check"),
				})
			}
		}
	}
	return problems
}

func pmdProblems(report lintReport, locator *reports.Locator, declarations []plugin) (problems []toolchain.Problem) {
	const lowestPriority = 5
	failsUpTo, _ := strconv.Atoi(setting(declarations, func(s *settings) string { return s.FailurePriority }))
	for _, file := range report.Files {
		for _, found := range file.Violations {
			if name := locator.File(file.Name); name != "" {
				problems = append(problems, toolchain.Problem{
					Path: name, Line: found.Line, Column: found.Column, Code: found.Rule,
					Message: strings.TrimSpace(found.Message), Warning: found.Priority > cmp.Or(failsUpTo, lowestPriority),
				})
			}
		}
	}
	return problems
}

func spotbugsProblems(report lintReport, locator *reports.Locator, _ []plugin) (problems []toolchain.Problem) {
	for _, bug := range report.Bugs {
		problem := toolchain.Problem{Code: bug.Type, Message: cmp.Or(bug.Message, bug.Type)}
		if places := slices.Concat(bug.Lines, bug.MethodLines, bug.ClassLines); len(places) > 0 {
			problem.Path, problem.Line = cmp.Or(locator.File(path.Join("src/main/java", places[0].Path)),
				locator.File(places[0].Path)), places[0].Line
		}
		problems = append(problems, problem)
	}
	return problems
}
