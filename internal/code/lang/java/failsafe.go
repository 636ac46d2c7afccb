package java

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/contain"
	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/lists"
	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

const failsafeSummary = "failsafe-summary*.xml"

// lastTestPhase stops short of verify, where a pom signs and checks what it has packaged.
func (r reactor) lastTestPhase() string {
	isBound := func(m *module) bool {
		return slices.ContainsFunc(m.Plugins, func(declared plugin) bool { return declared.Artifact == "maven-failsafe-plugin" })
	}
	if slices.ContainsFunc(r, isBound) {
		return "post-integration-test"
	}
	return "test"
}

// failsafeTrouble reads what Failsafe keeps for the verify phase: that its JVM crashed, or ran out of time.
func (r reactor) failsafeTrouble(project *toolchain.Project) (problems []toolchain.Problem) {
	for _, file := range lists.FlatMap(r, func(m *module) []string { return m.outputs(project, failsafeSummary) }) {
		var summary struct {
			Timeout bool   `xml:"timeout,attr"`
			Message string `xml:"failureMessage"`
		}
		content, _ := contain.ReadFile(file) // What cannot be read is no XML.
		if err := reports.DecodeXML(content, &summary); err != nil || summary.Timeout || strings.TrimSpace(summary.Message) != "" {
			cause, _, _ := strings.Cut(strings.TrimSpace(summary.Message), "\n")
			problems = append(problems, toolchain.Problem{Code: "failsafe", Message: cmp.Or(cause, "Failsafe did not finish its tests")})
		}
	}
	return problems
}

var (
	integrationTest = lazy.Regexp(`^IT[A-Z]|IT(?:Case)?\*$`)
	outerClass      = lazy.Regexp(`^(?:\w+\.)+(\w+)(?:\$.*)?$`)
)

// trialArguments chooses whole classes, since a report may give a method by its display name.
func (r reactor) trialArguments(trial *toolchain.Trial) []string {
	args := []string{r.lastTestPhase(), "-Djacoco.skip=true", "-Dmaven.compiler.failOnWarning=false"}
	for _, plugin := range []string{"checkstyle", "pmd", "spotbugs", "spotless.check", "rat", "enforcer", "license", "maven.javadoc"} {
		args = append(args, "-D"+plugin+".skip=true")
	}
	classes := trial.Chosen(func(test toolchain.TestResult) string {
		if stem, isJava := strings.CutSuffix(path.Base(test.Path), ".java"); isJava {
			return stem + "*"
		} else if match := outerClass().FindStringSubmatch(test.Suite); match != nil { // A Kotlin file may have any name.
			return match[1] + "*"
		}
		return ""
	})
	if classes == nil {
		return args
	}
	if integration := lists.Filter(classes, integrationTest().MatchString); integration == nil || args[0] == "test" {
		args[0] = "test"
	} else {
		classes = append(slices.DeleteFunc(classes, integrationTest().MatchString), "NoOtherClass")
		args = append(args, "-Dit.test="+strings.Join(integration, ","),
			"-Dfailsafe.failIfNoSpecifiedTests=false", "-Dit.failIfNoSpecifiedTests=false")
	}
	return append(args, "-Dtest="+strings.Join(classes, ","), "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false")
}
