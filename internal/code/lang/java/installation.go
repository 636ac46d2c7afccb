package java

import (
	"context"
	"os"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Describe implements toolchain.Describer. A snapshot in Maven's repository changes and keeps its version, so all of that counts.
func (Toolchain) Describe(ctx context.Context, project *toolchain.Project) toolchain.Installation {
	found := project.AskVersions(ctx, proc.Command{Args: []string{"java", "--version"}})
	found.Places = []string{toolchain.InHome(".m2"), toolchain.InHome(".mavenrc"), filepath.Join(os.Getenv("JAVA_HOME"), "release")}
	return found
}
