package java

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

const installMaven = "install a JDK and Maven, as with `apt-get install default-jdk-headless maven` or `brew install maven`"

var commonFlags = []string{
	"--batch-mode", "--no-transfer-progress", "-Dstyle.color=never", "-Dspotless.apply.skip=true", "-Dkotlin.compiler.daemon=false",
}

// formatters have one switch for the goal that edits the source and for the one that checks it.
var formatters = []struct{ artifact, skip, checkGoal string }{
	{"fmt-maven-plugin", "-Dfmt.skip=true", "check"},
	{"formatter-maven-plugin", "-Dformatter.skip=true", "validate"},
	{"impsort-maven-plugin", "-Dimpsort.skip=true", "check"},
}

// withoutFormatters turns each formatter off, unless the poms use it only to check.
func (r reactor) withoutFormatters() (flags []string) {
	for _, formatter := range formatters {
		var goals []string
		for _, m := range r {
			for _, declared := range r.uses(m, formatter.artifact) {
				for _, execution := range declared.Executions {
					goals = append(goals, execution.Goals...)
				}
			}
		}
		if !slices.Equal(slices.Compact(goals), []string{formatter.checkGoal}) {
			flags = append(flags, formatter.skip)
		}
	}
	return flags
}

// withoutLinters leaves to the lint step the linters that it runs. Any other that is bound to a phase fails that phase.
func (r reactor) withoutLinters(project *toolchain.Project, args ...string) []string {
	for _, l := range linters {
		if project.IsLinted && l.goal(r) != "" {
			args = append(args, "-D"+l.name+".skip=true")
		}
	}
	return args
}

// mavenRun is an invocation that has ended.
type mavenRun struct {
	proc.Result
	project *toolchain.Project
	blocked string
}

// maven runs the project's wrapper or, if it has none or that cannot fetch its Maven, mvn.
func maven(ctx context.Context, project *toolchain.Project, env []string, args ...string) mavenRun {
	args = slices.Concat(args, commonFlags, readReactor(project.Code, project.Dir).withoutFormatters())
	run := func(program string) mavenRun {
		result, blocked := project.Run(ctx, installMaven, proc.Command{Args: append([]string{program}, args...), Env: env})
		result.Stdout, result.Stderr = toolchain.Plain(result.Stdout), toolchain.Plain(result.Stderr)
		return mavenRun{result, project, blocked}
	}
	wrapper, unusable := "mvnw", filepath.Join(project.Scratch, "mvnw-unusable")
	if runtime.GOOS == "windows" {
		wrapper = "mvnw.cmd"
	}
	if _, err := os.Stat(unusable); err != nil && proc.Installed(project.Abs(wrapper)) {
		if wrapped := run(project.Abs(wrapper)); wrapped.TimedOut || wrapped.blocked == "" && wrapped.started() {
			return wrapped
		}
		_ = contain.WriteFile(unusable, nil, 0o600) // Without the mark, the next step only tries again.
	}
	return run("mvn")
}

func (r mavenRun) started() bool {
	return r.ExitCode == 0 || strings.Contains(r.Stdout, "[INFO]") || strings.Contains(r.Stdout, "[ERROR]")
}

var (
	// outOfReach matches what Maven says when the machine, and not the code, is at fault.
	outOfReach = lazy.Regexp(
		`(?m)^\[(?:ERROR|FATAL)\] +(.*(?:Could not (?:resolve|transfer|find) (?:dependencies|artifact|metadata)|could not be resolved|` +
			`Non-resolvable (?:parent|import) POM|in offline mode|Error resolving ` +
			`version for plugin|requires Maven version|No compiler is provided|` +
			`release version \d+ not supported|invalid (?:target|source) release|Detected (?:JDK|Maven) [Vv]ersion).*)`)
	compilerLine   = lazy.Regexp(`^\[(ERROR|WARNING)\] +(.+?\.java):\[(\d+)(?:,(\d+))?\] (?:error: |warning: )?(?:\[([\w-]+)\] )?(.*)`)
	compilerDetail = lazy.Regexp(`^(?:\[ERROR\])? +((?:symbol|location|required|found|reason) *:.*)`)
	pomLine        = lazy.Regexp(`(?m)^\[(?:ERROR|FATAL)\] +(.*) @ .*?line (\d+), column \d+`)
	errorLine      = lazy.Regexp(`(?m)^\[ERROR\] +(Failed to execute goal .*|\S.* -> \[Help 1\])`)
)

// conclude adds what Maven complained of, and makes sure that a run which failed does not pass.
func (r mavenRun) conclude(outcome toolchain.Outcome) toolchain.Outcome {
	outcome.Output = r.Output()
	cause := outOfReach().FindStringSubmatch(outcome.Output)
	switch {
	case r.blocked != "":
		outcome.Blocked = r.blocked
	case r.ExitCode == 0:
	case !r.started():
		outcome.Blocked = toolchain.Failure("mvn", r.Result).Message + "; " + installMaven
	case cause != nil:
		outcome.Blocked = "Maven could not get a dependency or tool that it needs: " + strings.TrimSpace(cause[1])
	default:
		outcome.Problems = slices.Concat(outcome.Problems, r.compilerProblems("ERROR"), compileErrors(r.project, r.Stdout))
		if !outcome.HasFailure() {
			outcome.Problems = append(outcome.Problems, r.failure(outcome.Tool))
		}
	}
	return outcome
}

// failure picks Maven's reason, since its last lines are only advice.
func (r mavenRun) failure(tool string) toolchain.Problem {
	if match := pomLine().FindStringSubmatch(r.Stdout); match != nil {
		problem := toolchain.Problem{Path: r.project.File("pom.xml"), Code: "pom", Message: match[1]}
		if len(readReactor(r.project.Code, r.project.Dir)) == 1 { // Otherwise the line may be another pom's.
			problem.Line, _ = strconv.Atoi(match[2])
		}
		return problem
	}
	if match := errorLine().FindStringSubmatch(r.Stdout); match != nil {
		return toolchain.Problem{Code: tool, Message: strings.TrimSuffix(strings.TrimSpace(match[1]), " -> [Help 1]")}
	}
	return toolchain.Failure(tool, r.Result)
}

// compilerProblems reads javac's messages of a level, which Maven prints twice.
func (r mavenRun) compilerProblems(level string) (problems []toolchain.Problem) {
	locator, seen, open := reports.NewLocator(r.project), map[string]bool{}, false
	for line := range strings.Lines(r.Stdout) {
		if detail := compilerDetail().FindStringSubmatch(line); open && detail != nil {
			problems[len(problems)-1].Message += "; " + strings.Join(strings.Fields(detail[1]), " ")
			continue
		}
		match := compilerLine().FindStringSubmatch(strings.TrimSpace(line))
		if open = match != nil && match[1] == level && !seen[match[0]]; !open {
			continue
		}
		seen[match[0]] = true
		code := strings.TrimSuffix("javac:"+match[5], ":")
		problem := toolchain.Problem{Path: locator.File(match[2]), Code: code, Message: match[6], Warning: level != "ERROR"}
		if problem.Path == "" {
			problem.Message = path.Base(match[2]) + ": " + problem.Message
		} else {
			problem.Line, problem.Column = toolchain.Number(match[3]), toolchain.Number(match[4])
		}
		problems = append(problems, problem)
	}
	return problems
}

func (m *module) target(project *toolchain.Project, names ...string) string {
	return filepath.Join(append([]string{project.Code.Dir, m.dir, "target"}, names...)...)
}

// outputs gives the files under a module's target folder whose names match a pattern. It follows no link.
func (m *module) outputs(project *toolchain.Project, pattern string) (files []string) {
	_ = filepath.WalkDir(m.target(project), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && strings.HasSuffix(entry.Name(), "classes") { // Copied resources are no reports.
			return fs.SkipDir
		}
		if matches, _ := path.Match(pattern, entry.Name()); matches && entry.Type().IsRegular() {
			files = append(files, name)
		}
		return nil
	})
	return files
}

// clear removes reports of earlier runs, so that none is read as this run's.
func (r reactor) clear(project *toolchain.Project, patterns ...string) (blocked string) {
	for _, m := range r {
		for _, pattern := range patterns {
			for _, file := range m.outputs(project, pattern) {
				if err := contain.Remove(file); err != nil {
					return "an old report cannot be removed: " + err.Error()
				}
			}
		}
	}
	return ""
}
