package javascript

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/specreferee/referee/internal/base/proc"
	"github.com/specreferee/referee/internal/code/toolchain"
)

// stage copies the package to the scratch folder, and builds it there if asked. So what
// starts is today's source, and neither the build nor the program writes into the tree.
func (p *project) stage(ctx context.Context, build bool) (dir string, built toolchain.Outcome) {
	top, err := p.scratch()
	if err == nil {
		dir = filepath.Join(top, p.Dir)
		err = cmp.Or(p.copyTo(dir), p.linkSurroundings(top))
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

// copyTo copies the package's folder, with links for its dependencies and hidden folders.
func (p *project) copyTo(dir string) error {
	return filepath.WalkDir(p.Abs("."), func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, strings.TrimPrefix(name, p.Abs(".")))
		isLinked := entry.Name() == "node_modules" || entry.IsDir() && strings.HasPrefix(entry.Name(), ".")
		switch {
		case name != p.Abs(".") && isLinked && entry.IsDir():
			return cmp.Or(os.Symlink(name, target), fs.SkipDir)
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case !entry.Type().IsRegular():
			return os.Symlink(name, target)
		}
		content, err := os.ReadFile(name)
		return cmp.Or(err, os.WriteFile(target, content, 0o700))
	})
}

// linkSurroundings links what lies beside and above the package, such as a workspace's modules and shared settings.
func (p *project) linkSurroundings(top string) error {
	for dir := p.Dir; dir != "."; dir = path.Dir(dir) {
		parent := path.Dir(dir)
		entries, err := os.ReadDir(filepath.Join(p.Code.Dir, parent))
		for _, entry := range entries {
			if entry.Name() != path.Base(dir) {
				err = cmp.Or(err, os.Symlink(filepath.Join(p.Code.Dir, parent, entry.Name()), filepath.Join(top, parent, entry.Name())))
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
