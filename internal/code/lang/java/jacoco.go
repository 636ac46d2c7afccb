package java

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/code/toolchain"
	"github.com/specreferee/referee/internal/code/toolchain/reports"
)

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
			content, err := os.ReadFile(file)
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
			content, err := os.ReadFile(report)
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
		if a.Path == b.Path {
			return b.Covered - a.Covered
		}
		return strings.Compare(a.Path, b.Path)
	})
	return slices.CompactFunc(files, func(a, b toolchain.FileCoverage) bool { return a.Path == b.Path }), ""
}

func (r reactor) report(ctx context.Context, project *toolchain.Project, data []byte) (missing string) {
	joined := filepath.Join(project.Scratch, "jacoco.exec")
	if err := os.WriteFile(joined, data, 0o600); err != nil {
		return "there is no room for JaCoCo's data: " + err.Error()
	}
	outcome := maven(ctx, project, nil, r.jacoco("report"), "-Djacoco.skip=false",
		"-Djacoco.dataFile="+joined).conclude(toolchain.Outcome{Tool: "jacoco:report"})
	if outcome.HasFailure() {
		return outcome.Problems[0].Message
	}
	return outcome.Blocked
}
