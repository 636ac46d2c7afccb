package java

import (
	"context"
	"embed"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/base/text"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

//go:embed scripts/referee.gradle
var gradleScripts embed.FS

const installGradle = "install a JDK, and Gradle or the project's wrapper"

// Gradle runs Gradle, with an init script that adds Referee's tasks.
type Gradle struct{}

// Name implements toolchain.Toolchain.
func (Gradle) Name() string { return "Gradle" }

var (
	gradleSettings = []string{"settings.gradle.kts", "settings.gradle"}
	gradleBuilds   = []string{"build.gradle.kts", "build.gradle"}
)

func hasAny(code *codebase.Codebase, folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return code.Has(path.Join(folder, name)) })
}

// Detect gives the top of each build that has code. Maven serves a folder that has a pom.xml too.
func (Gradle) Detect(code *codebase.Codebase) (folders []string) {
	for _, name := range code.Files {
		folder, base := path.Dir(name), path.Base(name)
		isTop := slices.Contains(gradleSettings, base) || slices.Contains(gradleBuilds, base) &&
			!slices.ContainsFunc(toolchain.Upward(folder), func(above string) bool { return hasAny(code, above, gradleSettings...) })
		isProduct := func(file string) bool { return text.HasAnySuffix(file, ".java", ".kt") && !isBuildLogic(file) }
		if isTop && !hasAny(code, folder, "pom.xml") && !isResource(code, name) && !isBuildLogic(name) && !isShell(code, folder) &&
			slices.ContainsFunc((&toolchain.Project{Code: code, Dir: folder}).Files(), isProduct) {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func isBuildLogic(name string) bool {
	return text.ContainsAny("/"+name, "/buildSrc/", "/build-logic/", "/gradle/plugins/")
}

// isShell tells the folder that React Native, Flutter and their like make around an app in another language.
func isShell(code *codebase.Codebase, folder string) bool {
	return path.Base(folder) == "android" && hasAny(code, path.Dir(folder), "package.json", "pubspec.yaml")
}

// Build compiles the main sources of every module.
func (Gradle) Build(ctx context.Context, project *toolchain.Project) toolchain.Outcome {
	return gradle(ctx, project, "gradle classes", nil, "refereeBuild").conclude()
}

// gradleEvent is a line that the init script writes.
type gradleEvent struct{ Kind, Module, Name, Suite, Status, Message, Trace string }

// gradleRun is an invocation that has ended. Its reports are in folder.
type gradleRun struct {
	*toolchain.Run
	project *toolchain.Project
	folder  string
	events  []gradleEvent
}

func (r *gradleRun) of(kind string) []gradleEvent {
	return lists.Filter(r.events, func(e gradleEvent) bool { return e.Kind == kind })
}

var gradleFlags = []string{
	"--console=plain", "--continue", "--warning-mode=none", "-Dorg.gradle.welcome=never",
	// The init script listens to tests, which a cached configuration cannot. A watcher may hear of a knock-out too late.
	"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.isolated-projects=false", "-Dorg.gradle.configureondemand=false",
	"-Dorg.gradle.vfs.watch=false", "-Dorg.gradle.logging.level=lifecycle",
}

// gradle runs the project's wrapper or, if it has none or that cannot fetch its Gradle, gradle. Tests may be limited to some classes.
func gradle(ctx context.Context, project *toolchain.Project, tool string, classes []string, tasks ...string) *gradleRun {
	folder, blocked := project.Fresh("gradle", gradleScripts)
	if classes != nil {
		_ = contain.WriteFile(filepath.Join(folder, "chosen"), []byte(strings.Join(classes, "\n")), 0o600) // Without it, all run.
	}
	r := &gradleRun{Run: &toolchain.Run{Outcome: toolchain.Outcome{Tool: tool, Blocked: blocked}}, project: project, folder: folder}
	if blocked != "" {
		return r
	}
	hideGradleOutput(project)
	command := proc.Command{}
	args := slices.Concat(tasks, gradleFlags, []string{"--init-script", filepath.Join(folder, "referee.gradle"), "-Preferee.folder=" + folder})
	// Only on Linux can a daemon be ended with certainty.
	if servers := project.Servers; servers != nil && runtime.GOOS == "linux" {
		args, command.Daemons = append(args, "--daemon", "-Dorg.gradle.daemon.registry.base="+servers.Folder,
			"-Dkotlin.daemon.options=runFilesPath="+filepath.Join(servers.Folder, "kotlin")), &servers.Daemons
	} else {
		args = append(args, "--no-daemon", "-Pkotlin.compiler.execution.strategy=in-process")
	}
	for _, program := range gradlePrograms(project) {
		command.Args = slices.Concat(program, args)
		r.Run = project.RunAs(ctx, tool, installGradle, command)
		if r.Result.TimedOut || ctx.Err() != nil || !strings.Contains(r.Output, "org.gradle.wrapper.") {
			break
		}
		_ = contain.WriteFile(wrapperMark(project), nil, 0o600) // Without the mark, the next step only tries again.
	}
	if command.Daemons != nil && (r.Blocked != "" || ctx.Err() != nil) {
		command.Daemons.End() // It may still be running a test that never ends.
	}
	r.events = toolchain.Events[gradleEvent](filepath.Join(folder, "events"))
	return r
}

func wrapperMark(project *toolchain.Project) string {
	if project.Servers != nil {
		return project.Servers.Folder + "-gradlew-unusable"
	}
	return filepath.Join(project.Scratch, "gradlew-unusable")
}

// gradlePrograms gives the ways to start Gradle, the best first.
func gradlePrograms(project *toolchain.Project) (programs [][]string) {
	name, shell := "gradlew", []string{"sh"} // A checkout made on Windows loses the script's mode.
	if runtime.GOOS == "windows" {
		name = "gradlew.bat"
	}
	wrapper := filepath.Join(project.Code.Dir, project.Nearest(name))
	if proc.Installed(wrapper) {
		shell = nil
	}
	_, isUnmarked := os.Stat(wrapperMark(project))
	if project.Nearest(name) != "" && (isUnmarked != nil || !proc.Installed("gradle")) {
		programs = append(programs, append(shell, wrapper))
	}
	if programs == nil || proc.Installed("gradle") {
		programs = append(programs, []string{"gradle"})
	}
	return programs
}

// gradleModules gives the folders of a build that have a build file or sources.
func gradleModules(project *toolchain.Project) []string {
	folders := []string{project.Dir}
	for _, name := range project.Files() {
		if owner, _, isSource := strings.Cut("/"+name, "/src/main/"); isSource {
			folders = append(folders, path.Join(".", owner))
		} else if slices.Contains(gradleBuilds, path.Base(name)) && !isResource(project.Code, name) {
			folders = append(folders, path.Dir(name))
		}
	}
	slices.Sort(folders)
	return lists.Filter(slices.Compact(folders), func(folder string) bool { return !isBuildLogic(folder + "/") })
}

func hideGradleOutput(project *toolchain.Project) {
	toolchain.HideOutput(project.Abs(".gradle"))
	if slices.ContainsFunc(project.Files(), func(name string) bool { return path.Ext(name) == ".kt" }) {
		toolchain.HideOutput(project.Abs(".kotlin"))
	}
	for _, folder := range gradleModules(project) {
		toolchain.HideOutput(filepath.Join(project.Code.Dir, folder, "build"))
	}
}

var (
	// gradleLacks matches what Gradle says when the machine, and not the code, is at fault.
	gradleLacks = lazy.Regexp(`(?m)^.*(?:Could not (?:resolve all|download|GET|HEAD) |Plugin \[id: .*\] was not found|No cached version|` +
		`No matching toolchains|Cannot find a Java installation|Gradle requires JVM|Unsupported class file major version|JAVA_HOME is|` +
		`SDK location not found|invalid (?:source|target) release|release version \d+ not supported|Unable to start the daemon|` +
		`Could not create the Java Virtual Machine|` +
		`Minimum supported Gradle version|org\.gradle\.wrapper\.).*`)
	wentWrong  = lazy.Regexp(`(?s)\* What went wrong:\r?\n(.*?)(?:\r?\n\* Try:|\z)`)
	scriptLine = lazy.Regexp(`(?m)^(?:Build|Settings) file '(.+)' line: (\d+)`)
)

// conclude adds what Gradle complained of, and makes sure that a run which failed does not pass.
func (r *gradleRun) conclude() toolchain.Outcome {
	said := strings.Join(lists.Map(wentWrong().FindAllStringSubmatch(r.Output, -1), func(match []string) string { return match[1] }), "\n")
	if said == "" {
		said = r.Output
	}
	switch cause := gradleLacks().FindString(said); {
	case r.Blocked != "":
	case r.Result.ExitCode == 0 && r.of("configured") == nil:
		r.Blocked = "Gradle did not run Referee's init script; name the commands in .referee.yaml"
	case r.Result.ExitCode == 0:
	case cause != "":
		r.Blocked = "Gradle could not get a dependency or tool that it needs: " + strings.Trim(cause, " \t\r>")
	default:
		r.Problems = append(r.Problems, compileErrors(r.project, r.Output)...)
		if !slices.ContainsFunc(r.Problems, func(problem toolchain.Problem) bool { return !problem.Warning }) && said != r.Output {
			problem := toolchain.Problem{Code: r.Tool, Message: strings.TrimSpace(said)}
			if match := scriptLine().FindStringSubmatch(r.Output); match != nil && r.project.Path(match[1]) != "" {
				problem.Path, problem.Line = r.project.Path(match[1]), toolchain.Number(match[2])
			}
			r.Problems = append(r.Problems, problem)
		}
	}
	return r.Finish()
}
