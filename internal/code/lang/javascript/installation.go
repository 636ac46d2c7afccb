package javascript

import (
	"context"
	"os"
	"path/filepath"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// Describe implements toolchain.Describer.
func (Toolchain) Describe(ctx context.Context, base *toolchain.Project) toolchain.Installation {
	found := base.AskVersions(ctx, proc.Command{Args: []string{"node", "--version"}})
	found.Places = append((&project{Project: base}).upward("node_modules"), toolchain.InHome(".npmrc"))
	found.Places = append(found.Places, filepath.SplitList(os.Getenv("NODE_PATH"))...)
	if p := open(base); p.usesBun() {
		found.Places = append(found.Places, realPath(p.find("bun")))
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.Base(folder) == ".bin" { // Its tools load the packages beside it.
			found.Places = append(found.Places, filepath.Dir(folder))
		}
	}
	return found
}
