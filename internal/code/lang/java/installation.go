package java

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/lazy"
	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Describe implements toolchain.Describer. A snapshot in Maven's repository changes and keeps its version, so all of that counts.
func (Toolchain) Describe(ctx context.Context, project *toolchain.Project) toolchain.Installation {
	found := project.AskVersions(ctx, proc.Command{Args: []string{"java", "--version"}})
	found.Places = []string{toolchain.InHome(".m2"), toolchain.InHome(".mavenrc"), filepath.Join(os.Getenv("JAVA_HOME"), "release")}
	return found
}

// Describe implements toolchain.Describer. Gradle rewrites its indexes in every run, so only the files that it has fetched count.
func (Gradle) Describe(ctx context.Context, project *toolchain.Project) toolchain.Installation {
	found := Toolchain{}.Describe(ctx, project)
	home := cmp.Or(os.Getenv("GRADLE_USER_HOME"), toolchain.InHome(".gradle"))
	for _, name := range []string{"caches/modules-2/files-2.1", "gradle.properties", "init.gradle", "init.gradle.kts", "init.d"} {
		found.Places = append(found.Places, filepath.Join(home, name))
	}
	if program, err := exec.LookPath("gradle"); err == nil {
		found.Places = append(found.Places, program)
	}
	for _, match := range includedBuild().FindAllStringSubmatch(project.Text(project.First(gradleSettings...)), -1) {
		found.Places = append(found.Places, match[1], project.Abs(match[1]))
	}
	return found
}

var includedBuild = lazy.Regexp(`includeBuild\W+?['"]([^'"]+)`)
