//go:build unix

package java

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/tooltest"
)

type files = map[string]string

// replay makes a project whose mvn is a script, in which `put FILE TEXT` writes a report.
func replay(t *testing.T, tree files, mvn string) *toolchain.Project {
	t.Helper()
	all := files{"pom.xml": "<project/>", cart: "", cartTest: ""}
	maps.Copy(all, tree)
	project := tooltest.Files(t, all)
	t.Setenv("JAVA_HOME", "")
	tooltest.OnlyScripts(t, files{
		"mvn":  `put() { mkdir -p "${1%/*}"; echo "$2" > "$1"; }` + "\n" + mvn,
		"java": `[ "$2" = --help ] && [ "$1" = shop.Main ] || { echo "$* failed"; exit 1; }`,
	})
	return project
}

func withPlugin(artifact, inside string) files {
	return files{"pom.xml": "<project><build><plugins><plugin><artifactId>" +
		artifact + "</artifactId>" + inside + "</plugin></plugins></build></project>"}
}

func TestDetect(t *testing.T) {
	project := tooltest.Files(t, files{
		"pom.xml": "<project><modules><module>core</module><module>.</module></modules></project>", "core/pom.xml": "<project/>",
		"core/src/test/resources/pom.xml": "", "other/pom.xml": "broken",
	})
	if found := (Toolchain{}).Detect(project.Code); !slices.Equal(found, []string{".", "other"}) {
		t.Errorf("detected %q", found)
	}
}

func TestBuild(t *testing.T) {
	const unknown = "[ERROR] $PWD/" + cart + ":[22,20] cannot find symbol\n  symbol:   variable cost\n"
	for printed, want := range map[string]string{
		unknown + unknown: "FAIL " + cart + ":22 cannot find symbol; symbol: variable cost",
		"[FATAL] Non-parseable POM: bad tag @ line 7, column 3\n[ERROR]":          "FAIL pom.xml:7 Non-parseable POM: bad tag",
		"[ERROR] Failed to execute goal enforce: banned -> [Help 1]":              "FAIL Failed to execute goal enforce: banned",
		"[ERROR] Failed to execute goal: Could not resolve dependencies for shop": "BLOCKED Maven could not get*",
		"[ERROR] Fatal error compiling: release version 99 not supported":         "BLOCKED *version 99*",
		"The JAVA_HOME environment variable is not defined correctly":             "BLOCKED *install a JDK*",
		"[INFO] Killed": "FAIL mvn compile exited with 1*",
	} {
		tooltest.Says(t, Toolchain{}.Build(t.Context(), replay(t, nil, `echo "`+printed+`"; exit 1`)), want)
	}
}

func TestBuildPrefersAWrapperThatWorksAndHidesItsTarget(t *testing.T) {
	for wrapper, want := range map[string]string{
		"echo '[ERROR] wrapped'; exit 1": "FAIL *wrapped", "echo cannot download; exit 1": "PASS mvn compile",
	} {
		project := replay(t, files{"mvnw": "#!/bin/sh\n" + wrapper}, "")
		if err := os.Chmod(project.Abs("mvnw"), 0o700); err != nil {
			t.Fatal(err)
		}
		tooltest.Says(t, Toolchain{}.Build(t.Context(), project), want)
		if ignored, err := os.ReadFile(project.Abs("target/.gitignore")); string(ignored) != "*\n" {
			t.Errorf("target ignores %q: %v", ignored, err)
		}
	}
}

const (
	passingReport = `<testsuite><testcase name="adds" classname="shop.CartTest"/></testsuite>`
	halfCovered   = `<report><package name="shop"><sourcefile name="Cart.java"><line ` +
		`nr="1" ci="1"/><line nr="2" ci="0"/></sourcefile></package></report>`
)

func TestTests(t *testing.T) {
	const (
		tested   = "put target/surefire-reports/TEST-a.xml '" + passingReport + "'; "
		measured = tested + "put target/jacoco.exec x; "
	)
	for mvn, c := range map[string]struct{ want, noCoverage string }{
		measured + "put target/site/jacoco/jacoco.xml '" + halfCovered + "'": {"PASS mvn test", ""},
		measured + "put target/site/jacoco/jacoco.xml '<report'":             {"PASS mvn test", "cannot be read"},
		measured:                     {"PASS mvn test", "wrote no XML report"},
		tested:                       {"PASS mvn test", "no test ran under"},
		"echo 'Tests run: 3'":        {"BLOCKED surefire wrote no XML*", "did not finish"},
		"put target/TEST-a.xml '<t'": {"BLOCKED *cannot be read*", "did not finish"},
		tested + "echo '[ERROR] The forked VM terminated without properly saying goodbye'": {"FAIL The forked VM*", "no test ran under"},
	} {
		// What an earlier run left must not count.
		project := replay(t, files{"target/TEST-old.xml": passingReport, "target/jacoco.exec": "x", "target/jacoco.xml": halfCovered}, mvn)
		outcome := Toolchain{}.Test(t.Context(), project)
		if tooltest.Says(t, outcome, c.want); len(outcome.Tests) > 1 ||
			!strings.Contains(outcome.NoCoverage, c.noCoverage) || (c.noCoverage == "") != (len(outcome.Coverage) == 1) {
			t.Errorf("%s: got %+v", mvn, outcome)
		}
	}
}

func TestModuleIsCoveredByTheTestsOfAnother(t *testing.T) {
	project := replay(t, files{
		"pom.xml": "<project><modules><module>core</module><module>app</module></modules></project>", "core/" + cart: "", "app/" + cartTest: "",
	}, `case $* in
		*prepare-agent*) put app/target/TEST-a.xml '`+passingReport+`'; put app/target/jacoco.exec x;;
		*jacoco.dataFile*) put core/target/jacoco.xml '`+halfCovered+`';;
		esac`)
	got := tooltest.Passes(t, Toolchain{}.Test(t.Context(), project))
	if len(got.Tests) != 1 || got.Tests[0].Path != "app/"+cartTest || len(got.Coverage) != 1 || got.Coverage[0].Path != "core/"+cart {
		t.Errorf("got %+v", got)
	}
}

func TestAgentIsAddedBesideThePomsArgLine(t *testing.T) {
	for argLine, want := range map[string]bool{"-Xmx1g": true, "@{argLine} -Xmx1g": false} {
		project := tooltest.Files(t, withPlugin("maven-surefire-plugin", "<configuration><argLine>"+argLine+"</argLine></configuration>"))
		if args := readReactor(project.Code, ".").underJacoco("test"); slices.Contains(args,
			"-Djacoco.propertyName=maven.surefire.debug") != want {
			t.Errorf("%s: got %q", argLine, args)
		}
	}
}

func TestLint(t *testing.T) {
	const (
		checkstyle = `put target/checkstyle-result.xml '<checkstyle><file name="` + cart +
			`"><error line="4" severity="warning" message="bad"/></file></checkstyle>'`
		pmd      = `put target/pmd.xml '<pmd><file name="` + cart + `"><violation beginline="4" priority="3"> bad </violation></file></pmd>'`
		spotbugs = `put target/spotbugsXml.xml '<BugCollection><BugInstance type="bad"><SourceLine ` +
			`sourcepath="shop/Cart.java" start="4"/></BugInstance></BugCollection>'`
		strict = `<executions><execution><id>style</id><goals><goal>check</goal></goals>
			<configuration><violationSeverity>warning</violationSeverity></configuration></execution></executions>`
		found = " " + cart + ":4 bad"
	)
	for name, c := range map[string]struct {
		tree      files
		mvn, want string
	}{
		"checkstyle": {withPlugin("maven-checkstyle-plugin", ""), checkstyle, "WARN" + found},
		"strict checkstyle": {withPlugin("maven-checkstyle-plugin",
			strict), "case $* in *check@style*) " + checkstyle + ";; esac", "FAIL" + found},
		"no report": {withPlugin("maven-checkstyle-plugin", ""), "", "BLOCKED checkstyle left no*"},
		"pmd":       {withPlugin("maven-pmd-plugin", ""), pmd, "FAIL" + found},
		"lenient pmd": {withPlugin("maven-pmd-plugin",
			"<configuration><failurePriority>2</failurePriority></configuration>"), pmd, "WARN" + found},
		"spotbugs": {withPlugin("spotbugs-maven-plugin", ""), spotbugs, "FAIL" + found},
		"javac":    {nil, `echo "[WARNING] $PWD/` + cart + `:[4,2] [rawtypes] bad"`, "WARN" + found},
	} {
		t.Run(name, func(t *testing.T) {
			tooltest.Says(t, Toolchain{}.Lint(t.Context(), replay(t, c.tree, c.mvn)), c.want)
		})
	}
}

func TestSmoke(t *testing.T) {
	const (
		resolves   = "mkdir -p target/classes; put target/" + classpathFile + " a.jar"
		main, tool = "src/main/java/shop/Main.java", "src/main/java/shop/Tool.java"
		program    = "package shop;\nclass A {\n  public static void main(String[] args) {\n"
	)
	for name, c := range map[string]struct {
		tree      files
		mvn, want string
	}{
		"library":    {files{main: "// public static void main(String[] args)"}, "", "PASS a library*"},
		"CLI":        {files{main: program}, resolves, "PASS java shop.Main --help"},
		"every main": {files{main: program, tool: program}, resolves, "FAIL " + tool + ":3 *shop.Tool --help failed"},
		"the pom's main": {files{
			main: program, tool: program, "pom.xml": "<project><mainClass>shop.Main</mainClass></project>",
		}, resolves, "PASS java shop.Main --help"},
		"server": {files{main: program + "HttpServer.create();"}, resolves, "FAIL " + main + ":3 the server did not stay up*"},
		"Spring server": {
			files{main: program + "SpringApplication.run();", "pom.xml": "<a>spring-boot-starter-web</a>"}, resolves, "FAIL *did not stay up*",
		},
		"classes missing": {files{main: program}, "", "BLOCKED the classes of shop.Main*"},
	} {
		t.Run(name, func(t *testing.T) {
			tooltest.Says(t, Toolchain{}.Smoke(t.Context(), replay(t, c.tree, c.mvn)), c.want)
		})
	}
}

func TestOnlyWhatAnotherStepRunsOrWhatEditsIsSkipped(t *testing.T) {
	goal := func(name string) string {
		return "<executions><execution><goals><goal>" + name + "</goal></goals></execution></executions>"
	}
	for _, c := range []struct {
		tree      files
		flag      string
		isSkipped bool
	}{
		{withPlugin("fmt-maven-plugin", goal("format")), "-Dfmt.skip", true},
		{withPlugin("fmt-maven-plugin", goal("check")), "-Dfmt.skip", false},
		{withPlugin("maven-checkstyle-plugin", goal("check")), "-Dcheckstyle.skip", true},
		{nil, "-Dcheckstyle.skip", false},
		{withPlugin("maven-pmd-plugin", goal("cpd-check")), "-Dcpd.skip", false},
	} {
		t.Run(c.flag, func(t *testing.T) {
			if built := (Toolchain{}).Build(t.Context(), replay(t, c.tree, `echo "$@"`)); strings.Contains(built.Output, c.flag) != c.isSkipped {
				t.Errorf("%v: %s", c.tree, built.Output)
			}
		})
	}
}
