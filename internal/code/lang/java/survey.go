package java

import (
	"context"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Survey reads the poms and the main classes.
func (Toolchain) Survey(_ context.Context, project *toolchain.Project) (survey toolchain.Survey) {
	if survey.Need(javaProgram(), installMaven) && !proc.Installed(project.Abs("mvnw")) {
		survey.Need("mvn", installMaven)
	}
	modules := readReactor(project.Code, project.Dir)
	for _, m := range modules {
		for _, entry := range modules.entryPoints(project, m) {
			survey.Start("java "+entry.class, entry.isServer)
		}
	}
	return survey
}

// Survey reads the build files and the main classes.
func (Gradle) Survey(_ context.Context, project *toolchain.Project) (survey toolchain.Survey) {
	if survey.Need(javaProgram(), installGradle) && project.Nearest("gradlew") == "" {
		survey.Need("gradle", installGradle)
	}
	for _, entry := range gradleEntryPoints(project) {
		survey.Start("java "+entry.class, entry.isServer)
	}
	return survey
}
