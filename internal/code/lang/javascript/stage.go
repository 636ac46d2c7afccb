package javascript

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/codebase"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// stage copies the package to the scratch folder, and builds it there if asked. So what
// starts is today's source, and neither the build nor the program writes into the tree.
func (p *project) stage(ctx context.Context, build bool) (dir string, built toolchain.Outcome) {
	top, err := p.scratch()
	if err == nil {
		dir = filepath.Join(top, p.Dir)
		err = codebase.CopyFolder(ctx, p.Abs("."), dir)
	}
	if err == nil {
		err = p.linkSurroundings(top)
	}
	switch {
	case err != nil:
		return "", cannot(err)
	case build && p.Scripts["build"] != "":
		built = p.runBuildScript(ctx, dir)
	case build && p.hasTypes():
		built = p.run(ctx, "tsc", proc.Command{Args: []string{p.find("tsc"), "--project", "."}, Dir: dir}).finish()
	}
	return dir, built
}

// linkSurroundings links what lies beside and above the package, such as a workspace's modules and shared settings.
func (p *project) linkSurroundings(top string) error {
	for dir := p.Dir; dir != "."; dir = path.Dir(dir) {
		parent := path.Dir(dir)
		entries, err := os.ReadDir(filepath.Join(p.Code.Dir, parent))
		for _, entry := range entries {
			if entry.Name() != path.Base(dir) {
				err = errors.Join(err, os.Symlink(filepath.Join(p.Code.Dir, parent, entry.Name()), filepath.Join(top, parent, entry.Name())))
			}
		}
		if err != nil {
			return err
		}
	}
	// The gate may have been given one member of a workspace.
	places := p.upward("node_modules")
	if at := slices.IndexFunc(places, exists); at >= 0 && !exists(filepath.Join(top, "node_modules")) {
		return os.Symlink(places[at], filepath.Join(top, "node_modules"))
	}
	return nil
}
