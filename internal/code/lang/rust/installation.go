package rust

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Describe implements toolchain.Describer. Cargo.lock answers for the crates.
func (Toolchain) Describe(ctx context.Context, project *toolchain.Project) toolchain.Installation {
	found := project.AskVersions(ctx, proc.Command{Args: []string{"rustc", "--print", "sysroot"}})
	for _, root := range found.Lines() {
		found.Places = append(found.Places, filepath.Join(root, "bin"), filepath.Join(root, "lib", "rustlib", "components"))
	}
	found.Places = append(found.Places, filepath.Join(cmp.Or(os.Getenv("CARGO_HOME"), toolchain.InHome(".cargo")), "config.toml"))
	return found
}
