//go:build unix

package java

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

const kotlinCart = "src/main/kotlin/Cart.kt"

// replayGradle makes a project whose gradle is a script, in which `emit JSON` writes an event.
func replayGradle(t *testing.T, tree files, script string) *toolchain.Project {
	t.Helper()
	all := files{"build.gradle.kts": "", cart: "", kotlinCart: ""}
	maps.Copy(all, tree)
	project := tooltest.Files(t, all)
	t.Setenv("JAVA_HOME", "")
	tooltest.OnlyScripts(t, files{
		"gradle": `emit() { echo "$1" >> ` + project.Scratch + `/gradle/events; }; emit '{"kind": "configured"}'` + "\n" + script,
		"sh":     `sh "$@"`, "java": "",
	})
	return project
}

func TestGradleDetect(t *testing.T) {
	tree := files{}
	for name := range strings.FieldsSeq(`a/settings.gradle.kts a/core/build.gradle.kts a/core/A.kt a/buildSrc/settings.gradle
		a/buildSrc/B.kt a/core/src/test/resources/settings.gradle a/core/src/test/resources/A.kt b/build.gradle b/A.java both/pom.xml
		both/build.gradle both/A.java app/package.json app/android/settings.gradle app/android/A.kt docs/build.gradle`) {
		tree[name] = ""
	}
	if found := (Gradle{}).Detect(tooltest.Files(t, tree).Code); !slices.Equal(found, []string{"a", "b"}) {
		t.Errorf("detected %q", found)
	}
}

func TestGradleBuild(t *testing.T) {
	const wrong = "\n* What went wrong:\n"
	for printed, want := range (files{
		"e: file://$PWD/" + kotlinCart + ":3:9 Unresolved reference 'a'." +
			wrong + "Failed": "FAIL " + kotlinCart + ":3 Unresolved reference 'a'.",
		"e: $PWD/" + kotlinCart + ": (3, 9): Unresolved":                                    "FAIL " + kotlinCart + ":3 Unresolved",
		"Build file '$PWD/build.gradle.kts' line: 2" + wrong + "No such task\n* Try:\nmore": "FAIL build.gradle.kts:2 No such task",
		wrong + "> Could not resolve all files for configuration ':compileClasspath'.":      "BLOCKED Gradle could not get*compileClasspath'.",
		"ERROR: JAVA_HOME is set to an invalid directory":                                   "BLOCKED *JAVA_HOME*",
		"Killed": "FAIL gradle classes exited with 1: Killed",
	}) {
		tooltest.Says(t, Gradle{}.Build(t.Context(), replayGradle(t, nil, `echo "`+printed+`"; exit 1`)), want)
	}
	for wrapper, want := range (files{
		"echo wrapped; exit 1": "FAIL *wrapped", "exit 0": "BLOCKED Gradle did not run*",
		"echo 'at org.gradle.wrapper.Download.download'; exit 1": "PASS gradle classes",
	}) {
		tooltest.Says(t, Gradle{}.Build(t.Context(), replayGradle(t, files{"gradlew": wrapper}, "")), want)
	}
}

func TestGradleLint(t *testing.T) {
	const applied = `emit '{"kind": "linter", "name": "detekt"}'; `
	for script, want := range (files{
		applied: "PASS gradle detekt", "": "SKIP *no linter",
		applied + `echo "$PWD/` + kotlinCart + `:4:2: Too long. [LongMethod]"; exit 1`:      "FAIL " + kotlinCart + ":4 Too long. [LongMethod]",
		applied + `echo "[ant:checkstyle] [WARN] $PWD/` + cart + `:4:2: Unused. [Imports]"`: "WARN " + cart + ":4 Unused. [Imports]",
		applied + `printf '* What went wrong:\nThe files had format violations\n'; exit 1`:  "FAIL The files had format violations",
	}) {
		tooltest.Says(t, Gradle{}.Lint(t.Context(), replayGradle(t, files{"build.gradle.kts": `id("dev.detekt")`}, script)), want)
	}
	tooltest.Says(t, Gradle{}.Lint(t.Context(), replayGradle(t, nil, "exit 1")), "SKIP *no linter")
}

func TestGradleSurvey(t *testing.T) {
	project := replayGradle(t, files{
		"src/main/kotlin/app-main.kt": "package shop\n\nfun main() { embeddedServer(Netty) }", "settings.gradle": `includeBuild("../lib")`,
		"tool/src/main/kotlin/Main.kt": "@file:JvmName(\"Tool\")\nfun main() {}",
	}, "")
	if starts := (Gradle{}).Survey(t.Context(), project).Starts; !slices.Equal(starts,
		[]string{"java shop.App_mainKt, as a server", "java Tool, with --help"}) {
		t.Errorf("got %q", starts)
	}
	if places := (Gradle{}).Describe(t.Context(), project).Places; !slices.Contains(places, project.Abs("../lib")) {
		t.Errorf("got %q", places)
	}
	tooltest.Says(t, Gradle{}.Smoke(t.Context(), project), "BLOCKED shop.App_mainKt is in no module*")
	tooltest.OnlyScripts(t, nil)
	tooltest.LacksTools(t, Gradle{}, project)
}

func TestFailsafe(t *testing.T) {
	pom := withPlugin("maven-failsafe-plugin", "")
	crashed := `put target/failsafe-reports/failsafe-summary.xml '<a><failureMessage>The VM ended</failureMessage></a>'`
	tooltest.Says(t, Toolchain{}.Test(t.Context(), replay(t, pom, crashed)), "FAIL The VM ended")
	modules := readReactor(tooltest.Files(t, pom).Code, ".")
	for test, want := range map[toolchain.TestResult]string{
		{Path: "CartTest.java"}:                   "test -Dtest=CartTest*",
		{Path: "Checks.kt", Suite: "shop.CartIT"}: "post-integration-test -Dit.test=CartIT* -Dtest=NoOtherClass",
		{Path: "Checks.kt", Suite: "A title"}:     "post-integration-test",
	} {
		args := slices.DeleteFunc(modules.trialArguments(&toolchain.Trial{Tests: []toolchain.TestResult{test}}), func(arg string) bool {
			return strings.HasSuffix(arg, "=true") || strings.HasSuffix(arg, "=false")
		})
		if got := strings.Join(args, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
